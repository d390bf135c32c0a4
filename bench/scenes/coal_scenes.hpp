#pragma once

#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>

#include "distance/coal_meshes.hpp"
#include "robots/peer_cell.hpp"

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

template <class Api, class CollisionVolume, class DistanceVolume, PeerCull cull, bool uses_margin>
using CoalCell =
    PeerCell<Api, CoalConvex, CoalTrees, coal::BVHModel<CollisionVolume>,
             coal::BVHModel<DistanceVolume>, coal_first_contact<Api>, cull, uses_margin>;

template <class Api>
Case coal_robot_case() {
  using coal::OBB, coal::OBBRSS, coal::RSS;
  using enum PeerCull;
  return robot_case("Coal",
                    {robot_setting<CoalCell<Api, OBB, OBB, trees, true>>("trees, OBB"),
                     robot_setting<CoalCell<Api, OBB, OBB, boxes, true>>("boxes, OBB"),
                     robot_setting<CoalCell<Api, OBBRSS, OBBRSS, trees, true>>("trees, OBBRSS"),
                     robot_setting<CoalCell<Api, OBBRSS, OBBRSS, boxes, true>>("boxes, OBBRSS"),
                     robot_setting<CoalCell<Api, OBB, RSS, trees, false>>("trees, no margin"),
                     robot_setting<CoalCell<Api, OBB, RSS, boxes, false>>("boxes, no margin")});
}

}  // namespace graze::bench
