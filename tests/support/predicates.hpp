#pragma once

// The engine's exact tests of triangles, for the plain arrays that the oracle takes.

#include "geometry/triangle_intersection.hpp"
#include "support/cgal_oracle.hpp"

namespace graze::test {

inline detail::Point engine_point(const Corner& p) { return {p[0], p[1], p[2]}; }

inline detail::Triangle engine_triangle(const Corners& corners) {
  return {engine_point(corners[0]), engine_point(corners[1]), engine_point(corners[2])};
}

inline bool triangles_meet(const Corners& a, const Corners& b) {
  return detail::triangles_meet(engine_triangle(a), engine_triangle(b));
}

inline bool triangles_meet_beyond_shared_corners(const Corners& a, const Corners& b) {
  return detail::triangles_meet_beyond_shared_corners(engine_triangle(a), engine_triangle(b));
}

}  // namespace graze::test
