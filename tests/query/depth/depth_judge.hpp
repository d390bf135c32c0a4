#pragma once

// Judges a depth by `intersects` alone.

#include <cmath>
#include <numbers>
#include <optional>

#include "graze/graze.hpp"
#include "support/random.hpp"

namespace graze::test {

struct Overlap {
  Separation measured(const DepthOptions& options = {}) const {
    return signed_distance(a, pose_a, b, pose_b, options);
  }
  Overlap swapped() const { return {b, pose_b, a, pose_a}; }

  bool is_free(const Vec3& move) const {
    Pose moved = pose_b;
    moved.translation() += move;
    return !intersects(a, pose_a, b, moved);
  }

  /// Whether the shapes are free from 1e-9 to 1e-7 of `size` beyond the depth.
  bool is_left_by(const Separation& found, double size) const {
    for (const double share : {1e-9, 3e-9, 1e-8, 3e-8, 1e-7}) {
      if (!is_free((share * size - found.distance) * found.normal)) return false;
    }
    return true;
  }

  /// Whether a dense search over directions finds a free move of at most this length.
  bool can_leave_within(double length, int directions) const {
    const double golden_angle = std::numbers::pi * (3 - std::sqrt(5.0));
    for (int i = 0; i < directions; ++i) {
      const double z = 1 - (2 * i + 1.0) / directions, radius = std::sqrt(1 - z * z);
      const Vec3 direction(radius * std::cos(i * golden_angle), radius * std::sin(i * golden_angle),
                           z);
      // A line may enter the other shape again, so every direction is also tried at a shorter
      // length.
      if (is_free(length * direction) || is_free(length * (1 + i % 9) / 10 * direction))
        return true;
    }
    return false;
  }

  ShapeRef a;
  Pose pose_a;
  ShapeRef b;
  Pose pose_b;
};

/// `b` comes in from a random direction, and stops up to `most` past its first contact. Both
/// shapes lie within 1 of their origins.
inline Overlap shallow_overlap(ShapeRef a, ShapeRef b, double most, Random& random) {
  for (;;) {
    const Pose world = random.pose(1);
    Overlap overlap{a, world, b, world * random.pose(0)};
    const Vec3 direction = random.direction();
    double step = 0.02, reach = 2;
    while (reach > 0 && overlap.is_free(reach * direction)) reach -= step;
    for (int halving = 0; halving < 8; ++halving) {
      step /= 2;
      if (!overlap.is_free((reach + step) * direction)) reach += step;
    }
    overlap.pose_b.translation() += (reach - random.uniform(0, most)) * direction;
    if (!overlap.is_free(Vec3::Zero())) return overlap;
  }
}

/// Centred on its bounds, and scaled to a radius of 1.
inline TriangleMesh at_unit_radius(TriangleMesh mesh) {
  Eigen::AlignedBox3d bounds;
  for (const Vec3& vertex : mesh.vertices) bounds.extend(vertex);
  double radius = 0;
  for (const Vec3& vertex : mesh.vertices)
    radius = std::max(radius, (vertex - bounds.center()).norm());
  for (Vec3& vertex : mesh.vertices) vertex = (vertex - bounds.center()) / radius;
  return mesh;
}

}  // namespace graze::test
