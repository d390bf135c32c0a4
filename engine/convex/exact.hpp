#pragma once

#include "convex/convex.hpp"
#include "convex/hull/hull.hpp"

namespace graze::detail::convex {

/// The world-frame vertices of a polytope, rounded as exact answers define them.
class WorldVertices {
 public:
  WorldVertices(const Convex& shape, const Placement& placement)
      : shape_(shape), placement_(placement) {}

  std::size_t size() const {
    if (shape_.kind == CoreKind::hull) return shape_.hull->points.size();
    if (shape_.kind == CoreKind::column) return shape_.column.vertex_count();
    return shape_.kind == CoreKind::box ? 8 : static_cast<std::size_t>(shape_.kind) + 1;
  }

  Point operator[](std::size_t i) const {
    if (shape_.kind == CoreKind::hull) return placement_.to_world(shape_.hull->points[i]);
    if (shape_.kind == CoreKind::column) return placement_.to_world(shape_.column.vertex(i));
    if (shape_.kind != CoreKind::box) return placement_.to_world(shape_.corners[i]);
    const auto& [x, y, z] = shape_.half_size;
    return placement_.to_world(Point{i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z});
  }

  /// A vertex that is farthest along `direction`, but for rounding.
  Point about_farthest(const Point& direction) const {
    return support(shape_, placement_, direction);
  }

 private:
  const Convex& shape_;
  const Placement& placement_;
};

/// Whether the convex hulls of two sets of vertices share a point, exactly.
bool hulls_meet(const WorldVertices& a, const WorldVertices& b);

}  // namespace graze::detail::convex
