#pragma once

#include <array>

#include "query/clash/polygon.hpp"

namespace graze::detail::clash {

/// A triangle in a frame of its own, where it has the corners (0, 0), (base, 0) and `apex`. The
/// base is its longest edge, so slivers and collapsed triangles need no care.
class Facet {
 public:
  explicit Facet(const Triangle& triangle);

  const Point& normal() const { return axes_[2]; }

  /// From the nearest point of the triangle to `point`.
  Point offset_to(const Point& point) const;
  /// Where the distance is at least `limit`, any such length may come back.
  double distance_to(const Point& point, double limit = infinity) const;

  /// A quick test, which is false only if the polygon is farther away than `reach`.
  bool may_come_within(const Polygon& polygon, double reach) const;

  /// The outward planes of a prism that reaches `height` to either side of the triangle, and
  /// `margin` past its edges: two faces, three sides, and two caps that blunt its sharp corners.
  /// None of its points is farther from the triangle than `hypot(height, 2 * margin)`.
  using Prism = std::array<Plane, 7>;
  static constexpr int first_cap = 5;
  Prism prism(double height, double margin) const;

 private:
  Point own_point(const Point& point) const;
  /// How far a point of the triangle's plane is beyond the line of an edge, at most.
  double overhang(const Point& own) const;
  Point own_offset(const Point& own) const;

  Point origin_;
  Frame axes_;
  double base_;
  Point apex_;
  std::array<Point, 2> slopes_;  // The outward normals of the edges to the left and the right.
};

}  // namespace graze::detail::clash
