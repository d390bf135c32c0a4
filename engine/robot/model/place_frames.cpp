// Forward kinematics, with a row of a frame in each vector.

#include <cstddef>
#include <cstring>

#include "robot/model/chain.hpp"
#include "robot/model/rotor.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 4> row_tag;
constexpr std::size_t row_part = hn::MaxLanes(row_tag);
constexpr std::size_t rotors_at_once = 8;

HWY_INLINE hn::Vec<decltype(row_tag)> local_row(const robot::FreedomRows& rows, int row,
                                                std::size_t first, double cosine, double sine) {
  return (hn::Set(row_tag, cosine) * hn::Load(row_tag, rows.by_cosine[row] + first) +
          hn::Set(row_tag, sine) * hn::Load(row_tag, rows.by_sine[row] + first)) +
         hn::Load(row_tag, rows.fixed[row] + first);
}

HWY_INLINE void place_frame(const robot::FreedomRows& rows, double cosine, double sine,
                            const Placement& parent, Placement& frame) {
  alignas(32) double product[3][4];
  for (std::size_t first = 0; first < 4; first += row_part) {
    const auto x = local_row(rows, 0, first, cosine, sine);
    const auto y = local_row(rows, 1, first, cosine, sine);
    const auto z = local_row(rows, 2, first, cosine, sine);
    for (int i = 0; i < 3; ++i) {
      const Point& row = parent.rotation[i];
      hn::Store(
          (hn::Set(row_tag, row.x) * x + hn::Set(row_tag, row.y) * y) + hn::Set(row_tag, row.z) * z,
          row_tag, product[i] + first);
    }
  }
  // Each row is copied whole, and its last number is then overwritten by what follows it.
  static_assert(offsetof(Placement, translation) == 3 * sizeof(Point));
  for (std::size_t i = 0; i < 3; ++i)
    std::memcpy(reinterpret_cast<char*>(&frame) + i * sizeof(Point), product[i], sizeof product[i]);
  frame.translation = Point{product[0][3], product[1][3], product[2][3]} + parent.translation;
}

}  // namespace

void place_frames(const robot::Chain& chain, const double* positions, Placement* frames) {
  const std::size_t count = chain.frame_count();
  const robot::FreedomRows* rows = chain.rows.data();
  for (std::size_t first = robot::base_frame + 1; first < count; first += rotors_at_once) {
    double angles[rotors_at_once], cosines[rotors_at_once], sines[rotors_at_once];
    for (std::size_t i = 0; i < rotors_at_once; ++i)
      angles[i] = robot::bounded_angle(positions[std::min(first + i, count - 1)]);
#pragma GCC unroll 1
    for (std::size_t i = 0; i < rotors_at_once; ++i) {
      const robot::Rotor rotor = robot::rotor_of(angles[i]);
      cosines[i] = rotor.cosine;
      sines[i] = rotor.sine;
    }
    for (std::size_t i = first; i < std::min(first + rotors_at_once, count); ++i) {
      const robot::Freedom& freedom = chain.freedoms[i];
      place_frame(rows[i], cosines[i - first], freedom.slides ? positions[i] : sines[i - first],
                  frames[freedom.parent], frames[i]);
    }
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(place_frames);

void robot::Chain::place(const double* positions, Placement* frames) const {
  frames[world_frame] = identity_placement;
  frames[base_frame] = freedoms[base_frame].origin;
  HWY_DYNAMIC_DISPATCH(place_frames)(*this, positions, frames);
}

}  // namespace graze::detail
#endif
