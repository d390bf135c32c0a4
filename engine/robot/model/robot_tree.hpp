#pragma once

// A robot's description, checked, with indices in place of its names.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "graze/query.hpp"
#include "graze/robot.hpp"
#include "robot/model/rigid.hpp"

namespace graze::detail::robot {

/// A turn about an axis, or a shift along it, by `ratio * configuration[variable] + offset`.
struct JointMotion {
  Point axis;  // A unit vector, in the frame that the joint's earlier motions leave.
  bool slides;
  std::uint32_t variable = no_index;  // It has none if it mimics a fixed joint.
  double ratio = 1, offset = 0;
};

struct TreeJoint {
  std::uint32_t parent, child;
  Placement origin;
  std::vector<JointMotion> motions{};
};

using NamePlaces = std::map<std::string, std::uint32_t, std::less<>>;

/// Throws `Error` if there is no `kind` of thing with this name.
std::uint32_t place_of(const NamePlaces& places, std::string_view kind, std::string_view name);

struct RobotTree {
  /// Throws `Error` for a bad description, and makes the rotations and axes of a good one exact.
  explicit RobotTree(RobotDescription& description);

  /// Whether the links are fixed to each other, or lie on either side of one moving joint.
  bool are_adjacent(std::size_t a, std::size_t b) const;

  NamePlaces link_places, joint_places, variable_places;
  std::vector<RobotVariable> variables;
  std::vector<TreeJoint> joints;
  std::vector<std::uint32_t> joint_order;    // Each comes after the one that carries it.
  std::vector<std::uint32_t> parent_joints;  // By link. The root has `no_index`.
  std::vector<std::uint32_t> heads;  // By link: the one nearest the root that it is fixed to.
  std::uint32_t root = 0;

 private:
  void join_links(RobotDescription& description);
  void add_variables(const RobotJoint& joint, std::uint32_t index);
  void follow_leader(const RobotDescription& description, std::uint32_t index);
  void check_semantics(const RobotDescription& description) const;
};

}  // namespace graze::detail::robot
