#pragma once

// A world's joints, each known to be possible.

#include "dynamics/joint/joint.hpp"
#include "graze/error.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

class JointTable {
 public:
  bool contains(JointHandle id) const {
    return id.index_ < slots.size() && slots[id.index_] && slots[id.index_]->id == id;
  }
  /// Throws `Error` for a handle that names no joint here.
  const Joint& at(JointHandle id) const;
  Joint& at(JointHandle id) { return const_cast<Joint&>(std::as_const(*this).at(id)); }

  /// `a` may be `RigidBody::ground()`. These two throw `Error`, with the joint's name, and then
  /// nothing has changed.
  Joint& add(const RigidBody& a, const RigidBody& b, const JointOptions& options);
  /// For the limits, the drive and what it follows.
  void change(Joint& joint, const JointOptions& options);
  void remove(JointHandle id);

  /// The bodies that a joint keeps from colliding, in order, each pair with the lower index first.
  std::span<const IndexPair> joined_pairs();

  /// Each joint's index with that of each body that it ties. It is far quicker to go through.
  std::span<const IndexPair> ties();

  /// Null if it follows none.
  const Joint* leader_of(const Joint& joint) const {
    return joint.leader != no_index ? &*slots[joint.leader] : nullptr;
  }

  /// Calls `visit` with the index of each body that the joint ties: its own, and its leader's.
  template <class Visit>
  void for_each_body(const Joint& joint, const Visit& visit) const {
    for (const Joint* tie : {&joint, leader_of(joint)}) {
      for (std::size_t side = 0; tie != nullptr && side < 2; ++side) {
        if (tie->bodies[side] != Joint::world) visit(tie->bodies[side]);
      }
    }
  }

  std::vector<std::optional<Joint>> slots;  // By index. A removed joint leaves a hole.

 private:
  void check(const JointOptions& options, const Joint* changed) const;

  std::vector<std::uint32_t> holes_;
  std::optional<std::vector<IndexPair>> joined_pairs_, ties_;  // Until the joints change.
};

/// Throws the error again, with the joint's name in front.
[[noreturn]] void blame_joint(const std::string& name, const Joint* joint, const Error& error);

inline const RigidBody& body_of(const Joint& joint, std::size_t side, const Bodies& bodies) {
  return joint.bodies[side] == Joint::world ? RigidBody::ground() : *bodies[joint.bodies[side]];
}

/// At the bodies' present places.
JointAxes axes_of(const Joint& joint, const Bodies& bodies);

}  // namespace graze::detail
