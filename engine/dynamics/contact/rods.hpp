#pragma once

// Spheres and capsules have a closed form, which a heap of them needs for its speed.

#include "dynamics/body/rigid_body.hpp"

namespace graze::detail {

/// The points within `radius` of a segment.
struct PlacedRod {
  Point center, axis;
  double half_length, radius;
};

inline PlacedRod rod_at(const RigidBody& body, const Frame& place) {
  return {place.center, place.axis(), body.rod->half_length, body.rod->radius};
}

/// Where the axes of two rods are nearest.
struct RodAxes {
  RodAxes(const PlacedRod& a, const PlacedRod& b) : apart(b.center - a.center) {
    if (a.half_length + b.half_length > 0) {
      const double cosine = dot(a.axis, b.axis);
      const double along_a = dot(apart, a.axis);
      const double along_b = dot(apart, b.axis);
      if (a.half_length > 0 && b.half_length > 0) squared_sine = squared(cross(a.axis, b.axis));
      const auto within = [](double way, const PlacedRod& rod) {
        return std::min(std::max(way, -rod.half_length), rod.half_length);
      };
      const double on_lines = (along_a - cosine * along_b) / std::max(squared_sine, epsilon);
      const double way_b = within(within(on_lines, a) * cosine - along_b, b);
      core_a = within(way_b * cosine + along_a, a) * a.axis;
      core_b = way_b * b.axis;
      apart = apart + (core_b - core_a);
    }
  }

  Point apart;
  Point core_a{}, core_b{};  // From each centre to its point on the axis.
  double squared_sine = 1;   // Between the axes.
};

struct RodGap : RodAxes {
  RodGap(const PlacedRod& a, const PlacedRod& b) : RodAxes(a, b) {
    const double distance = length(apart);
    if (distance > 0) normal = (1 / distance) * apart;
    gap = distance - (a.radius + b.radius);
  }

  Point normal{1, 0, 0};
  double gap;
};

}  // namespace graze::detail
