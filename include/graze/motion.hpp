#pragma once

// When two moving shapes first meet. docs/motion.md has the guarantees.

#include <cstdint>
#include <optional>

#include "graze/pose.hpp"
#include "graze/query.hpp"
#include "graze/shape.hpp"

namespace graze {

/// The most that one `Motion` may turn, in radians.
inline constexpr double max_turn = 1e4;

/// A shape's path from time 0 to time 1. One point, the pivot, moves along a straight line, and the
/// shape turns about it, both at a constant rate. The pivot is given in the shape's own frame.
/// Input that is not finite, or a bad pose, throws `Error`.
class Motion {
 public:
  /// At rest.
  Motion(const Pose& pose);
  Motion(const StoredPose& pose) : Motion(Pose(pose)) {}

  /// Turns by the shorter arc. A half turn may go either way round.
  Motion(const Pose& start, const Pose& end, const Vec3& pivot = Vec3::Zero());

  /// `linear` is the pivot's velocity, and `angular` may make several full turns. Both are in the
  /// world frame, and for the whole motion: multiply rates by the length of the time step.
  static Motion from_velocities(const Pose& start, const Vec3& linear, const Vec3& angular,
                                const Vec3& pivot = Vec3::Zero());

  /// The pose at any finite time.
  Pose at(double time) const { return {stored_at(time)}; }

  /// The pose at time 0.
  const StoredPose& start() const { return start_; }
  /// How far the pivot goes from time 0 to 1, in the world frame.
  const Vec3& linear_velocity() const { return linear_; }
  /// The axis in the world frame, times the angle turned from time 0 to 1.
  const Vec3& angular_velocity() const { return angular_; }
  /// In the shape's frame.
  const Vec3& pivot() const { return pivot_; }

 private:
  StoredPose stored_at(double time) const;

  StoredPose start_;
  Vec3 linear_ = Vec3::Zero();
  Vec3 angular_ = Vec3::Zero();
  Vec3 pivot_ = Vec3::Zero();
};

/// The first contact, in the world frame at its time.
struct Impact {
  double time = 0;              ///< From 0 to 1, and never later than the true time.
  Vec3 point = Vec3::Zero();    ///< Midway between the surfaces, or in both if they overlap.
  Vec3 normal = Vec3::UnitZ();  ///< A unit vector: moving `b` along it parts the shapes.
  double distance = 0;          ///< Minus the depth, for shapes that start overlapped.
  std::uint32_t triangle_a = no_index;  ///< A triangle at the point, in a mesh.
  std::uint32_t triangle_b = no_index;  ///< The triangle of `b` at its point, in a mesh.
  std::uint32_t part_a = no_index;      ///< The part at the point: see `no_index`.
  std::uint32_t part_b = no_index;      ///< The part of `b` at its point: see `no_index`.
};

/// Both are lengths, finite and not negative.
struct ImpactOptions {
  /// Coming this near counts as an impact.
  double clearance = 0;
  /// At the reported time the distance is at most `clearance + gap`, so only a miss by less than
  /// `gap` may count as a hit. 0 stands for 1e-6 of the smaller shape's size. It is never below
  /// 1e-10 of the larger's, or the rounding of the coordinates.
  double gap = 0;
};

/// The first contact of any two shapes, or nothing if they stay apart. It never misses one. Shapes
/// that start touching or overlapped hit at time 0, whichever way they move, with the normal of
/// `signed_distance`. Throws `Error` for a bad option.
std::optional<Impact> time_of_impact(ShapeRef a, const Motion& motion_a, ShapeRef b,
                                     const Motion& motion_b, const ImpactOptions& options = {});

/// True only if the distance exceeds `clearance` all the way, ends included. It stops at any
/// contact, not the first. A pass within the default gap of the clearance may count as one.
bool stays_clear(ShapeRef a, const Motion& motion_a, ShapeRef b, const Motion& motion_b,
                 double clearance = 0);

}  // namespace graze
