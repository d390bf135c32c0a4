#pragma once

#include "graze/probe.hpp"
#include "query/distance/request.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// From the signed separation of a shape and a point, in that order.
inline PointDistance point_distance_of(const Nearest& found) {
  return {found.separation.distance, to_vec3(found.separation.point_a),
          to_vec3(found.separation.normal), found.triangles[0], found.parts[0]};
}

/// `point_distance` for a composite whose parts may overlap or be flush.
PointDistance point_distance_to_union(const Operand& composite, const Point& point);

/// For a point in any shape, by the search for a depth. A gap that is no wider than `flush` is no
/// way out.
PointDistance point_depth_by_search(const Operand& shape, const Point& point, double flush);

}  // namespace graze::detail
