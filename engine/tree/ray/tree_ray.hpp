#pragma once

// Finds the triangles of a tree that a ray may meet. Floats decide only under the bounds of
// docs/methods/exactness.md, and leave the rest to the caller. Nothing is allocated.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "base/function_ref.hpp"
#include "geometry/ray_triangle.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// No point of a normalised frame is this far from its origin, even with a slack of 1.
inline constexpr double widest_travel = 8;

/// The limit of a ray that is to meet nothing more.
inline constexpr float stopped_travel = -0x1p126F;

/// A ray in a tree's normalised frame: the points `base + travel * along`, for travels from `start`
/// to `limit`. The base is the line's nearest point to the frame's origin, so no float is larger
/// than the points it is compared with, however far away the ray starts.
struct TreeRay {
  TreeRay() = default;
  TreeRay(const HalfLine& line, const PlacedTree& tree);

  /// From now on, hits whose computed parameter is greater are of no interest.
  void set_limit(double parameter) {
    if (travel_per_parameter == 0) return;
    const double travel =
        std::clamp(origin_travel + parameter * travel_per_parameter, -widest_travel, widest_travel);
    limit = std::min(limit,
                     static_cast<float>(travel + 2 * float_epsilon * std::abs(travel) + 0x1p-60));
  }
  void stop() { limit = stopped_travel; }

  /// Whether `pierced` names a triangle that may be the first.
  bool has_pierced() const { return pierced_from <= limit; }

  Float3 base;
  Float3 along;                  // A unit vector.
  std::array<Float3, 2> across;  // Unit vectors at right angles to it and to each other.
  float start;
  float limit;
  float slack;            // How far the doubles can have moved the ray against the triangles.
  float blur;             // Hits whose travels differ by more have their parameters in that order.
  bool starts_in_bounds;  // If not, the origin is surely outside the mesh's bounding box.

  /// A triangle that the ray surely passes through, clear of its edges, and not before this travel.
  std::uint32_t pierced;
  float pierced_from;

  double origin_travel;
  double travel_per_parameter;  // 0 where rounding hides the mesh.
};

/// A little too far: the distance itself is what a limit is compared with.
inline constexpr double beyond_distance = 1 + 0x1p-48;

class RaySink {
 public:
  /// May lower the ray's limit.
  virtual void take(std::uint32_t triangle) = 0;

 protected:
  ~RaySink() = default;
};

/// Offers each triangle at most once, roughly in the order in which the ray reaches them.
void walk_ray(const Tree& tree, TreeRay& ray, RaySink& sink);

/// Takes the index of a ray in its packet, and a triangle that it may meet. Returns the parameter
/// beyond which hits are of no more interest.
using RayOffer = FunctionRef<double(unsigned, std::uint32_t)>;

/// The ray's first triangle is either offered, or left as its `pierced`. `mesh` is only fetched
/// into the cache.
void walk_to_first_hit(const Tree& tree, const IndexedMesh& mesh, TreeRay& ray, RayOffer offer);

/// Where a ray passes through a triangle, clear of its edges.
struct Piercing {
  double parameter;  // Negative where doubles are not accurate enough.
  double speed;      // The length of the ray's direction.
  Point point, normal;
};

/// `piercing_parameter`, `point_within` and `facing_normal`, bit for bit, and without a branch.
Piercing measure_piercing(const PlacedMesh& mesh, const HalfLine& line, std::uint32_t triangle);

}  // namespace graze::detail
