#include <cmath>
#include <string>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "query/motion/first_hit.hpp"
#include "query/motion/motion.hpp"

namespace graze {
namespace detail {
namespace {

void check_impact_length(double length, const char* name) {
  if (length >= 0 && length <= max_coordinate) return;
  const char* cause = !std::isfinite(length) ? " is not finite"
                      : length < 0           ? " is negative"
                                             : " is beyond 1e60";
  throw Error(ErrorCode::invalid_argument, std::string(name) + cause);
}

FirstHit first_hit_of(ShapeRef a, const Motion& motion_a, ShapeRef b, const Motion& motion_b,
                      const ImpactRequest& request) {
  check_impact_options(request.options);
  if (intersects(a, Pose(motion_a.start()), b, Pose(motion_b.start())))
    return {TimedContact{0, {}}};
  return first_hit({a, trajectory_of(motion_a)}, {b, trajectory_of(motion_b)}, request);
}

/// With no approach to give a normal, it comes from the whole shapes.
Impact impact_at_start(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b) {
  const Separation escape = signed_distance(a, pose_a, b, pose_b);
  const Separation at = escape.distance > 0 ? escape : distance(a, pose_a, b, pose_b);
  return {0,
          to_vec3(0.5 * (to_point(at.point_a) + to_point(at.point_b))),
          escape.normal,
          escape.distance,
          at.triangle_a,
          at.triangle_b,
          at.part_a,
          at.part_b};
}

}  // namespace

void check_impact_options(const ImpactOptions& options) {
  check_impact_length(options.clearance, "the clearance");
  check_impact_length(options.gap, "the gap");
}

}  // namespace detail

std::optional<Impact> time_of_impact(ShapeRef a, const Motion& motion_a, ShapeRef b,
                                     const Motion& motion_b, const ImpactOptions& options) {
  using namespace detail;
  const FirstHit hit = first_hit_of(a, motion_a, b, motion_b, {options});
  if (!hit.contact) return std::nullopt;
  const auto& [time, nearest] = *hit.contact;
  if (time == 0) return impact_at_start(a, Pose(motion_a.start()), b, Pose(motion_b.start()));
  const auto& [gap, point_a, point_b, normal] = nearest.separation;
  return Impact{time,
                to_vec3(0.5 * (point_a + point_b)),
                to_vec3(normal),
                gap,
                nearest.triangles[0],
                nearest.triangles[1],
                nearest.parts[0],
                nearest.parts[1]};
}

bool stays_clear(ShapeRef a, const Motion& motion_a, ShapeRef b, const Motion& motion_b,
                 double clearance) {
  return !detail::first_hit_of(a, motion_a, b, motion_b, {{clearance}, true}).contact;
}

}  // namespace graze
