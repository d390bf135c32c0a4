#include "query/clash/relations.hpp"

#include <numbers>

namespace graze::detail::clash {

std::vector<Point> extreme_points(const Part& part, const Surface& other) {
  if (!part.is_curved()) return {};
  TurnedBox box = part.bounds;
  box.center = box.center - other.origin();
  std::vector<Point> points;
  other.any_near(box, 0, [&](std::uint32_t triangle) {
    const Point normal = other.facet(triangle).normal();
    for (const double sign : {-1, 1})
      points.push_back(part.support(sign * normal) - other.origin());
    return false;
  });
  return points;
}

// The excess is the greatest difference of the two support functions. It is climbed from the best
// of a grid in the other's frame, whose lines follow the edges of boxes, cylinders and cones.
bool stands_out(const Part& part, const Part& other, double level) {
  double best = -infinity, best_longitude = 0, best_latitude = 0;
  const auto try_direction = [&](double longitude, double latitude) {
    const Frame& axes = other.bounds.axes;
    const Point direction =
        std::cos(latitude) * (std::cos(longitude) * axes[0] + std::sin(longitude) * axes[1]) +
        std::sin(latitude) * axes[2];
    const double excess = dot(direction, part.support(direction) - other.support(direction));
    if (excess <= best) return;
    best = excess;
    best_longitude = longitude;
    best_latitude = latitude;
  };
  const auto try_grid = [&](double step, int columns, int rows) {
    const double longitude = best_longitude, latitude = best_latitude;
    for (int i = -columns; i <= columns && best <= level; ++i) {
      for (int j = -rows; j <= rows; ++j) try_direction(longitude + i * step, latitude + j * step);
    }
  };
  constexpr double coarsest = std::numbers::pi / 16;
  try_grid(coarsest, 16, 8);
  for (int halvings = 1; halvings <= 30; ++halvings)
    try_grid(std::ldexp(coarsest, -halvings), 2, 2);
  return best > level;
}

}  // namespace graze::detail::clash
