#include "dynamics/joint/joint_table.hpp"

#include <numbers>

#include "base/public_types.hpp"
#include "base/sort_pairs.hpp"
#include "graze/aabb_tree.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_joint(const std::string& fault) {
  throw Error(ErrorCode::invalid_argument, fault);
}

void check_number(double value, const std::string& what) {
  if (!(std::abs(value) <= max_coordinate)) refuse_joint("its " + what + " is not finite");
}

void check_strength(double value, const std::string& what) {
  if (value != infinity) checked_amount(value, what);
}

bool has_one_freedom(JointType type) { return type != JointType::fixed && type != JointType::ball; }

void check_limits(JointType type, const JointLimits& limits) {
  if (type == JointType::fixed) refuse_joint("it is fixed, so it can have no limits");
  if (limits.lower != -infinity) check_number(limits.lower, "lower limit");
  if (limits.upper != infinity) check_number(limits.upper, "upper limit");
  if (limits.lower > limits.upper) refuse_joint("its lower limit is above its upper limit");
  if (type == JointType::ball && !(limits.lower <= 0 && limits.upper > 0))
    refuse_joint("its limits are those of a cone, so they must be 0 and a positive angle");
  if (type == JointType::distance && limits.upper <= 0)
    refuse_joint("its upper limit is not a positive length");
}

void check_drive(const Drive& drive) {
  check_number(drive.position, "drive's position");
  check_number(drive.velocity, "drive's velocity");
  checked_amount(drive.stiffness, "drive's stiffness");
  checked_amount(drive.damping, "drive's damping");
  check_strength(drive.max_force, "drive's greatest force");
}

/// Some turn that takes the z axis to a unit direction.
Quaternion turn_towards(const Point& direction) {
  if (direction.z < 0) return turn_towards(-direction) * Quaternion{0, {1, 0, 0}};
  return Quaternion{1 + direction.z, cross({0, 0, 1}, direction)}.unit();
}

std::array<Transform, 2> frames_of(const RigidBody& a, const RigidBody& b,
                                   const JointOptions& options) {
  if (options.frames) {
    return {transform_of(Pose(options.frames->a), "its frame on a"),
            transform_of(Pose(options.frames->b), "its frame on b")};
  }
  const Point axis = checked_vector(options.axis, "its axis");
  if (norm1(axis) == 0) refuse_joint("its axis is zero");
  if (options.anchor_b.has_value() != (options.type == JointType::distance))
    refuse_joint("a second anchor is for a distance joint, which needs one");
  const auto on = [&](const RigidBody& body, const Vec3& anchor) -> Transform {
    const Quaternion back = body.frame.whole().turn.inverse();
    return {times(back.matrix(), checked_vector(anchor, "its anchor") - body.origin),
            (back * turn_towards(unit_or_x(axis))).unit()};
  };
  return {on(a, options.anchor), on(b, options.anchor_b.value_or(options.anchor))};
}

/// Those that can be reached. A cone's angle and a distance never go below 0.
JointLimits working_limits(const JointOptions& options) {
  JointLimits limits = options.limits.value_or(JointLimits{});
  if (options.type != JointType::ball && options.type != JointType::distance) return limits;
  if (limits.lower <= 0) limits.lower = -infinity;
  if (options.type == JointType::ball && limits.upper >= std::numbers::pi) limits.upper = infinity;
  return limits;
}

void take_options(Joint& joint, const JointOptions& options) {
  joint.options = options;
  joint.type = options.type;
  joint.is_plain = !options.drive && !options.follows && options.friction + options.damping == 0 &&
                   std::min(options.break_force, options.break_torque) == infinity;
  joint.leader = options.follows ? options.follows->joint.index() : no_index;
  joint.limits = working_limits(options);
}

}  // namespace

void blame_joint(const std::string& name, const Joint* joint, const Error& error) {
  const std::string who = !name.empty()      ? "joint \"" + name + "\""
                          : joint != nullptr ? "joint " + std::to_string(joint->id.index())
                                             : "the new joint";
  throw Error(error.code(), who + ": " + error.what());
}

JointAxes axes_of(const Joint& joint, const Bodies& bodies) {
  const RigidBody& a = body_of(joint, 0, bodies);
  const RigidBody& b = body_of(joint, 1, bodies);
  JointAxes axes{};
  axes.measure(joint, {a, a.frame}, {b, b.frame}, joint.position, 1);
  return axes;
}

const Joint& JointTable::at(JointHandle id) const {
  if (!contains(id)) refuse_joint("the joint was removed or broke, or is not of this world");
  return *slots[id.index_];
}

void JointTable::check(const JointOptions& options, const Joint* changed) const {
  if (options.type < JointType::fixed || options.type > JointType::distance)
    refuse_joint("its type is unknown");
  if (options.limits) check_limits(options.type, *options.limits);
  if ((options.drive || options.follows) && !has_one_freedom(options.type))
    refuse_joint("only a hinge, a slider or a distance joint can have a drive, or follow another");
  check_number(options.start, "start");
  if (options.drive) check_drive(*options.drive);
  if (checked_amount(options.friction, "friction") > 0 && options.type == JointType::fixed)
    refuse_joint("it is fixed, so it can have no friction");
  if (checked_amount(options.damping, "damping") > 0 && options.type == JointType::fixed)
    refuse_joint("it is fixed, so it can have no damping");
  check_strength(options.break_force, "breaking force");
  check_strength(options.break_torque, "breaking torque");
  if (!options.follows) return;
  check_number(options.follows->ratio, "ratio");
  check_number(options.follows->offset, "offset");
  if (!contains(options.follows->joint))
    refuse_joint("the joint that it follows is not in this world");
  const Joint* leader = &at(options.follows->joint);
  if (!has_one_freedom(leader->options.type))
    refuse_joint("the joint that it follows is no hinge, slider or distance joint");
  for (; leader != nullptr; leader = leader_of(*leader)) {
    if (leader == changed) refuse_joint("it would follow itself, through a cycle of joints");
  }
}

Joint& JointTable::add(const RigidBody& a, const RigidBody& b, const JointOptions& options) {
  Joint joint{{&a == &RigidBody::ground() ? Joint::world : a.id.index(), b.id.index()}};
  try {
    if (&a == &b) refuse_joint("it joins a body to itself");
    check(options, nullptr);
    const auto frames = frames_of(a, b, options);
    for (std::size_t side = 0; side < 2; ++side)
      joint.frames[side] = {frames[side].center, frames[side].turn.inverse().matrix()};
    take_options(joint, options);
    joint.options.frames = {pose_of(frames[0]), pose_of(frames[1])};
    JointAxes axes{};
    axes.measure(joint, {a, a.frame}, {b, b.frame}, options.start, 1);
    joint.position = joint.last_position = axes.position.value;
    if (options.type == JointType::distance && !options.limits && !options.drive &&
        !options.follows) {
      if (joint.position == 0) refuse_joint("it is a rod of no length: use a ball joint");
      joint.options.limits = joint.limits = {joint.position, joint.position};
    }
  } catch (const Error& error) {
    blame_joint(options.name, nullptr, error);
  }
  if (holes_.empty()) {
    holes_.push_back(static_cast<std::uint32_t>(slots.size()));
    slots.emplace_back();
  }
  joint.id.index_ = holes_.back();
  joint.id.stamp_ = new_handle_stamp();
  holes_.pop_back();
  joined_pairs_ = ties_ = std::nullopt;
  return slots[joint.id.index_].emplace(std::move(joint));
}

void JointTable::change(Joint& joint, const JointOptions& options) {
  try {
    check(options, &joint);
  } catch (const Error& error) {
    blame_joint(joint.options.name, &joint, error);
  }
  const std::uint32_t leader = joint.leader;
  take_options(joint, options);
  if (joint.leader != leader) ties_.reset();
}

std::span<const IndexPair> JointTable::joined_pairs() {
  if (joined_pairs_) return *joined_pairs_;
  std::vector<IndexPair> pairs;
  for (const auto& joint : slots) {
    if (!joint || joint->options.collide) continue;
    const auto [lower, higher] = std::minmax(joint->bodies[0], joint->bodies[1]);
    pairs.push_back({lower, higher});
  }
  sort_pairs(pairs);
  return joined_pairs_.emplace(std::move(pairs));
}

std::span<const IndexPair> JointTable::ties() {
  if (ties_) return *ties_;
  std::vector<IndexPair> found;
  for (const auto& joint : slots) {
    if (joint)
      for_each_body(*joint, [&](std::uint32_t body) {
        found.push_back({joint->id.index(), body});
      });
  }
  return ties_.emplace(std::move(found));
}

void JointTable::remove(JointHandle id) {
  holes_.push_back(id.index_);
  slots[id.index_].reset();
  joined_pairs_ = ties_ = std::nullopt;
  for (auto& other : slots) {
    if (!other || other->leader != id.index_) continue;
    JointOptions options = other->options;
    options.follows.reset();
    take_options(*other, options);
  }
}

}  // namespace graze::detail
