#include "tree/ray/tree_ray.hpp"

#include <algorithm>
#include <cmath>

#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

// No point of a normalised frame is this far from its origin, even with a slack of 1.
constexpr double widest_travel = 8;

Float3 narrowed(const Point& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

float travel_above(double travel) {
  const double within = std::clamp(travel, -widest_travel, widest_travel);
  return static_cast<float>(within + 2 * float_epsilon * std::abs(within) + 0x1p-60);
}

/// Completes a unit vector to an orthonormal basis, by a reflection that takes the z axis to it.
std::array<Float3, 2> perpendiculars(const Point& v) {
  const Point mirror{v[0], v[1], v[2] + std::copysign(1.0, v[2])};
  const double factor = 1 / std::abs(mirror[2]);
  return {narrowed(Point{1, 0, 0} - (factor * v[0]) * mirror),
          narrowed(Point{0, 1, 0} - (factor * v[1]) * mirror)};
}

}  // namespace

TreeRay::TreeRay(const HalfLine& ray, const PlacedTree& tree) {
  const ModelFrame& frame = tree.tree.frame;
  const std::array<Point, 3> rows = true_inverse(tree.placement.rotation);
  const auto to_local = [&](const Point& v) {
    return Point{dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
  };
  // These lengths are not yet divided by the scale, which could overflow.
  const Point origin = to_local(ray.origin - tree.placement.to_world(frame.origin));
  const Point velocity = to_local(ray.direction);
  const double speed = std::sqrt(dot(velocity, velocity));
  const Point unit = (1 / speed) * velocity;
  const double travel = dot(origin, unit);
  const Point nearest = origin - travel * unit;
  const double rounding = 2 * world_rounding(frame, tree.placement) + 0x1p-46 * norm1(origin);

  along = narrowed(unit);
  across = perpendiculars(unit);
  starts_in_bounds = true;
  for (int i = 0; i < 3; ++i)
    starts_in_bounds &=
        std::abs(origin[i] - frame.bounds_center[i]) <= frame.bounds_half[i] + rounding;
  start = -widest_travel;
  limit = widest_travel;
  slack = widest_travel;
  if (norm1(nearest) > 4 * (frame.scale + rounding)) {
    stop();
  } else if (rounding <
             frame.scale) {  // Or else rounding hides the mesh, and all of it is offered.
    base = narrowed(frame.inverse_scale * nearest);
    slack = travel_above(frame.inverse_scale * rounding + 0x1p-40);
    travel_per_parameter_ = (1 + 4 * ray_parameter_error) * speed * frame.inverse_scale;
    origin_travel_ = travel * frame.inverse_scale;
    start = -travel_above(-origin_travel_);
  }
}

void TreeRay::set_limit(double parameter) {
  if (travel_per_parameter_ > 0)
    limit = std::min(limit, travel_above(origin_travel_ + parameter * travel_per_parameter_));
}

}  // namespace graze::detail
