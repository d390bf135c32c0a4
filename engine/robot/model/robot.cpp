#include "graze/robot.hpp"

#include <algorithm>
#include <numeric>

#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"
#include "shape/shape_view.hpp"

namespace graze {
namespace detail {
namespace robot {
namespace {

/// Each ball is swept about its joint's axis on the way to the base.
double reach_of(const RobotDescription& description, const Chain& chain) {
  double reach = 0;
  for (std::size_t link = 0; link < chain.links.size(); ++link) {
    const Mount& mount = chain.links[link];
    if (mount.frame == base_frame && chain.frame_count() > base_frame + 1) continue;
    const auto include = [&](Point center, double radius) {
      center = mount.placement.to_world(center);
      for (std::uint32_t frame = mount.frame; frame > base_frame;) {
        const Freedom& freedom = chain.freedoms[frame];
        if (!freedom.slides) {
          radius += length({center.x, center.y, 0});
          center = {0, 0, center.z};
        }
        frame = freedom.parent;
        if (frame > base_frame) center = freedom.origin.to_world(center);
      }
      reach = std::max(reach, length(center) + radius);
    };
    for (const Compound::Part& part : description.links[link].shapes) {
      const Bounds bounds = *local_bounds(part.shape);
      include(checked_placement(part.pose, "a pose").to_world(bounds.center()),
              length(bounds.size()) / 2);
    }
    if (description.links[link].shapes.empty()) include({}, 0);
  }
  return reach;
}

void check_link_place(std::size_t link, std::size_t count) {
  if (link >= count) {
    reject("link " + std::to_string(link) + " is out of range for a robot of " +
           std::to_string(count));
  }
}

}  // namespace

void reject_configuration(std::span<const double> values,
                          std::span<const RobotVariable> variables) {
  if (values.size() != variables.size()) {
    reject("a configuration needs " + std::to_string(variables.size()) +
           " numbers, one for each variable, but has " + std::to_string(values.size()));
  }
  std::size_t i = 0;
  while (std::abs(values[i]) <= max_coordinate) ++i;
  reject("the position of " + named("variable", variables[i].name) +
         (std::isfinite(values[i]) ? " is beyond 1e+60" : " is not finite"));
}

}  // namespace robot

RobotData::RobotData(RobotDescription given) : description(std::move(given)), tree(description) {
  std::vector<std::size_t> all(tree.variables.size());
  std::iota(all.begin(), all.end(), 0);
  chain = robot::Chain(tree, all, {}, identity_placement);
  reach = robot::reach_of(description, chain);
  if (!description.disabled_pairs) return;
  const std::size_t count = description.links.size();
  disabled.resize(count * count);
  for (const DisabledPair& pair : *description.disabled_pairs) {
    const std::size_t a = robot::place_of(tree.link_places, "link", pair.a);
    const std::size_t b = robot::place_of(tree.link_places, "link", pair.b);
    disabled[a * count + b] = disabled[b * count + a] = true;
  }
}

std::span<const robot::WrappedShape> RobotData::shapes_of(std::size_t link) const {
  return shapes_.get([&] {
    robot::EnvelopeCache known;
    std::vector<std::vector<robot::WrappedShape>> all;
    for (const RobotLink& each : description.links) {
      std::vector<robot::WrappedShape>& shapes = all.emplace_back();
      for (const Compound::Part& part : each.shapes)
        robot::wrap(part.shape, checked_placement(part.pose, "a pose"), known, shapes);
    }
    return all;
  })[link];
}

}  // namespace detail

using detail::robot::check_configuration;
using detail::robot::named;
using detail::robot::place_of;
using detail::robot::reject;

Robot::Robot(RobotDescription description)
    : data_(std::make_shared<detail::RobotData>(std::move(description))) {}

const RobotDescription& Robot::description() const { return data_->description; }
const std::string& Robot::name() const { return description().name; }
const std::vector<RobotLink>& Robot::links() const { return description().links; }
const std::vector<RobotJoint>& Robot::joints() const { return description().joints; }
const std::vector<RobotVariable>& Robot::variables() const { return data_->tree.variables; }
std::size_t Robot::root() const { return data_->tree.root; }
double Robot::reach() const { return data_->reach; }

std::size_t Robot::link_index(std::string_view name) const {
  return place_of(data_->tree.link_places, "link", name);
}

std::size_t Robot::variable_index(std::string_view name) const {
  const detail::robot::RobotTree& tree = data_->tree;
  const auto joint = tree.joint_places.find(name);
  if (joint != tree.joint_places.end() && !tree.variable_places.contains(name)) {
    const RobotJoint& found = joints()[joint->second];
    reject(named("joint", name) +
           (found.type == RobotJointType::fixed ? " is fixed, and has no variable"
            : found.mimic
                ? " mimics " + named("joint", found.mimic->joint) + ", and has no variable"
                : " has several variables, such as " + found.name + "/x"));
  }
  return place_of(tree.variable_places, "joint", name);
}

std::vector<std::size_t> Robot::group_variables(std::string_view group) const {
  const std::vector<RobotGroup>& groups = description().groups;
  const auto found = std::ranges::find(groups, group, &RobotGroup::name);
  if (found == groups.end()) reject("the robot has no " + named("group", group));
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < variables().size(); ++i) {
    if (std::ranges::count(found->joints, joints()[variables()[i].joint].name) > 0)
      places.push_back(i);
  }
  return places;
}

bool Robot::is_pair(std::size_t a, std::size_t b) const {
  detail::robot::check_link_place(std::max(a, b), links().size());
  return !links()[a].shapes.empty() && !links()[b].shapes.empty() &&
         data_->tree.heads[a] != data_->tree.heads[b] && !data_->is_disabled(a, b);
}

Configuration Robot::configuration(const JointPositions& positions) const {
  Configuration values;
  for (const RobotVariable& variable : variables())
    values.push_back(std::clamp(0.0, variable.lower, variable.upper));
  for (const auto& [variable, position] : positions) values[variable_index(variable)] = position;
  check_configuration(values, variables());
  return values;
}

Configuration Robot::named_pose(std::string_view name, std::string_view group) const {
  std::optional<JointPositions> positions;
  for (const NamedPose& pose : description().poses) {
    if (pose.name != name || !(group.empty() || pose.group == group)) continue;
    if (!positions) positions.emplace();
    positions->insert(pose.positions.begin(), pose.positions.end());
  }
  if (!positions) {
    reject("the robot has no " + named("pose", name) +
           (group.empty() ? "" : " of " + named("group", group)));
  }
  return configuration(*positions);
}

bool Robot::is_within_limits(ConfigurationRef configuration) const {
  check_configuration(configuration, variables());
  return std::ranges::equal(configuration, variables(), [](double value, const auto& variable) {
    return variable.lower <= value && value <= variable.upper;
  });
}

std::vector<StoredPose> Robot::link_poses(ConfigurationRef configuration, const Pose& base) const {
  using namespace detail::robot;
  check_configuration(configuration, variables());
  const detail::Placement root = rigid_placement(base, "the base's pose");
  const std::vector<detail::Placement> frames = data_->chain.frames_at(configuration);
  std::vector<StoredPose> poses;
  poses.reserve(links().size());
  for (const Mount& mount : data_->chain.links)
    poses.push_back(pose_of(chained(root, chained(frames[mount.frame], mount.placement))));
  return poses;
}

LinkJacobian Robot::jacobian(ConfigurationRef configuration, std::size_t link, const Vec3& point,
                             const Pose& base) const {
  using namespace detail::robot;
  check_configuration(configuration, variables());
  check_link_place(link, links().size());
  if (!point.allFinite()) reject("the point is not finite");
  const detail::Placement root = rigid_placement(base, "the base's pose");
  const std::vector<detail::Placement> frames = data_->chain.frames_at(configuration);
  const Mount& mount = data_->chain.links[link];
  LinkJacobian columns = LinkJacobian::Zero(6, std::ssize(variables()));
  data_->chain.for_each_velocity(
      frames.data(), mount.frame,
      frames[mount.frame].to_world(mount.placement.to_world(detail::to_point(point))),
      [&](std::uint32_t variable, const detail::Point& linear, const detail::Point& angular) {
        for (int i = 0; i < 3; ++i) {
          columns(i, variable) += root.rotated(linear)[i];
          columns(3 + i, variable) += root.rotated(angular)[i];
        }
      });
  return columns;
}

}  // namespace graze
