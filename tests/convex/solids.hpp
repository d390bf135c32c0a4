#pragma once

// Shapes for tests, each described a second time without the library's help.

#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "base/public_types.hpp"
#include "convex/convex.hpp"
#include "graze/shapes.hpp"
#include "support/random.hpp"

namespace graze::test {

enum class SolidKind { sphere, capsule, box, cylinder, cone, ellipsoid, hull, triangle, custom };
inline constexpr int solid_kinds = 9;
inline constexpr std::array<std::string_view, solid_kinds> solid_names{
    "sphere", "capsule", "box", "cylinder", "cone", "ellipsoid", "hull", "triangle", "custom"};

struct Solid {
  /// `half` holds the half lengths. The round shapes take their radius from x.
  Solid(SolidKind solid_kind, const Vec3& half, Random& random);

  detail::Placement placement() const { return detail::checked_placement(pose, "the pose"); }

  /// The largest `normal . (x - pose.translation())` over the shape, for a unit normal.
  double height(const Vec3& normal) const;
  /// At least about the distance from the shape to a point.
  double distance_to(const Vec3& point) const;
  /// The directions of its straight edges and axes, in the world frame.
  std::vector<Vec3> edges() const;

  SolidKind kind;
  detail::Convex view{detail::Point{}};
  Pose pose = Pose::Identity();
  double radius;  // Half the diagonal of its bounding box.

 private:
  void make_polytope(Random& random);
  double distance_to_polytope(const Vec3& local) const;

  Vec3 half_;
  double rounding_ = 0;
  std::vector<Vec3> points_;
  std::vector<std::array<Vec3, 3>> faces_;
  std::shared_ptr<void> owner_;
};

/// A shape of about this size. Some are thin, flat or as round as their kind can be.
Solid random_solid(SolidKind kind, double size, Random& random);

/// Any kind of shape of about unit size, near the origin.
Solid any_placed_solid(Random& random);

/// A placement with no rotation.
inline detail::Placement moved_to(double x, double y, double z) {
  return {detail::identity_placement.rotation, {x, y, z}};
}

/// Two placed shapes, in one of the arrangements that trouble GJK and EPA.
std::array<Solid, 2> random_pair(SolidKind kind_a, SolidKind kind_b, Random& random);

/// How far `b` must move along a unit normal to clear `a`.
double overlap_along(const Solid& a, const Solid& b, const Vec3& normal);

/// The least overlap that a search over normals finds. For polytopes it tries every face of their
/// Minkowski difference.
double least_overlap(const Solid& a, const Solid& b, Random& random);

}  // namespace graze::test
