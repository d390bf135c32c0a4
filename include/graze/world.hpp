#pragma once

// Rigid bodies of any shape, under gravity, forces, joints and contact. docs/dynamics.md is the
// guide.

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "graze/joint.hpp"
#include "graze/mass.hpp"
#include "graze/pose.hpp"
#include "graze/probe.hpp"
#include "graze/scene.hpp"
#include "graze/shape.hpp"

namespace graze {

namespace detail {
class Simulation;
}

/// What moves a body.
enum class BodyType {
  dynamic,    ///< Moved by forces and contacts.
  kinematic,  ///< Keeps the velocity that you give it, and pushes dynamic bodies.
  fixed,      ///< It has no velocity. In JSON and in a `Scene` this is "static".
};

/// A new body. Velocities, here and below, are in the world frame, and of the centre of mass.
struct BodyOptions {
  std::string name{};                        ///< For error messages.
  BodyType type = BodyType::dynamic;         ///< What moves it.
  StoredPose pose = StoredPose::Identity();  ///< Of the shape's frame.
  Vec3 velocity = Vec3::Zero();              ///< At the start.
  Vec3 angular_velocity = Vec3::Zero();      ///< At the start, in radians over time.

  /// Those of the next three that are left out come from the shape and this density.
  double density = 1000;
  std::optional<double> mass{};              ///< It takes the place of the density.
  std::optional<Vec3> center_of_mass{};      ///< In the shape's frame.
  std::optional<Eigen::Matrix3d> inertia{};  ///< In that frame, about the centre of mass.

  double friction = 0.5;       ///< A pair takes the geometric mean of its two.
  double restitution = 0;      ///< From 0 to 1. A pair takes the larger of its two.
  double linear_damping = 0;   ///< The velocity decays at this rate, in 1 / time.
  double angular_damping = 0;  ///< The angular velocity decays at this rate, in 1 / time.

  /// A set of bits. Two bodies collide only if the group of each has a bit in the other's mask.
  std::uint32_t group = 1;
  std::uint32_t mask = all_groups;  ///< The groups that this body can meet.
  std::uint64_t id = 0;             ///< Yours to choose, as in a `Scene`.

  Vec3 force = Vec3::Zero();   ///< Constant, in the world frame, at the centre of mass.
  Vec3 torque = Vec3::Zero();  ///< Constant, in the world frame.

  double rolling_friction = 0;   ///< See `ContactMaterial`. A pair takes the larger of its two.
  double spinning_friction = 0;  ///< See `ContactMaterial`. A pair takes the larger of its two.
  /// Makes the body a soft pad, as `ContactMaterial` says. Two pads act in series.
  std::optional<double> contact_stiffness{};
  double contact_damping = 0;  ///< Of a soft pad.
  /// How fast the surface runs while the body stays, as a belt's does. In the shape's frame.
  Vec3 surface_velocity = Vec3::Zero();
  /// A sensor pushes nothing. It only has events, when a body begins or ceases to overlap it.
  bool is_sensor = false;
  /// It takes the place of `WorldOptions::allowed_overlap` for this body.
  std::optional<double> allowed_overlap{};
};

/// How two bodies act on each other where they touch.
struct ContactMaterial {
  double friction = 0.5;         ///< Coulomb's coefficient.
  double restitution = 0;        ///< From 0 to 1.
  double rolling_friction = 0;   ///< The greatest torque against rolling is this times the load.
  double spinning_friction = 0;  ///< Times the load, the greatest torque about the normal.
  /// The whole force for each unit of overlap, however many points touch. Without one it is rigid.
  std::optional<double> stiffness{};
  double damping = 0;  ///< With a stiffness: the force for each unit of the speed of sinking.
};

/// What holds for all bodies.
struct WorldOptions {
  Vec3 gravity{0, 0, -9.81};  ///< An acceleration. The default suits metres and seconds.
  /// Bodies that have come to rest together stop costing time, until something disturbs them.
  bool sleeping = true;
  /// The fewest parts that a step is cut into, from 1 to 4096. Fast bodies get more by themselves.
  int substeps = 1;
  /// The length by which bodies may overlap. More is quicker. By default each body has its own,
  /// which follows from its size.
  std::optional<double> allowed_overlap{};
};

struct BodyContact;
struct BodyHit;
struct ContactEvent;

/// A simulation of rigid bodies. A value that is not finite or not possible throws an `Error` that
/// names the body, and then nothing has changed.
///
/// A copy is a saved state: it has the same future, bit for bit, on any number of threads. It
/// shares only the shapes with its original. Const members may run on many threads at once.
class World {
 public:
  /// Names a body until it is removed, in its world and in later copies of that world. Any other
  /// use, like that of a default handle, throws `Error`.
  class Handle {
   public:
    /// For arrays of your own: below the most bodies ever held at once, and reused after a removal.
    std::uint32_t index() const { return handle_.index(); }

    /// Handles can be the keys of a map.
    // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
    friend auto operator<=>(const Handle&, const Handle&) = default;

   private:
    friend class detail::Simulation;
    Scene::Handle handle_;
  };

  /// An empty world, at time 0.
  explicit World(const WorldOptions& options = {});
  World(const World& other);
  World& operator=(const World& other);
  ~World();

  /// Advances by `duration`, on TBB's threads, and then clears the applied forces and torques.
  /// What a `SupportShape` throws passes through, and the world is then as it was.
  void step(double duration);
  /// The sum of the steps' durations.
  double time() const;

  /// As last set.
  const WorldOptions& options() const;
  /// Wakes every body.
  void set_options(const WorldOptions& options);

  /// Adds a body, which shares the shape's data.
  Handle add(const Shape& shape, const BodyOptions& options = {});
  /// Adds a body with no shape, which touches nothing. If it is dynamic it needs a mass and an
  /// inertia.
  Handle add(const BodyOptions& options);
  /// Removes a body and its joints, and wakes those that leaned on it.
  void remove(Handle body);
  /// Whether the handle names a body of this world. It does not throw.
  bool contains(Handle body) const;
  /// The number of bodies.
  std::size_t size() const;
  /// In the order of their indices.
  std::vector<Handle> bodies() const;

  bool has_shape(Handle body) const;    ///< Whether it was given one.
  Shape shape(Handle body) const;       ///< As it was given. Without one, a sphere of radius 0.
  std::string name(Handle body) const;  ///< As in its `BodyOptions`.
  std::uint64_t id(Handle body) const;  ///< As in its `BodyOptions`.
  BodyType type(Handle body) const;     ///< As it is now.
  /// What would add the body again as it is now, at its present pose and velocity.
  BodyOptions options(Handle body) const;
  /// A body that is not dynamic has a centre, but its mass and inertia are zero.
  MassProperties mass_properties(Handle body) const;
  /// Of the shape's frame, which need not lie at the centre of mass.
  StoredPose pose(Handle body) const;
  /// Of the centre of mass, in the world frame.
  Vec3 velocity(Handle body) const;
  /// In the world frame, in radians over time.
  Vec3 angular_velocity(Handle body) const;
  /// Whether the body has come to rest, and is no longer stepped.
  bool is_asleep(Handle body) const;

  // Each of these wakes the body.

  /// A body that becomes fixed loses its velocity.
  void set_type(Handle body, BodyType type);
  /// Keeps the pose. What `BodyOptions` left out of the mass now comes from this shape.
  void set_shape(Handle body, const Shape& shape);
  /// Changes `BodyOptions::friction`.
  void set_friction(Handle body, double friction);
  /// Changes all at once. To change a few things, start from `options(body)`.
  void set_options(Handle body, const BodyOptions& options);
  /// Puts any body somewhere else at once. What it then overlaps is eased apart.
  void set_pose(Handle body, const Pose& pose);
  /// Sets the velocity of the centre of mass. Not for a fixed body.
  void set_velocity(Handle body, const Vec3& velocity);
  /// Sets the spin, in the world frame. Not for a fixed body.
  void set_angular_velocity(Handle body, const Vec3& angular_velocity);
  /// For a dynamic body, as are the next three. Forces add up, and act throughout the next step.
  /// The point is in the world frame; without one it is the centre of mass.
  void apply_force(Handle body, const Vec3& force, const std::optional<Vec3>& point = {});
  /// In the world frame. Torques add up, and act throughout the next step.
  void apply_torque(Handle body, const Vec3& torque);
  /// Changes the momentum at once. The point is as for `apply_force`.
  void apply_impulse(Handle body, const Vec3& impulse, const std::optional<Vec3>& point = {});
  /// Changes the angular momentum at once.
  void apply_angular_impulse(Handle body, const Vec3& impulse);
  /// Wakes the body's island, and changes nothing else.
  void wake(Handle body);

  /// Lets two bodies pass through each other, or with `false` makes them collide again.
  void ignore_pair(Handle a, Handle b, bool is_ignored = true);
  /// Gives two bodies a material of their own, or with `std::nullopt` takes it away.
  void set_material(Handle a, Handle b, const std::optional<ContactMaterial>& material);

  // Joints. An `Error` names the joint. Each edit wakes the joint's bodies.

  /// Joins `b` to `a`, or without one to the world.
  JointHandle add_joint(const std::optional<Handle>& a, Handle b, const JointOptions& options);
  /// Joints that followed it no longer do.
  void remove(JointHandle joint);
  /// Whether the handle names a joint of this world. It does not throw.
  bool contains(JointHandle joint) const;
  /// In the order of their indices.
  std::vector<JointHandle> joints() const;
  /// As they are now, with the joint's place in `frames`.
  JointOptions options(JointHandle joint) const;
  /// Its `a`, unless that is the world, and its `b`.
  std::pair<std::optional<Handle>, Handle> bodies(JointHandle joint) const;
  /// Its position, velocity and reaction.
  JointState state(JointHandle joint) const;
  /// Replaces the drive, or with `std::nullopt` takes it away.
  void set_drive(JointHandle joint, const std::optional<Drive>& drive);
  /// Gives the joint's drive new targets, and keeps its other values.
  void set_target(JointHandle joint, double position, double velocity = 0);
  /// Replaces the limits. A joint that is beyond them is eased back.
  void set_limits(JointHandle joint, const std::optional<JointLimits>& limits);
  /// Replaces what the joint follows. A cycle is an `Error`.
  void set_follows(JointHandle joint, const std::optional<Follows>& follows);
  /// A force along the joint's position, or a torque for a hinge, throughout the next step. They
  /// add up.
  void apply_force(JointHandle joint, double force);
  /// The joints that broke in the last step.
  const std::vector<JointBreak>& broken_joints() const;

  /// The contacts that began or ended in the last step.
  const std::vector<ContactEvent>& events() const;
  /// The points of the pairs that touch, as the last step left them, unless one was moved since.
  std::vector<BodyContact> contacts() const;
  /// The first hit among the bodies whose group has a bit in `mask`.
  std::optional<BodyHit> cast_ray(const Ray& ray, std::uint32_t mask = all_groups) const;
  /// A length would be read as a mask: it belongs in the `Ray`.
  template <std::floating_point Length>
  std::optional<BodyHit> cast_ray(const Ray&, Length) const = delete;
  /// The bodies that have a shape, where they are now, for any query of a `Scene`. They have their
  /// `id`, `group` and `mask`. The reference lasts until the world is assigned to or stepped.
  const Scene& scene() const;
  /// The body that a result of `scene()` names.
  Handle body_of(const Scene::Member& member) const;

 private:
  std::unique_ptr<detail::Simulation> simulation_;
};

/// Takes `steps` steps of `duration` in each of the worlds, side by side on TBB's threads. Each
/// ends with the same bits as if it were stepped alone. Worlds may share their shapes, but none may
/// be null or listed twice. If some throw, the others finish, and the first one's exception passes.
void step_all(std::span<World* const> worlds, double duration, int steps = 1);

/// A point at which two bodies touch, or nearly do.
struct BodyContact {
  World::Handle a, b;           ///< At least one is dynamic.
  Vec3 point = Vec3::Zero();    ///< In the world frame.
  Vec3 normal = Vec3::UnitZ();  ///< From `a` towards `b`.
  double depth = 0;             ///< Negative for a gap.
  Vec3 force = Vec3::Zero();    ///< On `b`, friction included, as the step ended.
};

/// A pair of bodies that began or ceased to touch.
struct ContactEvent {
  /// What happened.
  enum class Type {
    begin,  ///< The bodies came to touch.
    end,    ///< They ceased to.
  };

  Type type = Type::begin;      ///< Which of the two.
  World::Handle a, b;           ///< A contact also ends when one of them is removed.
  Vec3 point = Vec3::Zero();    ///< Where they last pressed hardest.
  Vec3 normal = Vec3::UnitZ();  ///< From `a` towards `b`.
  /// On `b`, friction included: over the step in which a contact begins, and over all of one that
  /// ends.
  Vec3 impulse = Vec3::Zero();
};

/// The first body along a ray.
struct BodyHit {
  World::Handle body;  ///< Of any type, awake or asleep.
  RayHit hit;          ///< In the world frame.
};

}  // namespace graze

/// Handles can be the keys of an unordered map.
template <>
struct std::hash<graze::World::Handle> {
  /// Bodies that are held at the same time never share one.
  std::size_t operator()(graze::World::Handle body) const noexcept { return body.index(); }
};
