#pragma once

// The entry to the convex layer. Points, directions and results are in the world frame unless they
// are called local. A placed shape is the image of its core under the placement as given, grown by
// its rounding radius: a sphere stays round under a rotation that is only float-accurate.

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>

#include "base/bounds.hpp"
#include "base/placement.hpp"
#include "convex/column.hpp"

namespace graze {
class Box;
class Capsule;
class Cone;
class ConvexHull;
class Cylinder;
class Ellipsoid;
class HalfSpace;
class Sphere;
class SupportShape;
}  // namespace graze

namespace graze::detail {

struct HullData;
struct SupportData;

/// What is left of a shape without its rounding. The polytopes come first.
enum class CoreKind {
  point,
  segment,
  triangle,
  box,
  column,
  hull,
  cylinder,
  cone,
  ellipsoid,
  custom
};

/// A view of a bounded convex shape, as a core and a rounding radius. A hull or a user's shape must
/// outlive it.
struct Convex {
  explicit Convex(const Sphere& sphere);    // A rounded point.
  explicit Convex(const Capsule& capsule);  // A rounded segment.
  explicit Convex(const Box& box);
  explicit Convex(const Cylinder& cylinder);
  explicit Convex(const Cone& cone);
  explicit Convex(const Ellipsoid& ellipsoid);
  explicit Convex(const ConvexHull& convex_hull);
  explicit Convex(const SupportShape& shape);
  explicit Convex(const SupportData& data) : kind(CoreKind::custom), custom(&data) {}
  explicit Convex(const Point& p) : kind(CoreKind::point), corners{p, p, p} {}
  Convex(const Point& p, const Point& q) : kind(CoreKind::segment), corners{p, q, q} {}
  explicit Convex(const Triangle& triangle) : kind(CoreKind::triangle), corners(triangle) {}
  explicit Convex(const Column& cell) : kind(CoreKind::column), column(cell) {}

  // Points copy themselves, so the union cannot. Its members are plain numbers all the same.
  Convex(const Convex& other) { *this = other; }
  Convex& operator=(const Convex& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    std::memmove(static_cast<void*>(this), static_cast<const void*>(&other), sizeof other);
    return *this;
  }

  /// Whether it is the hull of its vertices, which makes `intersects` exact.
  bool is_polytope() const { return kind <= CoreKind::hull && rounding == 0; }

  Convex core() const {
    Convex result = *this;
    result.rounding = 0;
    return result;
  }

  /// A farthest point along a direction of any length, rounding included. Both are local.
  Point support(const Point& direction) const;
  /// Rounding included.
  Bounds bounds() const;
  /// The diagonal of `bounds()`.
  double size() const;

  CoreKind kind;
  double rounding = 0;
  union {
    Triangle corners;           // Point, segment, triangle. The last corner fills the rest.
    Point half_size;            // Box, cylinder, cone, ellipsoid.
    Column column;              // A cell of a grid.
    const HullData* hull;       // See convex/hull/hull.hpp.
    const SupportData* custom;  // See convex/support_data.hpp.
  };
};

/// A farthest point of the placed shape along a direction of any length.
Point support(const Convex& shape, const Placement& placement, const Point& direction);

/// A half-space in the world frame: the points with `(R normal) . (x - t) <= offset`, where
/// `R normal` is rounded as a vertex is and the rest is exact.
class PlacedHalfSpace {
 public:
  PlacedHalfSpace(const HalfSpace& half_space, const Placement& placement);
  PlacedHalfSpace(const Point& local_normal, double offset, const Placement& placement);

  /// The outward unit normal.
  const Point& normal() const { return unit_normal_; }
  /// The distance above the boundary, negative inside. Its sign is exact.
  double height(const Point& point) const;
  /// A point of the boundary.
  Point anchor() const;

 private:
  Point normal_, unit_normal_, origin_;
  double offset_, inverse_length_;
};

/// `point_b - point_a` is `distance * normal`, and `normal` is a unit vector from `a` towards `b`.
struct ConvexSeparation {
  double distance;
  Point point_a, point_b, normal;

  /// The same answer for the pair in the other order.
  ConvexSeparation swapped() const {
    return {distance, point_b, point_a, {-normal[0], -normal[1], -normal[2]}};
  }
};

/// What one query leaves for the next on the same pair. Any value is safe with any pair.
struct WarmStart {
  Point normal{};  // Zero if there is none yet.
};

struct DistanceLimits {
  /// The search may stop once the distance is known to exceed this. The result then exceeds it
  /// too, and is the distance between two points of the shapes, but not the least.
  double cutoff = std::numeric_limits<double>::infinity();
  /// The result may exceed the least distance by this length.
  double allowed_error = 0;
};

// Two bounded shapes. `intersects` holds just where `distance` is 0 and `signed_distance` is at
// most 0, and is exact for two polytopes. For shapes that meet, `distance` gives a common point
// and an arbitrary unit normal.

bool intersects(const Convex& a, const Placement& placement_a, const Convex& b,
                const Placement& placement_b, WarmStart* warm = nullptr);
ConvexSeparation distance(const Convex& a, const Placement& placement_a, const Convex& b,
                          const Placement& placement_b, const DistanceLimits& limits = {},
                          WarmStart* warm = nullptr);
/// Whether the distance is at most `limit`, which is not negative. It stops as soon as it knows.
bool within_distance(const Convex& a, const Placement& placement_a, const Convex& b,
                     const Placement& placement_b, double limit, WarmStart* warm = nullptr);
ConvexSeparation signed_distance(const Convex& a, const Placement& placement_a, const Convex& b,
                                 const Placement& placement_b, WarmStart* warm = nullptr);

/// What an answer holds for shapes that overlap: that of `distance`, or that of `signed_distance`.
enum class Overlap { common_point, depth };

// A bounded shape and a half-space. `intersects` is exact for a polytope.

bool intersects(const Convex& a, const Placement& placement_a, const PlacedHalfSpace& b);
ConvexSeparation distance(const Convex& a, const Placement& placement_a, const PlacedHalfSpace& b);
ConvexSeparation signed_distance(const Convex& a, const Placement& placement_a,
                                 const PlacedHalfSpace& b);

// Two half-spaces. Unless their normals are opposite, to within rounding, no translation parts
// them: the signed distance is then minus infinity, both points are one common point, and the
// normal is that of `a`.

bool intersects(const PlacedHalfSpace& a, const PlacedHalfSpace& b);
ConvexSeparation distance(const PlacedHalfSpace& a, const PlacedHalfSpace& b);
ConvexSeparation signed_distance(const PlacedHalfSpace& a, const PlacedHalfSpace& b);

/// A ray first meets a shape at `origin + parameter * direction`. One that starts inside or on the
/// surface hits at 0, with a normal against its direction.
struct ConvexRayHit {
  double parameter;
  Point normal;  // Unit, outward.
};

/// `direction` has any length but zero, and `max_parameter` may be infinite.
std::optional<ConvexRayHit> cast_ray(const Convex& shape, const Placement& placement,
                                     const Point& origin, const Point& direction,
                                     double max_parameter);
std::optional<ConvexRayHit> cast_ray(const PlacedHalfSpace& shape, const Point& origin,
                                     const Point& direction, double max_parameter);

/// The nearest point of the solid, which is `point` itself if that is inside.
Point closest_point(const Convex& shape, const Placement& placement, const Point& point);
Point closest_point(const PlacedHalfSpace& shape, const Point& point);

/// The surface counts. Exact for a polytope and for a half-space.
bool contains(const Convex& shape, const Placement& placement, const Point& point);
inline bool contains(const PlacedHalfSpace& shape, const Point& point) {
  return shape.height(point) <= 0;
}

}  // namespace graze::detail
