#pragma once

#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>

#include "distance/coal_meshes.hpp"
#include "scenes/peer_cell.hpp"

namespace graze::bench {

struct CoalTrees {
  using Object = coal::CollisionObject;
  using Manager = coal::DynamicAABBTreeCollisionManager;

  /// Stops at the first pair that passes `test`.
  template <class Test>
  struct Search : coal::CollisionCallBackBase {
    explicit Search(const Test& pair_test) : test(pair_test) {}
    bool collide(Object* a, Object* b) override { return is_found = is_found || test(a, b); }

    const Test& test;
    bool is_found = false;
  };

  template <class Test>
  static bool any_pair(const Manager& tree, const Test& test) {
    Search search(test);
    tree.collide(&search);
    return search.is_found;
  }

  template <class Test>
  static bool any_pair(const Manager& tree, Manager& other, const Test& test) {
    Search search(test);
    tree.collide(&other, &search);
    return search.is_found;
  }
};

template <class Api, class CollisionVolume, class DistanceVolume, bool uses_margin>
using CoalCell = PeerCell<Api, CoalConvex, CoalTrees, coal::BVHModel<CollisionVolume>,
                          coal::BVHModel<DistanceVolume>, coal_first_contact<Api>, uses_margin>;

template <class Api>
Case coal_robot_case() {
  using coal::OBB, coal::OBBRSS, coal::RSS;
  return robot_case("Coal", {robot_setting<CoalCell<Api, OBB, OBB, true>>("OBB, margin"),
                             robot_setting<CoalCell<Api, OBBRSS, OBBRSS, true>>("OBBRSS, margin"),
                             robot_setting<CoalCell<Api, OBB, RSS, false>>("OBB and RSS"),
                             robot_setting<CoalCell<Api, OBBRSS, OBBRSS, false>>("OBBRSS")});
}

}  // namespace graze::bench
