#pragma once

#include <cstdint>
#include <vector>

#include "graze/mesh.hpp"
#include "graze/shape.hpp"

namespace graze::bench {

/// How far the farthest vertex is from the origin.
double radius_of(const TriangleMesh& mesh);

/// A shape, and how far it reaches from its origin.
struct SizedShape {
  ShapeRef shape;
  double radius;
};

/// Poses of `b` in the frame of `a`, both centred on their origins. `b` takes a random rotation,
/// comes in from a random direction, and stops up to 10% of the smaller radius before or after it
/// first touches `a`. Half of the poses collide, and the order is random.
std::vector<Pose> poses_near_contact(const SizedShape& a, const SizedShape& b, int count,
                                     std::uint64_t seed);
std::vector<Pose> poses_near_contact(const TriangleMesh& a, const TriangleMesh& b, int count,
                                     std::uint64_t seed);

/// Random rotations about the origin.
std::vector<Pose> concentric_poses(int count, std::uint64_t seed);

}  // namespace graze::bench
