#pragma once

#include "graze/probe.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// `signed_distance` to a point that has been checked.
PointDistance point_distance(const Operand& shape, const Point& point);

/// The nearest point of a model's surface, leaving out the triangles that are buried in a solid.
struct BoundaryPoint {
  BoundaryPoint(const PlacedModel& model, const Point& point);

  /// A point just outside, beside the one found. Where shells cross each other too often for the
  /// buried triangles to be taken out, it may be inside.
  Point beside(const PlacedModel& model) const;

  PointDistance found;
  Triangle triangle;  // That it lies on, in the world frame.
};

}  // namespace graze::detail
