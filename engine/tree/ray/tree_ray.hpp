#pragma once

// Finds the triangles of a tree that a ray may meet. Floats only rule triangles out, under the
// bounds of docs/methods/exactness.md, and a sink decides on the rest. Nothing is allocated.

#include <array>
#include <cstdint>

#include "geometry/ray_triangle.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// A ray in a tree's normalised frame: the points `base + travel * along`, for travels from `start`
/// to `limit`. The base is the line's nearest point to the frame's origin, so no float is larger
/// than the points it is compared with, however far away the ray starts.
class TreeRay {
 public:
  TreeRay(const HalfLine& ray, const PlacedTree& tree);

  /// From now on, hits whose computed parameter is greater are of no interest.
  void set_limit(double parameter);
  void stop() { limit = -0x1p126F; }

  Float3 base{};
  Float3 along{};                // A unit vector.
  std::array<Float3, 2> across;  // Unit vectors at right angles to it and to each other.
  float start;
  float limit;
  float slack;            // How far the doubles can have moved the ray against the triangles.
  bool starts_in_bounds;  // If not, the origin is surely outside the mesh's bounding box.

 private:
  double travel_per_parameter_ = 0;
  double origin_travel_ = 0;
};

class RaySink {
 public:
  /// May lower the ray's limit.
  virtual void take(std::uint32_t triangle) = 0;

 protected:
  ~RaySink() = default;
};

/// Offers each triangle at most once, roughly in the order in which the ray reaches them.
void walk_ray(const Tree& tree, const TreeRay& ray, RaySink& sink);

}  // namespace graze::detail
