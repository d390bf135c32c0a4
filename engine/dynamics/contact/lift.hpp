#pragma once

#include <optional>

#include "base/direction.hpp"

namespace graze::detail {

/// The cosine at which a lift still opens a contact.
inline constexpr double least_opening = 0.2;

/// A short move of `b` that opens each of some contacts by its need, unless they wedge it.
/// `each(visit)` calls `visit(normal, need)` for each.
template <class Each>
std::optional<Point> lift_for(const Each& each) {
  Point sum{};
  each([&](const Point& normal, double need) { sum = need > 0 ? sum + normal : sum; });
  const Point direction = normalised(sum);
  double way = 0;
  bool is_wedged = false;
  each([&](const Point& normal, double need) {
    if (need <= 0) return;
    const double opening = dot(direction, normal);
    is_wedged |= opening < least_opening;
    way = std::max(way, need / std::max(opening, least_opening));
  });
  return is_wedged ? std::nullopt : std::optional(way * direction);
}

}  // namespace graze::detail
