#pragma once

// The closed loops of a group's joints, and their dead centres. There the joints' screws lose rank,
// two motions cross, and rigid joints can neither choose between them nor bound their forces.

#include <span>
#include <vector>

#include "dynamics/joint/joint_rows.hpp"

namespace graze::detail {

class Loops {
 public:
  /// Bodies from `free_count` on are all one, the ground.
  void find(std::span<const JointRows> joints, std::size_t free_count);

  bool empty() const { return loops_.empty(); }

  /// Whether any loop passes a dead centre in this time, or within a few times as much.
  bool pass_dead_centre(std::span<JointRows> joints, double duration) const;
  /// Of any body in a loop.
  double greatest_spin(std::span<const JointRows> joints) const;

 private:
  std::vector<std::vector<std::uint32_t>> loops_;  // Of indices of joints.
};

}  // namespace graze::detail
