#pragma once

// The commonest cases of the commonest formulas, with a point in each vector of AVX2. They round
// just as formulas.hpp and `OrderedPair` do, and so give the same bits. Each returns false, well
// before any case that those treat specially.

#include <immintrin.h>

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "convex/formulas.hpp"
#include "graze/distance.hpp"

#define GRAZE_AVX2 [[gnu::target("avx2,fma"), gnu::always_inline]] inline

namespace graze::detail::convex::avx2 {

/// x, y, z, and a fourth lane that means nothing.
using Wide = __m256d;

GRAZE_AVX2 Wide column_of(const double* pose, std::ptrdiff_t i) {
  return _mm256_loadu_pd(pose + 4 * i);
}
GRAZE_AVX2 Wide all(double value) { return _mm256_set1_pd(value); }
template <int lane>
GRAZE_AVX2 Wide in_all(Wide v) {
  return _mm256_permute4x64_pd(v, lane * 0b01'01'01'01);
}
GRAZE_AVX2 Wide yzx(Wide v) { return _mm256_permute4x64_pd(v, 0b11'00'10'01); }
GRAZE_AVX2 Wide zxy(Wide v) { return _mm256_permute4x64_pd(v, 0b11'01'00'10); }
GRAZE_AVX2 Wide either(Wide first, Wide second, Wide take_second) {
  return _mm256_blendv_pd(first, second, take_second);
}
GRAZE_AVX2 Wide cross_of(Wide a, Wide b) { return yzx(a) * zxy(b) - zxy(a) * yzx(b); }
GRAZE_AVX2 double sum_of(Wide v) { return (v[0] + v[1]) + v[2]; }

/// On single numbers a compiler would branch.
GRAZE_AVX2 Wide clamped(Wide v, Wide half) { return _mm256_max_pd(-half, _mm256_min_pd(v, half)); }

/// Two numbers, on which a step takes less time than one across a whole vector.
using Two = __m128d;

GRAZE_AVX2 Two swapped(Two v) { return _mm_permute_pd(v, 1); }
GRAZE_AVX2 Two within_one(Two v) {
  return _mm_max_pd(_mm_set1_pd(-1), _mm_min_pd(v, _mm_set1_pd(1)));
}

/// The `sum_of` each, in its own lane.
GRAZE_AVX2 Two sums_of(Wide a, Wide b) {
  const Wide xz = _mm256_unpacklo_pd(a, b);
  return (_mm256_castpd256_pd128(xz) +
          _mm_unpackhi_pd(_mm256_castpd256_pd128(a), _mm256_castpd256_pd128(b))) +
         _mm256_extractf128_pd(xz, 1);
}

/// The fourth lane lands on the next field, which must be set later.
GRAZE_AVX2 void put(Wide v, std::size_t offset, Separation& answer) {
  std::memcpy(reinterpret_cast<char*>(&answer) + offset, &v, sizeof v);
}

/// Adds to each lane the squared errors of one row's length, of its product with the next row, and
/// of one coordinate of the first two columns' cross product.
GRAZE_AVX2 Wide plus_squared_skew(Wide error, const double* pose) {
  const Wide x = column_of(pose, 0), y = column_of(pose, 1), z = column_of(pose, 2);
  const Wide stretch = _mm256_fmadd_pd(x, x, _mm256_fmadd_pd(y, y, _mm256_fmadd_pd(z, z, all(-1))));
  const Wide shear = _mm256_fmadd_pd(x, yzx(x), _mm256_fmadd_pd(y, yzx(y), z * yzx(z)));
  const Wide twist = _mm256_fmsub_pd(x, yzx(y), _mm256_fmadd_pd(y, yzx(x), zxy(z)));
  return _mm256_fmadd_pd(stretch, stretch,
                         _mm256_fmadd_pd(shear, shear, _mm256_fmadd_pd(twist, twist, error)));
}

/// Whether both rotations have a skew below `max_rigid_skew`, and the first position is in range.
GRAZE_AVX2 bool are_plain(const double* first, const double* second) {
  constexpr double most = max_rigid_skew * max_rigid_skew / 16;
  const Wide far = column_of(first, 3) * all(0x1p-150);
  const Wide error = plus_squared_skew(plus_squared_skew(far * far, first), second);
  return (_mm256_movemask_pd(_mm256_cmp_pd(error, all(most), _CMP_LE_OQ)) & 7) == 7;
}

GRAZE_AVX2 __m256 narrow_columns(const double* first, const double* second, std::ptrdiff_t i) {
  return _mm256_set_m128(_mm256_cvtpd_ps(column_of(second, i)),
                         _mm256_cvtpd_ps(column_of(first, i)));
}
GRAZE_AVX2 __m256 yzx(__m256 v) { return _mm256_permute_ps(v, 0b11'00'10'01); }

/// The same for shapes whose formulas take any valid rotation. Floats can tell that, for both poses
/// in one vector. With their rounding, no entry of RR' - I exceeds 2e-6, so the skew is below 6e-6.
GRAZE_AVX2 bool are_valid(const double* first, const double* second) {
  const __m256 x = narrow_columns(first, second, 0), y = narrow_columns(first, second, 1),
               z = narrow_columns(first, second, 2);
  const __m256 stretch =
      _mm256_fmadd_ps(x, x, _mm256_fmadd_ps(y, y, _mm256_fmadd_ps(z, z, _mm256_set1_ps(-1))));
  const __m256 shear = _mm256_fmadd_ps(x, yzx(x), _mm256_fmadd_ps(y, yzx(y), z * yzx(z)));
  const __m256 twist = _mm256_fmsub_ps(x, yzx(y), _mm256_fmadd_ps(y, yzx(x), yzx(yzx(z))));
  // This is 0 for a position that a float can hold, and otherwise not a number.
  const __m128 place = _mm256_cvtpd_ps(column_of(first, 3));
  const __m256 far = _mm256_zextps128_ps256(_mm_sub_ps(place, place));
  const __m256 error = _mm256_fmadd_ps(
      stretch, stretch, _mm256_fmadd_ps(shear, shear, _mm256_fmadd_ps(twist, twist, far)));
  return (~_mm256_movemask_ps(_mm256_cmp_ps(error, _mm256_set1_ps(2e-12F), _CMP_LE_OQ)) & 0x77) ==
         0;
}

/// What a formula found about two cores.
struct Cores {
  Wide on_a, normal;
  double distance;
  double least, most;  // It holds only for a distance between these.
  Wide reversed{};     // Has its signs set if the formula put the second capsule first.
};

/// The sum of the segments' lengths is `size`.
GRAZE_AVX2 Cores across(Wide on_a, Wide between, double size) {
  const double distance = std::sqrt(sum_of(between * between));
  return {on_a, between / all(distance), distance, 1e-3 * size + 0x1p-29, 0x1p60};
}

GRAZE_AVX2 Cores cores_of(const Sphere& /*a*/, const double* pose_a, const Sphere& /*b*/,
                          const double* pose_b) {
  Cores cores = across(column_of(pose_a, 3), column_of(pose_b, 3) - column_of(pose_a, 3), 0);
  cores.least = 0x1p-29;
  return cores;
}

GRAZE_AVX2 Cores cores_of(const Sphere& /*a*/, const double* pose_a, const Capsule& b,
                          const double* pose_b) {
  const Wide offset = column_of(pose_b, 3) - column_of(pose_a, 3);
  const Wide v = all(b.length() / 2) * column_of(pose_b, 2);
  const Two line = sums_of(offset * v, v * v);
  const Wide along = _mm256_broadcastsd_pd(within_one(line / (swapped(line) + negligible)));
  return across(column_of(pose_a, 3), offset - along * v, b.length());
}

/// In the order of `comes_after`, which no branch could predict.
GRAZE_AVX2 Cores cores_of(const Capsule& a, const double* pose_a, const Capsule& b,
                          const double* pose_b) {
  const Wide reversed = _mm256_cmp_pd(all(pose_a[12]), all(pose_b[12]), _CMP_GT_OQ);
  const Wide center = either(column_of(pose_a, 3), column_of(pose_b, 3), reversed);
  const Wide offset = either(column_of(pose_b, 3), column_of(pose_a, 3), reversed) - center;
  const Wide axis_a = all(a.length() / 2) * column_of(pose_a, 2);
  const Wide axis_b = all(b.length() / 2) * column_of(pose_b, 2);
  const Wide u = either(axis_a, axis_b, reversed), v = either(axis_b, axis_a, reversed);
  const Wide normal = cross_of(u, v);
  const Two line = sums_of(cross_of(offset, v) * normal, normal * normal);
  const Two guess = within_one(line / (swapped(line) + negligible));
  const Wide uv = u * v;
  const Two lengths = sums_of(v * v, u * u) + negligible;
  const Two slopes = sums_of(uv, uv) / lengths, starts = sums_of(offset * v, offset * u) / lengths;
  const Two on_line_b = within_one(guess * slopes - starts);
  const Wide along_b = _mm256_broadcastsd_pd(on_line_b);
  const Wide on_a =
      _mm256_broadcastsd_pd(within_one(on_line_b * swapped(slopes) + swapped(starts))) * u;
  Cores cores = across(center + on_a, (offset + along_b * v) - on_a, a.length() + b.length());
  cores.reversed = reversed;
  if (pose_a[12] == pose_b[12]) cores.most = 0;
  return cores;
}

/// A sphere's centre in a solid's frame.
GRAZE_AVX2 Wide center_in(const double* solid, const double* sphere) {
  const Wide away = column_of(sphere, 3) - column_of(solid, 3);
  const Wide z = column_of(solid, 2) * away;
  return _mm256_set_m128d(sums_of(z, z),
                          sums_of(column_of(solid, 0) * away, column_of(solid, 1) * away));
}

/// From the outward normal in the frame of a solid whose half sizes add up to `reach`.
GRAZE_AVX2 Cores over(const double* solid, const double* sphere, Wide x, Wide y, Wide z,
                      double distance, double reach) {
  return {column_of(sphere, 3),
          -(x * column_of(solid, 0) + y * column_of(solid, 1) + z * column_of(solid, 2)), distance,
          0x1p-30 * reach + 0x1p-29, std::min(100 * reach, 0x1p60)};
}

GRAZE_AVX2 Cores cores_of(const Sphere& /*a*/, const double* pose_a, const Box& b,
                          const double* pose_b) {
  const Wide half = all(0.5) * Wide{b.size()[0], b.size()[1], b.size()[2], 0};
  const Wide p = center_in(pose_b, pose_a);
  const Wide away = p - clamped(p, half);
  const double distance = std::sqrt(sum_of(away * away));
  const Wide normal = away / all(distance);
  return over(pose_b, pose_a, in_all<0>(normal), in_all<1>(normal), in_all<2>(normal), distance,
              sum_of(half));
}

GRAZE_AVX2 Cores cores_of(const Sphere& /*a*/, const double* pose_a, const Cylinder& b,
                          const double* pose_b) {
  const Wide p = center_in(pose_b, pose_a);
  const double radius = std::sqrt(p[0] * p[0] + p[1] * p[1]);
  const double beside = radius - b.radius();
  const double outward = 0.5 * (beside + std::abs(beside)),
               upward = (p - clamped(p, all(b.length() / 2)))[2];
  const double distance = std::sqrt(outward * outward + upward * upward);
  const __m128d in_profile = __m128d{outward, upward} / distance;
  const __m128d level = in_profile[0] * (_mm256_castpd256_pd128(p) / radius);
  Cores cores = over(pose_b, pose_a, all(level[0]), all(level[1]), all(in_profile[1]), distance,
                     2 * b.radius() + b.length() / 2);
  if (!(radius > 0x1p-400)) cores.most = 0;
  return cores;
}

struct Settled {
  Wide gaps, point_a, point_b, normal;
};

/// `reversed` tells that the caller gave `b` first.
template <bool reversed>
GRAZE_AVX2 Separation separation_of(const Settled& found) {
  Separation answer;
  answer.distance = found.gaps[0];
  put(reversed ? found.point_b : found.point_a, offsetof(Separation, point_a), answer);
  put(reversed ? found.point_a : found.point_b, offsetof(Separation, point_b), answer);
  put(reversed ? all(0) - found.normal : all(0) + found.normal, offsetof(Separation, normal),
      answer);
  answer.triangle_a = answer.triangle_b = answer.part_a = answer.part_b = no_index;
  return answer;
}

template <class A, class B>
GRAZE_AVX2 bool settle_in_vectors(const A& a, const double* pose_a, const B& b,
                                  const double* pose_b, Overlap overlap, Settled& found) {
  double rounding = a.radius();
  constexpr bool are_round = std::is_same_v<B, Sphere> || std::is_same_v<B, Capsule>;
  if constexpr (are_round) rounding += b.radius();
  const Cores cores = cores_of(a, pose_a, b, pose_b);
  // This fills the time that the formula waits for its root and quotients.
  if (!(rounding > 0 && (are_round ? are_valid(pose_a, pose_b) : are_plain(pose_a, pose_b))))
    return false;
  const double gap = cores.distance - rounding;
  Wide advance = all(a.radius()), gaps = all(cores.distance) - all(rounding);
  // Nearer to touching than this, the rounding of the pair's extent decides.
  if (!(cores.distance > cores.least && cores.distance < cores.most &&
        std::abs(gap) > 0x1p-16 * rounding))
    return false;
  if constexpr (std::is_same_v<A, Capsule>)
    advance = either(advance, all(b.radius()), cores.reversed);
  if (overlap == Overlap::common_point) {
    advance = _mm256_min_pd(advance, all(cores.distance));
    gaps = _mm256_max_pd(gaps, all(0));
  }
  Wide to_first = advance, to_second = advance + gaps, normal = cores.normal;
  if constexpr (std::is_same_v<A, Capsule>) {
    to_first = either(advance, to_second, cores.reversed);
    to_second = either(to_second, advance, cores.reversed);
    normal = _mm256_xor_pd(normal, _mm256_and_pd(cores.reversed, all(-0.0)));
  }
  found = {gaps, cores.on_a + to_first * cores.normal, cores.on_a + to_second * cores.normal,
           normal};
  return true;
}

}  // namespace graze::detail::convex::avx2

#undef GRAZE_AVX2
