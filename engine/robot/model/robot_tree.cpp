#include "robot/model/robot_tree.hpp"

#include "base/direction.hpp"
#include "robot/model/faults.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail::robot {
namespace {

/// Runs `check`, and starts the message of any `Error` with the thing's name.
template <class Check>
void blaming(std::string_view kind, std::string_view name, const Check& check) {
  try {
    check();
  } catch (const Error& error) {
    reject(named(kind, name) + ": " + error.what(), error.code());
  }
}

template <class Item>
NamePlaces places_of(const std::vector<Item>& items, const std::string& kind) {
  NamePlaces places;
  for (const Item& item : items) {
    if (item.name.empty()) reject("a " + kind + " has no name");
    if (!places.emplace(item.name, places.size()).second)
      reject("there is more than one " + named(kind, item.name));
  }
  return places;
}

void check_link(RobotLink& link) {
  for (Compound::Part& part : link.shapes) {
    part.pose = pose_of(rigid_placement(part.pose, "the pose of a shape"));
    if (!local_bounds(part.shape)) reject("its shape has no bounds", ErrorCode::invalid_shape);
  }
  if (!link.inertial) return;
  if (link.inertial->mass < 0) reject("its mass is negative");
  if (!std::isfinite(link.inertial->mass) || !link.inertial->center.allFinite() ||
      !link.inertial->inertia.allFinite())
    reject("its mass, centre of mass or inertia is not finite");
}

bool has_one_motion(RobotJointType type) {
  return type >= RobotJointType::revolute && type <= RobotJointType::prismatic;
}

void check_joint(RobotJoint& joint) {
  if (joint.type < RobotJointType::fixed || joint.type > RobotJointType::floating)
    reject("its type is unknown");
  joint.origin = pose_of(rigid_placement(joint.origin, "its origin"));
  if (joint.type == RobotJointType::fixed) return;
  if (joint.type != RobotJointType::floating) {
    if (!joint.axis.allFinite()) reject("its axis is not finite");
    if (norm1(to_point(joint.axis)) == 0) reject("its axis is zero");
    joint.axis = to_vec3(unit_or_x(to_point(joint.axis)));
  }
  if (joint.type != RobotJointType::revolute && joint.type != RobotJointType::prismatic) {
    joint.lower = -infinity;
    joint.upper = infinity;
  }
  if (!(joint.lower <= joint.upper)) reject("its lower limit is above its upper one");
  if (joint.lower > max_coordinate || joint.upper < -max_coordinate)
    reject("its limits leave it no finite position");
  if (!(joint.max_effort >= 0 && joint.max_velocity >= 0))
    reject("its greatest effort or velocity is negative");
  checked_length(joint.damping, "its damping");
  checked_length(joint.friction, "its friction");
  if (joint.mimic && !has_one_motion(joint.type))
    reject("only a revolute, continuous or prismatic joint can mimic another");
}

}  // namespace

std::uint32_t place_of(const NamePlaces& places, std::string_view kind, std::string_view name) {
  const auto found = places.find(name);
  if (found == places.end()) reject("the robot has no " + named(kind, name));
  return found->second;
}

RobotTree::RobotTree(RobotDescription& description)
    : link_places(places_of(description.links, "link")),
      joint_places(places_of(description.joints, "joint")) {
  if (description.links.empty()) reject("the robot has no link");
  if (description.links.size() > max_links)
    reject("a robot has at most " + std::to_string(max_links) + " links",
           ErrorCode::limit_exceeded);
  for (RobotLink& link : description.links) blaming("link", link.name, [&] { check_link(link); });
  join_links(description);
  for (std::uint32_t i = 0; i < joints.size(); ++i) add_variables(description.joints[i], i);
  variable_places = places_of(variables, "variable");
  for (std::uint32_t i = 0; i < joints.size(); ++i)
    blaming("joint", description.joints[i].name, [&] { follow_leader(description, i); });
  check_semantics(description);
}

void RobotTree::join_links(RobotDescription& description) {
  const std::vector<RobotLink>& links = description.links;
  parent_joints.assign(links.size(), no_index);
  std::vector<std::vector<std::uint32_t>> child_joints(links.size());
  for (RobotJoint& joint : description.joints) {
    blaming("joint", joint.name, [&] {
      check_joint(joint);
      const std::uint32_t parent = place_of(link_places, "link", joint.parent);
      const std::uint32_t child = place_of(link_places, "link", joint.child);
      if (parent_joints[child] != no_index)
        reject(named("link", joint.child) + " already has a parent");
      parent_joints[child] = static_cast<std::uint32_t>(joints.size());
      child_joints[parent].push_back(parent_joints[child]);
      joints.push_back({parent, child, checked_placement(joint.origin, "its origin")});
    });
  }

  root = no_index;
  for (std::uint32_t link = 0; link < links.size(); ++link) {
    if (parent_joints[link] != no_index) continue;
    if (root != no_index) {
      reject("no joints lead from " + named("link", links[root].name) + " to " +
             named("link", links[link].name));
    }
    root = link;
  }
  heads.assign(links.size(), no_index);
  std::vector<std::uint32_t> waiting;
  if (root != no_index) {
    heads[root] = root;
    waiting.assign(child_joints[root].rbegin(), child_joints[root].rend());
  }
  while (!waiting.empty()) {
    const std::uint32_t index = joint_order.emplace_back(waiting.back());
    const TreeJoint& joint = joints[index];
    const bool is_fixed = description.joints[index].type == RobotJointType::fixed;
    heads[joint.child] = is_fixed ? heads[joint.parent] : joint.child;
    waiting.pop_back();
    waiting.insert(waiting.end(), child_joints[joint.child].rbegin(),
                   child_joints[joint.child].rend());
  }
  if (const auto lost = std::ranges::find(heads, no_index); lost != heads.end())
    reject(named("link", links[lost - heads.begin()].name) + " hangs on a loop of joints");
}

void RobotTree::add_variables(const RobotJoint& joint, std::uint32_t index) {
  std::vector<JointMotion>& motions = joints[index].motions;
  const auto add = [&](const char* suffix, const Point& axis, bool slides) {
    motions.push_back({axis, slides, static_cast<std::uint32_t>(variables.size())});
    variables.push_back({joint.name + suffix, index, !slides, joint.lower, joint.upper});
  };
  const Point axis = to_point(joint.axis);
  if (has_one_motion(joint.type)) {
    const bool slides = joint.type == RobotJointType::prismatic;
    if (joint.mimic) {
      motions.push_back({axis, slides});
    } else {
      add("", axis, slides);
    }
  } else if (joint.type == RobotJointType::planar) {
    add("/x", column_of(turned_to(axis), 0), true);
    add("/y", column_of(turned_to(axis), 1), true);
    add("/theta", axis, false);
  } else if (joint.type == RobotJointType::floating) {
    const std::array suffixes{"/x", "/y", "/z", "/roll", "/pitch", "/yaw"};
    for (int i = 0; i < 6; ++i) add(suffixes[i], identity_placement.rotation[i % 3], i < 3);
    // Turns about fixed axes are those about moving ones in the other order.
    std::swap(motions[3], motions[5]);
  }
}

void RobotTree::follow_leader(const RobotDescription& description, std::uint32_t index) {
  if (joints[index].motions.size() != 1) return;
  JointMotion& motion = joints[index].motions[0];
  const RobotJoint* joint = &description.joints[index];
  for (std::size_t steps = 0; joint->mimic && joint->type != RobotJointType::fixed; ++steps) {
    if (steps == joints.size()) reject("it mimics itself, through a cycle of joints");
    motion.offset += motion.ratio * joint->mimic->offset;
    motion.ratio *= joint->mimic->multiplier;
    joint = &description.joints[place_of(joint_places, "joint", joint->mimic->joint)];
  }
  if (!(std::abs(motion.ratio) + std::abs(motion.offset) <= max_coordinate))
    reject("its multiplier or offset is not finite");
  if (joint->type == RobotJointType::fixed) return;
  if (!has_one_motion(joint->type)) reject("it mimics a joint that has several variables");
  motion.variable = variable_places.at(joint->name);
}

void RobotTree::check_semantics(const RobotDescription& description) const {
  places_of(description.groups, "group");
  for (const RobotGroup& group : description.groups) {
    blaming("group", group.name, [&] {
      for (const std::string& joint : group.joints) place_of(joint_places, "joint", joint);
    });
  }
  for (const NamedPose& pose : description.poses) {
    blaming("pose", pose.name, [&] {
      for (const auto& [variable, position] : pose.positions) {
        place_of(variable_places, "variable", variable);
        if (!(std::abs(position) <= max_coordinate)) reject(variable + " is not finite");
      }
    });
  }
}

bool RobotTree::are_adjacent(std::size_t a, std::size_t b) const {
  const auto carries = [&](std::size_t parent, std::size_t child) {
    const std::uint32_t joint = parent_joints[heads[child]];
    return joint != no_index && heads[joints[joint].parent] == heads[parent];
  };
  return heads[a] == heads[b] || carries(a, b) || carries(b, a);
}

}  // namespace graze::detail::robot
