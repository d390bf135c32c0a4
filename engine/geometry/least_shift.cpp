// Seidel's method: where the best point so far breaks a bound, the new best lies on that bound's
// plane, which leaves a problem of one dimension less among the bounds before it.

#include "geometry/least_shift.hpp"

#include "geometry/direction.hpp"

namespace graze::detail {
namespace {

// Normals within this angle of a line or a plane add no dimension to it.
constexpr double least_sine = 1e-9;

/// The points `nearest + x` with x at right angles to the first `count` of `fixed`.
struct Flat {
  Point nearest{};  // To the origin.
  std::array<Point, 3> fixed{};
  int count = 0;
};

std::optional<Point> least_within(const Flat& flat, std::span<const ShiftBound> bounds) {
  std::optional<Point> best = flat.nearest;
  for (std::size_t i = 0; i < bounds.size() && best; ++i) {
    const auto& [normal, least] = bounds[i];
    if (dot(normal, *best) >= least - least_sine * norm1(*best)) continue;
    Point free = normal;
    for (int k = 0; k < flat.count; ++k) free = free - dot(free, flat.fixed[k]) * flat.fixed[k];
    const double sine = length(free);
    if (flat.count == 3 || sine < least_sine) return std::nullopt;
    Flat lower = flat;
    free = (1 / sine) * free;
    lower.nearest = flat.nearest + ((least - dot(normal, flat.nearest)) / sine) * free;
    lower.fixed[lower.count++] = free;
    best = least_within(lower, bounds.first(i));
  }
  return best;
}

}  // namespace

std::optional<Point> least_shift(std::span<const ShiftBound> bounds) {
  return least_within({}, bounds);
}

}  // namespace graze::detail
