#pragma once

// The ways in which the samples are skinned.

#include <numbers>
#include <vector>

#include "graze/mesh.hpp"

namespace graze::samples {

inline constexpr double pi = std::numbers::pi;

/// Throws an `Error` that states `rule` unless it `holds`.
void require(bool holds, const char* rule);

/// The point at `radius` from the z axis, `angle` radians from +x.
Vec3 polar(double radius, double angle, double z = 0);

/// A closed polygon, counter-clockwise about the direction of the next ring, or a single point.
using Ring = std::vector<Vec3>;

/// Skins rings of one size. The last joins the first, unless both are single points.
TriangleMesh loft(const std::vector<Ring>& rings);

struct ProfilePoint {
  double radius, z;
};

/// Turns a profile about z. It runs upward on its outer side, and is either a loop or starts and
/// ends on the axis.
TriangleMesh revolve(const std::vector<ProfilePoint>& profile, int segments);

/// A prism about the plane z = 0, on a counter-clockwise outline that does not cross itself. The
/// outline is rounded to six decimals, and lies within 100 of the origin.
TriangleMesh extrude(const Ring& outline, double thickness);

/// A tube around a closed path that nowhere runs along z.
TriangleMesh tube(const std::vector<Vec3>& path, double radius, int sides);

}  // namespace graze::samples
