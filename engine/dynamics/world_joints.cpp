// The members of `World` that concern joints.

#include "base/public_types.hpp"
#include "dynamics/simulation.hpp"

namespace graze {
namespace detail {
namespace {

template <class Edit>
void edit_joint(Simulation& simulation, JointHandle id, const Edit& edit) {
  Joint& joint = simulation.joints.at(id);
  JointOptions options = joint.options;
  try {
    edit(options);
  } catch (const Error& error) {
    blame_joint(options.name, &joint, error);
  }
  simulation.joints.change(joint, options);
  simulation.wake(joint);
}

}  // namespace
}  // namespace detail

JointHandle World::add_joint(const std::optional<Handle>& a, Handle b,
                             const JointOptions& options) {
  if ((a && !contains(*a)) || !contains(b)) {
    detail::blame_joint(options.name, nullptr,
                        Error(ErrorCode::invalid_argument,
                              "one of its bodies was removed, or is not of this world"));
  }
  const detail::Joint& joint = simulation_->joints.add(
      a ? simulation_->body(*a) : detail::RigidBody::ground(), simulation_->body(b), options);
  simulation_->relink(joint);
  return joint.id;
}

void World::remove(JointHandle joint) { simulation_->remove(simulation_->joints.at(joint)); }
bool World::contains(JointHandle joint) const { return simulation_->joints.contains(joint); }

std::vector<JointHandle> World::joints() const {
  std::vector<JointHandle> ids;
  for (const auto& joint : simulation_->joints.slots) {
    if (joint) ids.push_back(joint->id);
  }
  return ids;
}

JointOptions World::options(JointHandle joint) const {
  const detail::Joint& found = simulation_->joints.at(joint);
  JointOptions now = found.options;
  if (now.type == JointType::hinge) now.start = found.position;
  return now;
}

std::pair<std::optional<World::Handle>, World::Handle> World::bodies(JointHandle joint) const {
  const auto [a, b] = simulation_->joints.at(joint).bodies;
  const Handle second = simulation_->bodies[b]->id;
  if (a == detail::Joint::world) return {std::nullopt, second};
  return {simulation_->bodies[a]->id, second};
}

JointState World::state(JointHandle joint) const {
  using detail::to_vec3;
  const detail::Joint& found = simulation_->joints.at(joint);
  const detail::RigidBody& a = detail::body_of(found, 0, simulation_->bodies);
  const detail::RigidBody& b = detail::body_of(found, 1, simulation_->bodies);
  const detail::JointAxes axes = detail::axes_of(found, simulation_->bodies);
  return {axes.position.value,
          axes.position.axis.rate(a.velocity, b.velocity),
          to_vec3(found.force),
          to_vec3(found.torque),
          to_vec3(a.frame.center + axes.arm_a),
          to_vec3(b.frame.center + axes.arm_b),
          to_vec3(axes.direction)};
}

void World::set_drive(JointHandle joint, const std::optional<Drive>& drive) {
  detail::edit_joint(*simulation_, joint, [&](JointOptions& options) { options.drive = drive; });
}

void World::set_target(JointHandle joint, double position, double velocity) {
  // A controller that repeats its target lets the bodies sleep.
  const std::optional<Drive>& drive = simulation_->joints.at(joint).options.drive;
  if (drive && drive->position == position && drive->velocity == velocity) return;
  detail::edit_joint(*simulation_, joint, [&](JointOptions& options) {
    if (!options.drive) throw Error(ErrorCode::invalid_argument, "it has no drive");
    options.drive->position = position;
    options.drive->velocity = velocity;
  });
}

void World::set_limits(JointHandle joint, const std::optional<JointLimits>& limits) {
  detail::edit_joint(*simulation_, joint, [&](JointOptions& options) { options.limits = limits; });
}

void World::set_follows(JointHandle joint, const std::optional<Follows>& follows) {
  detail::edit_joint(*simulation_, joint,
                     [&](JointOptions& options) { options.follows = follows; });
}

void World::apply_force(JointHandle joint, double force) {
  detail::Joint& pushed = simulation_->joints.at(joint);
  const JointType type = pushed.options.type;
  const char* fault = nullptr;
  if (!(std::abs(pushed.applied_force + force) <= max_coordinate))
    fault = "the force is not finite";
  if (type == JointType::fixed || type == JointType::ball)
    fault = "only a hinge, a slider or a distance joint can take a force";
  if (fault != nullptr)
    detail::blame_joint(pushed.options.name, &pushed, Error(ErrorCode::invalid_argument, fault));
  pushed.applied_force += force;
  if (force != 0) simulation_->wake(pushed);
}

const std::vector<JointBreak>& World::broken_joints() const { return simulation_->breaks; }

}  // namespace graze
