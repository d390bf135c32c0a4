#include "tree/nearest/nearest_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tree/nearest/search_front.hpp"

namespace graze::detail {
namespace {

// Far beyond any shape, and far from overflow.
constexpr double widest_float = 0x1p60;

/// A float no less than `value`, unless that is out of range.
float float_above(double value) {
  const double within = std::clamp(value, -widest_float, widest_float);
  return static_cast<float>(within + 8 * float_epsilon * std::abs(within) + 0x1p-40);
}

}  // namespace

SearchState::SearchState(double origin, double unit, double rounding)
    : origin_(origin), inverse_unit_(1 / unit), rounding_(rounding) {}

void SearchState::set_limit(double distance) {
  limit_ = float_above((distance - origin_) * inverse_unit_);
}

void SearchState::set_best(double distance) {
  // Where rounding hides all differences, every triangle would tie, and have to be measured.
  set_limit(std::max(distance - 2 * rounding_, 0.0));
}

Float3 SearchState::direction_in(const PlacedTree& side, const Point& normal) const {
  const Point local = (side.tree.frame.scale * inverse_unit_) * side.placement.unrotated(normal);
  return {static_cast<float>(local[0]), static_cast<float>(local[1]), static_cast<float>(local[2])};
}

float SearchState::offset_for(double height) const {
  return -float_above((origin_ - height + rounding_) * inverse_unit_);
}

void SearchState::set_plane(const Point& normal, const PlacedTree& a, const PlacedTree& b) {
  set_plane(0, normal, a.placement.to_world(a.tree.frame.origin), b);
  planes_[0].direction[0] = direction_in(a, normal);
}

void SearchState::set_plane(int slot, const Point& normal, const Point& point,
                            const PlacedTree& tree) {
  planes_[slot].direction[1] = direction_in(tree, -1.0 * normal);
  planes_[slot].offset =
      offset_for(dot(normal, tree.placement.to_world(tree.tree.frame.origin) - point));
}

SearchState::Conversion SearchState::conversion_from(const RelativeFrame& frame) const {
  return {float_above(origin_ / frame.unit),
          static_cast<float>(std::min(frame.unit * inverse_unit_, widest_float))};
}

void SearchFront::grow(std::size_t needed) {
  pairs_.reserve(std::bit_ceil(needed));
  pairs_.resize(std::bit_ceil(needed));
}

SearchState start_search(const ModelFrame& a, const Placement& place_a, const ModelFrame& b,
                         const Placement& place_b, double rounding_radius) {
  const Point between = place_b.to_world(b.origin) - place_a.to_world(a.origin);
  const double rounding =
      world_rounding(a, place_a) + world_rounding(b, place_b) + 0x1p-48 * rounding_radius;
  // A normalised frame reaches less than 2 from its origin.
  const double least = std::sqrt(dot(between, between)) - 2 * (a.scale + b.scale) - rounding_radius;
  return {std::max(least, 0.0), std::max({a.scale, b.scale, rounding}), rounding};
}

}  // namespace graze::detail
