#pragma once

// Spheres and capsules have a closed form, which a heap of them needs for its speed.

#include "dynamics/body/rigid_body.hpp"

namespace graze::detail {

/// Where the axes of two bodies with a `rod` are nearest.
struct RodGap {
  RodGap(const RigidBody& a, const Frame& at_a, const RigidBody& b, const Frame& at_b) {
    const Point u = times(at_a.rotation, {0, 0, 1});
    const Point v = times(at_b.rotation, {0, 0, 1});
    const Point between = at_b.center - at_a.center;
    const double half_a = a.rod->half_length;
    const double half_b = b.rod->half_length;
    const double cosine = dot(u, v);
    squared_sine = half_a > 0 && half_b > 0 ? squared(cross(u, v)) : 1;
    const double on_lines =
        (dot(between, u) - cosine * dot(between, v)) / std::max(squared_sine, epsilon);
    const double way_b = std::clamp(
        std::clamp(on_lines, -half_a, half_a) * cosine - dot(between, v), -half_b, half_b);
    const double way_a = std::clamp(way_b * cosine + dot(between, u), -half_a, half_a);
    const Point apart = between + way_b * v - way_a * u;
    normal = unit_or_x(apart);
    gap = dot(normal, apart) - (a.rod->radius + b.rod->radius);
    arm_a = way_a * u + a.rod->radius * normal;
    arm_b = way_b * v - b.rod->radius * normal;
  }

  Point normal;
  Point arm_a, arm_b;  // From each centre to its surface.
  double gap;
  double squared_sine;  // Between the axes.
};

}  // namespace graze::detail
