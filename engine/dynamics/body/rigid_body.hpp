#pragma once

#include <string>

#include "base/quaternion.hpp"
#include "graze/world.hpp"

namespace graze::detail {

/// Of a body's centre of mass, in the world frame.
struct Velocity {
  Point at(const Point& arm) const { return linear + cross(angular, arm); }

  double speed_within(double radius) const { return length(linear) + length(angular) * radius; }

  Point linear{}, angular{};
};

/// Where a body is, or where it is seen from another.
struct Transform {
  /// No point within `radius` of the centre has moved further than this since `earlier`.
  double moved_since(const Transform& earlier, double radius) const {
    return length(center - earlier.center) + 2 * radius * length((earlier.turn.inverse() * turn).v);
  }

  Point center{};
  Quaternion turn;
};

struct RigidBody {
  /// Throws `Error`, without the body's name, for what is not possible.
  RigidBody(const Shape& body_shape, const BodyOptions& options);

  bool is_dynamic() const { return type == BodyType::dynamic; }
  bool is_moving() const { return norm1(velocity.linear) + norm1(velocity.angular) > 0; }
  void measure_speed() { speed = velocity.speed_within(lever); }
  /// Of the shape's frame.
  Pose pose() const;
  Point momentum_of(const Point& angular_velocity) const;

  /// Throws `Error` for a bad pose.
  void place(const Pose& new_pose);
  /// Moves for a time with the velocity `during`, and ends with the momentum of `after`.
  void advance(const Velocity& during, const Velocity& after, double duration);

  Transform transform;
  Matrix rotation{};
  Point origin{};
  Velocity velocity;
  double speed = 0;   // Bounds that of every point, during a step.
  double travel = 0;  // Bounds how far any point went in the last substep, or was put since.
  double inverse_mass = 0;
  Matrix inverse_inertia{};  // In the world frame.
  Point force{}, torque{};
  /// Dynamic and awake, or kinematic with a velocity; or just added or moved by the caller.
  bool is_active = true;
  bool was_placed = false;  // By the caller, since the last step.

  double radius = 0;     // About the centre. Infinite for a half-space.
  double lever = 0;      // The same, but 0 for a half-space.
  double thickness = 0;  // See `VolumeMoments`.
  double tolerance = 0;  // An overlap that is small for this body.
  bool is_round = false;
  bool is_hollow = false;  // It has a mesh with no inside, so a smaller body can get behind a face.

  Transform listed;    // Where the broad phase has it,
  double padding = 0;  // and how far from there it may go.

  double rest_time = 0;
  Transform rest_transform;
  std::uint32_t next_sleeper = 0;  // The bodies that fell asleep together form a ring.

  BodyType type;
  double friction, restitution, linear_damping, angular_damping;
  MassProperties mass;
  Matrix principal_axes{};  // Rows, in the shape's frame.
  Point inverse_moments{};  // About those.
  Shape given_shape;
  // What collides. A dynamic body has the mass of its inside, and so has that inside too. Any other
  // closed surface may be a room or a drum with bodies in it.
  Shape shape;
  std::string name;
  std::uint64_t user_id;
  World::Handle id;

 private:
  void set_inertia();
  void follow_transform();
};

/// Throws `Error` unless each coordinate is finite and within `max_coordinate`.
Point checked_vector(const Vec3& vector, const char* what);

}  // namespace graze::detail
