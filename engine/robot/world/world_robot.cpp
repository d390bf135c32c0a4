#include "graze/robot_world.hpp"
#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"
#include "robot/world/mechanism.hpp"

namespace graze {

WorldRobot add_robot(World& world, const Robot& robot, const RobotWorldOptions& options) {
  const detail::robot::Mechanism mechanism(robot, options);
  std::vector<World::Handle> bodies;
  std::vector<JointHandle> joints;
  try {
    for (const auto& [shape, body] : mechanism.bodies)
      bodies.push_back(shape ? world.add(*shape, body) : world.add(body));
    for (const auto& joint : mechanism.joints)
      joints.push_back(world.add_joint(bodies[joint.a], bodies[joint.b], joint.options));
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const auto& joint = mechanism.joints[i];
      if (joint.leader)
        world.set_follows(joints[i], Follows{joints[*joint.leader], joint.ratio, joint.lead});
    }
    for (const auto& [a, b] : mechanism.ignored) world.ignore_pair(bodies[a], bodies[b]);
  } catch (...) {
    for (const World::Handle body : bodies) world.remove(body);
    throw;
  }

  WorldRobot added(robot);
  for (const auto& [body, pose] : mechanism.links) added.links_.push_back({bodies[body], pose});
  for (const std::optional<std::size_t>& joint : mechanism.variable_joints) {
    added.variables_.push_back(joint ? WorldRobot::Variable{joints[*joint],

                                                            mechanism.joints[*joint].is_driven}
                                     : WorldRobot::Variable{});
  }
  return added;
}

World::Handle WorldRobot::body(const std::string& link) const {
  return links_[robot_.link_index(link)].body;
}

JointHandle WorldRobot::joint(const std::string& variable) const {
  const std::optional<JointHandle>& joint = variables_[robot_.variable_index(variable)].joint;
  if (!joint) detail::robot::reject("a world has no joint for the floating " + variable);
  return *joint;
}

StoredPose WorldRobot::link_pose(const World& world, const std::string& link) const {
  const Link& found = links_[robot_.link_index(link)];
  return world.pose(found.body) * found.pose;
}

Configuration WorldRobot::configuration(const World& world) const {
  Configuration values;
  while (values.size() < variables_.size()) {
    if (const Variable& variable = variables_[values.size()]; variable.joint) {
      values.push_back(world.state(*variable.joint).position);
      continue;
    }
    const RobotJoint& floating = robot_.joints()[robot_.variables()[values.size()].joint];
    const Pose free = Pose(link_pose(world, floating.parent) * floating.origin).inverse() *
                      Pose(link_pose(world, floating.child));
    const detail::Placement placement = detail::checked_placement(free, "a link's pose");
    const auto [x, y, z] = placement.translation;
    const auto [roll, pitch, yaw] = detail::robot::roll_pitch_yaw(placement.rotation);
    values.insert(values.end(), {x, y, z, roll, pitch, yaw});
  }
  return values;
}

void WorldRobot::set_targets(World& world, ConfigurationRef positions,
                             ConfigurationRef velocities) const {
  detail::robot::check_configuration(positions, robot_.variables());
  if (!velocities.empty()) detail::robot::check_configuration(velocities, robot_.variables());
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    if (!variables_[i].is_driven) continue;
    world.set_target(*variables_[i].joint, positions[i], velocities.empty() ? 0 : velocities[i]);
  }
}

}  // namespace graze
