#pragma once

// Rigid bodies of any shape, under gravity, forces and contact. docs/dynamics.md has the method.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graze/mass.hpp"
#include "graze/pose.hpp"
#include "graze/probe.hpp"
#include "graze/scene.hpp"
#include "graze/shape.hpp"

namespace graze {

namespace detail {
class Simulation;
}

enum class BodyType {
  dynamic,    ///< Moved by forces and contacts.
  kinematic,  ///< Keeps the velocity that you give it, and pushes dynamic bodies.
  fixed,      ///< Static: it has no velocity.
};

/// Velocities, here and below, are in the world frame, and of the centre of mass.
struct BodyOptions {
  std::string name{};  ///< For error messages.
  BodyType type = BodyType::dynamic;
  StoredPose pose = StoredPose::Identity();
  Vec3 velocity = Vec3::Zero();
  Vec3 angular_velocity = Vec3::Zero();

  /// What is not given comes from `mass_properties`. A mass takes the place of the density.
  double density = 1000;
  std::optional<double> mass{};
  std::optional<Vec3> center_of_mass{};      ///< In the shape's frame.
  std::optional<Eigen::Matrix3d> inertia{};  ///< In that frame, about the centre of mass.

  double friction = 0.5;       ///< A pair takes the geometric mean of its two.
  double restitution = 0;      ///< From 0 to 1. A pair takes the larger of its two.
  double linear_damping = 0;   ///< The velocity decays at this rate, in 1 / time.
  double angular_damping = 0;  ///< The same, for the angular velocity.

  /// Two bodies collide only if the group of each has a bit in the other's mask.
  std::uint32_t group = 1;
  std::uint32_t mask = all_groups;
  std::uint64_t user_id = 0;  ///< Yours to choose.
};

struct WorldOptions {
  Vec3 gravity{0, 0, -9.81};
  /// Bodies that have come to rest together stop costing time, until something disturbs them.
  bool sleeping = true;
  /// The fewest parts that a step is cut into while anything moves. Small and fast bodies get more.
  int substeps = 4;
};

/// Names a body until it is removed, in its world and in later copies of that world. Any other use,
/// like that of a default id, throws `Error`.
class BodyId {
 public:
  /// For arrays of your own: below the most bodies ever held at once, and reused after a removal.
  std::uint32_t index() const { return handle_.index(); }

  // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
  friend auto operator<=>(const BodyId&, const BodyId&) = default;

 private:
  friend class detail::Simulation;
  Scene::Handle handle_;
};

/// A point at which two bodies touch, or nearly do.
struct BodyContact {
  BodyId a, b;
  Vec3 point = Vec3::Zero();
  Vec3 normal = Vec3::UnitZ();  ///< From `a` towards `b`.
  double depth = 0;             ///< Negative for a gap.
  Vec3 force = Vec3::Zero();    ///< On `b`, friction included, as the step ended.
};

struct ContactEvent {
  enum class Type { begin, end };

  Type type = Type::begin;
  BodyId a, b;                  ///< A contact also ends when one of them is removed.
  Vec3 point = Vec3::Zero();    ///< Where they last pressed hardest.
  Vec3 normal = Vec3::UnitZ();  ///< From `a` towards `b`.
  /// On `b`, friction included: over the step in which a contact begins, and over all of one that
  /// ends.
  Vec3 impulse = Vec3::Zero();
};

struct BodyHit {
  BodyId body;
  RayHit hit;
};

/// A value that is not finite or not possible throws an `Error` that names the body, and then
/// nothing has changed.
///
/// A copy is a saved state: it has the same future, bit for bit, on any number of threads. It
/// shares only the shapes with its original. Const members may run on many threads at once.
class World {
 public:
  explicit World(const WorldOptions& options = {});
  World(const World& other);
  World& operator=(const World& other);
  ~World();

  /// Advances by `duration`, on TBB's threads, and then clears all forces and torques.
  void step(double duration);
  double time() const;

  const WorldOptions& options() const;
  /// Wakes every body.
  void set_options(const WorldOptions& options);

  BodyId add(const Shape& shape, const BodyOptions& options = {});
  void remove(BodyId body);
  bool contains(BodyId body) const;
  std::size_t size() const;
  /// In the order of their indices.
  std::vector<BodyId> bodies() const;

  Shape shape(BodyId body) const;
  std::string name(BodyId body) const;
  std::uint64_t user_id(BodyId body) const;
  BodyType type(BodyId body) const;
  /// A body that is not dynamic has a centre, but its mass and inertia are zero.
  MassProperties mass_properties(BodyId body) const;
  /// Of the shape's frame, which need not lie at the centre of mass.
  StoredPose pose(BodyId body) const;
  Vec3 velocity(BodyId body) const;
  Vec3 angular_velocity(BodyId body) const;
  bool is_asleep(BodyId body) const;

  // Each of these wakes the body.

  /// Puts any body somewhere else at once. What it then overlaps is eased apart.
  void set_pose(BodyId body, const Pose& pose);
  /// Not for a fixed body.
  void set_velocity(BodyId body, const Vec3& velocity);
  void set_angular_velocity(BodyId body, const Vec3& angular_velocity);
  /// These are for dynamic bodies. Forces and torques add up, and act throughout the next step. The
  /// point is in the world frame; without one it is the centre of mass.
  void apply_force(BodyId body, const Vec3& force, const std::optional<Vec3>& point = {});
  void apply_torque(BodyId body, const Vec3& torque);
  void apply_impulse(BodyId body, const Vec3& impulse, const std::optional<Vec3>& point = {});
  void apply_angular_impulse(BodyId body, const Vec3& impulse);
  void wake(BodyId body);

  /// Lets two bodies pass through each other, or with `false` makes them collide again.
  void ignore_pair(BodyId a, BodyId b, bool is_ignored = true);

  /// The contacts that began or ended in the last step.
  const std::vector<ContactEvent>& events() const;
  /// The points of the pairs that touch, as the last step left them, unless one was moved since.
  std::vector<BodyContact> contacts() const;
  /// The first hit among the bodies whose group has a bit in `mask`.
  std::optional<BodyHit> cast_ray(const Ray& ray, std::uint32_t mask = all_groups) const;

 private:
  std::unique_ptr<detail::Simulation> simulation_;
};

}  // namespace graze
