#pragma once

#include <algorithm>
#include <optional>

#include "base/direction.hpp"

namespace graze::detail {

/// The cosine at which a lift still opens a contact.
inline constexpr double least_opening = 0.2;
inline constexpr int most_lift_steps = 16;

/// A short move of `b` that opens each of some contacts by its need, unless they wedge it.
/// `each(visit)` calls `visit(normal, need)` for each.
template <class Each>
std::optional<Point> lift_for(const Each& each) {
  Point sum{};
  double count = 0;
  each([&](const Point& normal, double need) {
    if (need <= 0) return;
    sum = sum + normal;
    ++count;
  });
  if (count == 0) return sum;
  // The mean normal mostly serves. The best is the point of their hull that is nearest to the
  // origin, which Gilbert's steps approach.
  Point mean = sum / count;
  for (int step = 0; step < most_lift_steps && squared(mean) > least_opening * least_opening;
       ++step) {
    const Point direction = normalised(mean);
    double way = 0;
    double least = infinity;
    Point worst{};
    each([&](const Point& normal, double need) {
      if (need <= 0) return;
      const double opening = dot(direction, normal);
      way = std::max(way, need / std::max(opening, least_opening));
      worst = opening < least ? normal : worst;
      least = std::min(least, opening);
    });
    if (least >= least_opening) return way * direction;
    const Point towards = worst - mean;
    mean = mean - (dot(mean, towards) / squared(towards)) * towards;
  }
  return std::nullopt;
}

}  // namespace graze::detail
