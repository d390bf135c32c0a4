#pragma once

#include "geometry/point.hpp"
#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// The frame of a tree's floats: a point x of the model lies at (x - origin) / scale, within
/// [-1, 1] on each axis, whatever the model's unit and place.
struct ModelFrame {
  explicit ModelFrame(const IndexedMesh& mesh);

  Point normalised(const Point& x) const {
    return {(x[0] - origin[0]) * inverse_scale, (x[1] - origin[1]) * inverse_scale,
            (x[2] - origin[2]) * inverse_scale};
  }

  // Amid most of the triangles, where floats are densest, even if a few lie far out.
  Point origin;
  double scale;  // A power of two.
  double inverse_scale;

  // The triangles' bounds in the model's own frame, the centre relative to `origin`.
  Point bounds_center;
  Point bounds_half;
  double reach;  // No vertex has |x| + |y| + |z| above this.
};

}  // namespace graze::detail
