#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "geometry/polygon/corner_tree.hpp"

namespace graze::detail {

/// Views a polygon along the axis nearest its normal, from the side where it runs anticlockwise.
/// Dropping a coordinate rounds nothing, so corners that touch still do.
class PolygonView {
 public:
  PolygonView(std::span<const Point> vertices, std::span<const std::uint32_t> corners)
      : vertices_(vertices), corners_(corners) {
    const Point& origin = vertices[corners[0]];
    for (const std::uint32_t corner : corners) {
      for (int i = 0; i < 3; ++i) {
        size_ = std::max(size_, std::abs(vertices[corner][i] - origin[i]));
      }
    }
    Point normal{};
    Point last{};
    for (const std::uint32_t corner : corners.subspan(1)) {
      const Point arm = offset(origin, vertices[corner]);
      for (int i = 0; i < 3; ++i) {
        normal[i] += last[(i + 1) % 3] * arm[(i + 2) % 3] - last[(i + 2) % 3] * arm[(i + 1) % 3];
      }
      last = arm;
    }
    const int axis = greatest_axis(magnitudes(normal));
    x_ = (axis + 1) % 3;
    y_ = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(x_, y_);
  }

  std::size_t size() const { return corners_.size(); }

  Point operator[](std::size_t corner) const { return projected(corners_[corner]); }

  /// How any vertex looks in this view, whether or not it is a corner.
  Point projected(std::uint32_t vertex) const {
    return {vertices_[vertex][x_], vertices_[vertex][y_], 0};
  }

  /// In units of the polygon's size, so that products stay in range at any scale.
  Point offset(const Point& from, const Point& to) const {
    return {(to[0] - from[0]) / size_, (to[1] - from[1]) / size_, (to[2] - from[2]) / size_};
  }

  bool always_turns_left() const {
    Point before = (*this)[size() - 2];
    Point at = (*this)[size() - 1];
    for (std::size_t i = 0; i < size(); ++i) {
      if (turn(before, at, (*this)[i]) <= 0) return false;
      before = std::exchange(at, (*this)[i]);
    }
    return true;
  }

 private:
  std::span<const Point> vertices_;
  std::span<const std::uint32_t> corners_;
  double size_ = std::numeric_limits<double>::min();
  std::size_t x_;
  std::size_t y_;
};

}  // namespace graze::detail
