// The public primitives as views, beside the shortcut that needs those views inlined.

#include "convex/primitives.hpp"

#include <type_traits>

#include "base/public_types.hpp"
#include "convex/formulas.hpp"

#ifdef __x86_64__
#include "convex/shortcuts_avx2.hpp"
#endif

namespace graze::detail {

Convex::Convex(const Sphere& sphere)
    : kind(CoreKind::point), rounding(sphere.radius()), corners{} {}

Convex::Convex(const Capsule& capsule)
    : Convex(Point{0, 0, -capsule.length() / 2}, Point{0, 0, capsule.length() / 2}) {
  rounding = capsule.radius();
}

Convex::Convex(const Box& box)
    : kind(CoreKind::box), half_size{box.size()[0] / 2, box.size()[1] / 2, box.size()[2] / 2} {}

Convex::Convex(const Cylinder& cylinder)
    : kind(CoreKind::cylinder),
      half_size{cylinder.radius(), cylinder.radius(), cylinder.length() / 2} {}

Convex::Convex(const Cone& cone)
    : kind(CoreKind::cone), half_size{cone.radius(), cone.radius(), cone.length() / 2} {}

Convex::Convex(const Ellipsoid& ellipsoid)
    : kind(CoreKind::ellipsoid), half_size(to_point(ellipsoid.radii())) {}

namespace convex {
namespace {

/// Whether two poses have rotations with a skew below `max_rigid_skew`. They are tested side by
/// side.
[[gnu::noinline]] bool are_rigid(const double* first, const double* second) {
  using Both = double __attribute__((vector_size(16)));
  const auto at = [&](int i) { return Both{first[i], second[i]}; };
  const Both x0 = at(0), x1 = at(1), x2 = at(2), y0 = at(4), y1 = at(5), y2 = at(6);
  const auto square = [](Both value) { return value * value; };
  const Both error = square(x0 * x0 + x1 * x1 + x2 * x2 - 1) +
                     square(y0 * y0 + y1 * y1 + y2 * y2 - 1) + square(x0 * y0 + x1 * y1 + x2 * y2) +
                     square(x1 * y2 - x2 * y1 - at(8)) + square(x2 * y0 - x0 * y2 - at(9)) +
                     square(x0 * y1 - x1 * y0 - at(10));
  return error[0] + error[1] <= max_rigid_skew * max_rigid_skew / 16;
}

Point origin_of(const double* pose) { return {pose[12], pose[13], pose[14]}; }

/// A loop here, or a copy of the whole, would go through memory and stall.
void put(const Point& point, Vec3& vector) {
  vector.x() = point[0];
  vector.y() = point[1];
  vector.z() = point[2];
}

/// Each pair of types gets a copy of the formulas without the others' branches. `reversed` tells
/// that the caller gave `b` first.
template <bool reversed, class A, class B>
[[gnu::flatten, gnu::noinline]] bool settle_in_order(const A& shape_a, const double* pose_a,
                                                     const B& shape_b, const double* pose_b,
                                                     Overlap overlap, Separation& answer) {
  const Convex a(shape_a);
  const Convex b(shape_b);
  // Without rounding, the pair might need the exact test.
  if (a.rounding + b.rounding == 0) return false;
  const auto core = [](const Convex& shape, const double* m) {
    const Axes rotation{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    return Core(shape.kind, shape, rotation, origin_of(m), max_rigid_skew);
  };
  const OrderedPair pair([&] { return core(a, pose_a); }, [&] { return core(b, pose_b); }, reversed,
                         false);
  ConvexSeparation found;
  if (!pair.is_moderate() || !settle(pair, overlap, found)) return false;
  answer.distance = found.distance;
  put(found.point_a, answer.point_a);
  put(found.point_b, answer.point_b);
  put(found.normal, answer.normal);
  // Last, so that it fills the time that the formula waits for its root and quotients.
  return norm1(origin_of(pose_a)) < 0x1p100 && are_rigid(pose_a, pose_b);
}

template <class A, class B>
inline constexpr bool has_sphere_second = !std::is_same_v<A, Sphere> && std::is_same_v<B, Sphere>;

/// Puts the shapes in the order of `comes_after`.
template <class A, class B>
bool settle_in_any_order(const A& a, const double* pose_a, const B& b, const double* pose_b,
                         Overlap overlap, Separation& answer) {
  if constexpr (has_sphere_second<A, B>) {
    return settle_in_order<true>(b, pose_b, a, pose_a, overlap, answer);
  } else {
    if constexpr (std::is_same_v<A, Capsule>) {
      if (origin_of(pose_a) > origin_of(pose_b))
        return settle_in_order<true>(b, pose_b, a, pose_a, overlap, answer);
    }
    return settle_in_order<false>(a, pose_a, b, pose_b, overlap, answer);
  }
}

template <class A, class B>
[[gnu::noinline]] Separation settle_plainly(const void* first, const Pose& pose_a,
                                            const void* second, const Pose& pose_b,
                                            const ShortcutTask& task) {
  const A& a = *static_cast<const A*>(first);
  const B& b = *static_cast<const B*>(second);
  Separation answer;
  if (!settle_in_any_order(a, pose_a.data(), b, pose_b.data(), task.overlap, answer))
    answer = task.otherwise(a, pose_a, b, pose_b);
  return answer;
}

#ifdef __x86_64__
template <class A, class B>
[[gnu::target("avx2,fma")]] Separation settle_with_avx2(const void* first, const Pose& pose_a,
                                                        const void* second, const Pose& pose_b,
                                                        const ShortcutTask& task) {
  const A& a = *static_cast<const A*>(first);
  const B& b = *static_cast<const B*>(second);
  avx2::Settled found;
  if constexpr (has_sphere_second<A, B>) {
    if (avx2::settle_in_vectors(b, pose_b.data(), a, pose_a.data(), task.overlap, found)) [[likely]]
      return avx2::separation_of<true>(found);
  } else if (avx2::settle_in_vectors(a, pose_a.data(), b, pose_b.data(), task.overlap, found))
      [[likely]] {
    return avx2::separation_of<false>(found);
  }
  return settle_plainly<A, B>(first, pose_a, second, pose_b, task);
}
#endif

template <class A, class B>
constexpr void add_shortcut(Shortcuts& table, [[maybe_unused]] bool with_avx2) {
  Shortcut& entry =
      table[static_cast<std::size_t>(shape_type<A>)][static_cast<std::size_t>(shape_type<B>)];
  entry = settle_plainly<A, B>;
#ifdef __x86_64__
  using Second = std::conditional_t<has_sphere_second<A, B>, A, B>;
  if constexpr (!std::is_same_v<Second, Cone> && !std::is_same_v<Second, Ellipsoid>) {
    if (with_avx2) entry = settle_with_avx2<A, B>;
  }
#endif
}

template <class... Others>
constexpr Shortcuts shortcuts_with(bool with_avx2) {
  Shortcuts table{};
  (add_shortcut<Sphere, Others>(table, with_avx2), ...);
  (add_shortcut<Others, Sphere>(table, with_avx2), ...);
  add_shortcut<Capsule, Capsule>(table, with_avx2);
  return table;
}

}  // namespace
}  // namespace convex

constinit const std::array<Shortcuts, 2> shortcuts{
    convex::shortcuts_with<Sphere, Capsule, Box, Cylinder, Cone, Ellipsoid>(false),
    convex::shortcuts_with<Sphere, Capsule, Box, Cylinder, Cone, Ellipsoid>(true)};

}  // namespace graze::detail
