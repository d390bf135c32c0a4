#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/placement.hpp"
#include "base/prefetch.hpp"
#include "base/quaternion.hpp"
#include "base/symmetric.hpp"
#include "dynamics/tuning.hpp"
#include "graze/world.hpp"

namespace graze::detail {

/// Of a body's centre of mass, in the world frame.
struct Velocity {
  Point at(const Point& arm) const { return linear + cross(angular, arm); }
  double speed_within(double radius) const { return length(linear) + length(angular) * radius; }
  bool is_zero() const { return norm1(linear) + norm1(angular) == 0; }

  Point linear{}, angular{};
};

inline Velocity operator+(const Velocity& u, const Velocity& v) {
  return {u.linear + v.linear, u.angular + v.angular};
}
inline Velocity operator-(const Velocity& u, const Velocity& v) {
  return {u.linear - v.linear, u.angular - v.angular};
}
inline Velocity operator*(double factor, const Velocity& v) {
  return {factor * v.linear, factor * v.angular};
}

/// Where a body's centre of mass is and how it is turned, in the world or as seen from another.
struct Transform {
  /// No point within `radius` of the centre has been turned further than this since `earlier`.
  double turned_since(const Transform& earlier, double radius) const {
    return radius == 0 ? 0 : 2 * radius * length((earlier.turn.inverse() * turn).v);
  }
  double moved_since(const Transform& earlier, double radius) const {
    return length(center - earlier.center) + turned_since(earlier, radius);
  }

  Point center{};
  Quaternion turn;
};

/// Throws `Error` for a bad pose.
Transform transform_of(const Pose& pose, const char* what);
Pose pose_of(const Transform& transform);

/// A transform with its matrix. Those leave out the turning of a sphere, and that of a capsule
/// about its axis, which move no surface and so need no substeps.
struct Frame : Transform {
  Frame() = default;
  explicit Frame(const Transform& transform, const Quaternion& own_twist = {})
      : Transform(transform), rotation(turn.matrix()), twist(own_twist) {}

  Point axis() const { return {rotation[0].z, rotation[1].z, rotation[2].z}; }
  /// Turns a vector that is fixed in the body's matter.
  Point with_matter(const Point& local) const {
    if (twist.v.x != 0 || twist.v.y != 0) return times(rotation, twist.applied_to(local));
    if (twist.v.z == 0) return times(rotation, local);
    const double cosine = 1 - 2 * twist.v.z * twist.v.z;
    const double sine = 2 * twist.w * twist.v.z;
    return times(rotation,
                 {cosine * local.x - sine * local.y, sine * local.x + cosine * local.y, local.z});
  }
  /// Of the body's matter.
  Transform whole() const { return {center, turn * twist}; }

  Matrix rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Quaternion twist;  // What is left out.
};

/// For the `EnergyLedger`. The first body of a mechanism has the numbers for all.
struct EnergyDrift {
  double surplus = 0;
  double peak = 0;        // Of the kinetic energy, of late.
  bool is_known = false;  // Its velocity suits its joints, as it need not after the caller's edit.
};

struct RigidBody {
  /// Throws `Error`, without the body's name, for what is not possible.
  RigidBody(const std::optional<Shape>& body_shape, const BodyOptions& body_options);

  /// What a joint is fixed to when it has no body `a`.
  static const RigidBody& ground();

  bool is_dynamic() const { return type == BodyType::dynamic; }
  bool is_asleep() const { return is_dynamic() && !is_active; }
  /// Whether contacts and joints move it now.
  bool is_free() const { return is_dynamic() && is_active; }
  /// Of what a step reads.
  void prefetch() const { prefetch_bytes(this, &shape); }
  /// Of the shape's frame.
  Pose pose() const;
  Pose pose_at(const Frame& place) const;
  Placement placement_at(const Frame& place) const;
  /// Rows: each principal axis in the world frame, over the root of its moment.
  Matrix inertia_root(const Frame& place) const;
  /// In the world frame.
  Symmetric inertia_at(const Frame& place) const;
  /// The trace of this matrix over that inertia.
  double trace_over_inertia(const Frame& place, const Symmetric& matrix) const;
  Point momentum_of(const Frame& place, const Point& angular_velocity) const;
  double kinetic_energy(const Frame& place, const Velocity& of) const;
  Point angular_velocity_of(const Frame& place, const Point& momentum) const;
  /// The angular acceleration with no torque, by Euler's equations.
  Point precession_of(const Frame& place, const Point& angular_velocity) const;
  /// The angular velocity at `later`, with the momentum that it has at `place`.
  Point spin_at(const Frame& later, const Frame& place, const Point& angular_velocity) const;
  /// The part of an angular velocity that moves its surface.
  Point swing_of(const Frame& place, const Point& angular_velocity) const {
    if (!rod) return angular_velocity;
    if (is_ball) return {};
    return angular_velocity - dot(angular_velocity, place.axis()) * place.axis();
  }
  /// Where it comes to from `start` with no force on it. It turns in pieces of at most `piece`.
  Frame coasted(const Frame& start, const Velocity& at_start, double duration, double piece) const;

  /// Boxes and hulls meet a fine mesh as a mesh too, because two meshes are searched in lanes.
  const Shape& shape_against(const RigidBody& other) const {
    return other.triangles > tuning::fine_mesh && as_mesh ? *as_mesh : shape;
  }
  void prepare_to_meet(const RigidBody& other);

  /// Throws `Error` for a bad pose.
  void place(const Pose& new_pose);
  void move_to(const Frame& place);
  void choose_tolerance(const WorldOptions& world);

  Frame frame;
  Velocity velocity;
  Velocity trend;         // The acceleration that the next substep expects.
  double swing_bulk = 1;  // See `SolverBody`.
  Point steady_spin{};    // The same.
  double lag = 0;         // The same.
  EnergyDrift drift;
  double inverse_mass = 0;
  Point force{}, torque{};  // Those of this step, with the constant ones.
  World::Handle id;
  BodyType type;
  bool has_shape;
  /// Dynamic and awake, or kinematic with a velocity; or just added or moved by the caller.
  bool is_active = true;
  bool was_placed = false;  // By the caller, since the last step.
  bool is_pushed = false;   // By the caller, in this step.

  double radius = 0;             // About the centre. Infinite for a half-space.
  double lever = 0;              // The same, but 0 where turning moves no surface.
  double thickness = 0;          // See `VolumeMoments`.
  double natural_tolerance = 0;  // An overlap that is small for this body.
  double tolerance = 0;          // The overlap that is allowed.
  bool is_ball = false;          // A `rod` of no length.
  /// A sphere or a capsule whose mass is as symmetric as its shape.
  struct Rod {
    double radius, half_length;
    double inertia_ratio;  // About its axis, over that across it.
  };
  std::optional<Rod> rod;
  /// The longest capsule within a capsule or a long cylinder, in the shape's frame.
  struct Shaft {
    double radius = infinity, half_length = 0;
  };
  Shaft shaft;
  bool is_round = false, has_mesh = false, calls_back = false;
  bool is_hollow = false;  // It has a mesh with no inside, so a smaller body can get behind a face.
  bool may_hang = false;  // It is not convex about its centre of mass, so a contact can pull on it.
  bool is_of_polytopes = false;  // A box, a hull, or a compound of those.
  bool is_isotropic = true;
  bool is_damped = false;
  std::size_t triangles = 0;  // If its shape is one mesh.

  Transform listed;    // Where the broad phase has it,
  double padding = 0;  // and how far from there it may go.
  double last_substep = infinity;
  bool was_rough = false;  // That substep.
  double clock = 0;        // How far it has come through this step.

  bool is_loaded = false;  // A contact pressed on it as the last step ended.
  bool is_held = false;    // See `SolverBody`.
  std::optional<Transform> rocking_center;
  int reversals = 0;  // Of its motion to and from there.
  double time_since_reversal = 0;

  double rest_time = 0;
  double last_speed = 0;
  bool is_starting = false;
  Transform rest_transform;
  std::uint32_t next_sleeper = 0;  // The bodies that fell asleep together form a ring.

  MassProperties mass;
  Matrix principal_axes{};  // Rows, in the shape's frame.
  Point inverse_moments{};  // About those,
  Point inverse_roots{};    // and their roots.
  Point origin{};           // Of the shape's frame, kept so that a pose reads back as it was set.
  // What collides. A dynamic body has the mass of its inside, and so has that inside too. Any other
  // closed surface may be a room or a drum with bodies in it.
  Shape shape;
  std::optional<Shape> given_shape, as_mesh;
  std::optional<Model> floor_tile;  // Stands for a half-space under a fine mesh. It lies at z = 0.
  BodyOptions options;              // Its pose and velocities are those at the start.
  Scene::Handle shown;              // In the scene that users query, if it has a shape.

 private:
  void measure_shape();
  void set_inertia();
  void find_rod();
};

/// By index. A removed body leaves a hole.
using Bodies = std::vector<std::optional<RigidBody>>;

/// Throws `Error` unless each coordinate is finite and within `max_coordinate`.
Point checked_vector(const Vec3& vector, const char* what);
/// Throws `Error` unless the value is from 0 to `most`. `what` is for a message about "its" value.
double checked_amount(double value, const std::string& what, double most = max_coordinate);
void check_allowed_overlap(const std::optional<double>& overlap);

}  // namespace graze::detail
