#pragma once

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>

#include "distance/fcl_meshes.hpp"
#include "robots/peer_cell.hpp"
#include "scenes/box_cases.hpp"

namespace graze::bench {

struct FclTrees {
  using Object = fcl::CollisionObjectd;
  using Manager = fcl::DynamicAABBTreeCollisionManagerd;

  /// Stops at the first pair that passes `test`.
  template <class Test>
  struct Search {
    static bool call(Object* a, Object* b, void* search) {
      auto& [test, is_found] = *static_cast<Search*>(search);
      return is_found = is_found || test(a, b);
    }

    const Test& test;
    bool is_found = false;
  };

  template <class Tree, class Test>
  static bool any_pair(const Tree& tree, const Test& test) {
    Search<Test> search{test};
    tree.collide(&search, Search<Test>::call);
    return search.is_found;
  }

  template <class Test>
  static bool any_pair(const Manager& tree, Manager& other, const Test& test) {
    Search<Test> search{test};
    tree.collide(&other, &search, Search<Test>::call);
    return search.is_found;
  }
};

enum class FclUpdate { refit, reinsert };

template <class Manager>
class FclSwarm {
 public:
  FclSwarm(const Swarm& swarm, FclUpdate update) : update_(update) {
    objects_.reserve(swarm.size());
    for (std::size_t box = 0; box < swarm.size(); ++box) {
      const fcl::Vector3d size = 2 * fcl::Vector3d(swarm.half_size(box).data());
      objects_.emplace_back(std::make_shared<fcl::Boxd>(size));
      place(box, swarm.center(box));
      moved_.push_back(&objects_.back());
    }
    manager_.registerObjects(moved_);
    manager_.setup();
    moved_.clear();
  }

  void move(std::size_t box, const Swarm::Triple& center) {
    place(box, center);
    if (update_ == FclUpdate::reinsert) moved_.push_back(&objects_[box]);
  }

  template <class Take>
  void list_pairs(const Take& take) {
    if (update_ == FclUpdate::refit) {
      // Refitting alone wears the tree out. Any tree counts as unbalanced under a negative limit.
      manager_.max_tree_nonbalanced_level = ++steps_ % steps_to_a_rebuild == 0 ? -100 : 100;
      manager_.update();
    } else {
      manager_.update(moved_);
      moved_.clear();
    }
    FclTrees::any_pair(manager_, [&](const Object* a, const Object* b) {
      take(a - objects_.data(), b - objects_.data());
      return false;
    });
  }

 private:
  using Object = FclTrees::Object;
  static constexpr int steps_to_a_rebuild = 10;

  void place(std::size_t box, const Swarm::Triple& center) {
    objects_[box].setTranslation(fcl::Vector3d(center.data()));
    objects_[box].computeAABB();
  }

  FclUpdate update_;
  int steps_ = 0;
  std::vector<Object> objects_;
  std::vector<Object*> moved_;
  Manager manager_;
};

template <class Api, fcl::GJKSolverType solver, class CollisionVolume, class DistanceVolume,
          PeerCull cull>
using FclCell = PeerCell<Api, FclConvex<solver>, FclTrees, fcl::BVHModel<CollisionVolume>,
                         fcl::BVHModel<DistanceVolume>, fcl_first_contact<Api, solver>, cull>;

template <class Api>
void add_fcl_scene_cases(std::vector<Case>& cases) {
  using Linked = FclSwarm<FclTrees::Manager>;
  using Array = FclSwarm<fcl::DynamicAABBTreeCollisionManager_Array<double>>;
  cases.push_back(
      swarm_case("FCL", {swarm_setting<Linked>("refit", FclUpdate::refit),
                         swarm_setting<Linked>("reinsert", FclUpdate::reinsert),
                         swarm_setting<Array>("array, refit", FclUpdate::refit),
                         swarm_setting<Array>("array, reinsert", FclUpdate::reinsert)}));
  using fcl::GST_INDEP, fcl::GST_LIBCCD, fcl::OBBd, fcl::OBBRSSd, fcl::RSSd;
  using enum PeerCull;
  cases.push_back(robot_case(
      "FCL", {robot_setting<FclCell<Api, GST_LIBCCD, OBBd, RSSd, trees>>("trees, libccd"),
              robot_setting<FclCell<Api, GST_LIBCCD, OBBd, RSSd, boxes>>("boxes, libccd"),
              robot_setting<FclCell<Api, GST_INDEP, OBBd, RSSd, trees>>("trees, own GJK"),
              robot_setting<FclCell<Api, GST_INDEP, OBBd, RSSd, boxes>>("boxes, own GJK"),
              robot_setting<FclCell<Api, GST_LIBCCD, OBBRSSd, OBBRSSd, trees>>("OBBRSS, libccd"),
              robot_setting<FclCell<Api, GST_INDEP, OBBRSSd, OBBRSSd, trees>>("OBBRSS, own GJK")}));
}

}  // namespace graze::bench
