#pragma once

#include <bit>
#include <cstdint>

#include "base/bounds.hpp"
#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// For a positive, normal number.
inline double power_of_two_above(double value) {
  constexpr std::uint64_t exponent_bits = 0x7ff0000000000000;
  return 2 * std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & exponent_bits);
}

/// The frame of a tree's floats: a point x of the model lies at (x - origin) / scale, within
/// [-1, 1] on each axis, whatever the model's unit and place.
struct ModelFrame {
  explicit ModelFrame(const IndexedMesh& mesh);
  /// For a mesh whose triangles are known to have these bounds.
  ModelFrame(const IndexedMesh& mesh, const Bounds& bounds);
  explicit ModelFrame(const Bounds& bounds) : ModelFrame(bounds.center(), bounds) {}
  ModelFrame(const Point& frame_origin, const Bounds& bounds);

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
