#pragma once

#include <span>
#include <vector>

#include "base/lazy.hpp"
#include "graze/robot.hpp"
#include "robot/check/envelope.hpp"
#include "robot/model/chain.hpp"
#include "robot/model/robot_tree.hpp"

namespace graze::detail {

struct RobotData {
  explicit RobotData(RobotDescription given);

  static const RobotData& of(const Robot& any) { return *any.data_; }

  /// Whether the description leaves this pair of links out.
  bool is_disabled(std::size_t a, std::size_t b) const {
    if (!description.disabled_pairs) return tree.are_adjacent(a, b);
    return disabled[a * description.links.size() + b];
  }

  /// The shapes of a link, ready to be checked. The first call prepares those of all links.
  std::span<const robot::WrappedShape> shapes_of(std::size_t link) const;

  RobotDescription description;
  robot::RobotTree tree;
  robot::Chain chain;  // Of all the variables, with the base at the world's origin.
  std::vector<bool> disabled;
  double reach = 0;

 private:
  Lazy<std::vector<std::vector<robot::WrappedShape>>> shapes_;
};

}  // namespace graze::detail
