#pragma once

// A robot's configurations on FCL or Coal.

#include <memory>
#include <vector>

#include "distance/peer_meshes.hpp"
#include "robots/kinematics.hpp"

namespace graze::bench {

enum class PeerCull {
  trees,  ///< A dynamic AABB tree for the links, and one for the obstacles.
  boxes,  ///< Every pair's boxes are compared in turn.
};

/// Holds all that is within `margin` of a box or a cylinder.
inline StoredSolid grown_solid(StoredSolid solid, double margin) {
  for (double& size : solid.sizes) size += 2 * margin;
  if (solid.type == SolidType::cylinder) solid.sizes[0] -= margin;
  return solid;
}

/// `Api` is as for `FclFamily`, and `Library` as for convex/cases.hpp. `Trees` has the types
/// Object and Manager, and `any_pair(manager[, other], test)`.
///
/// A distance costs far more than a collision test. So it is measured only if a link meets the
/// grown obstacle and misses the real one. Coal's security margin can instead settle it in one
/// test.
template <class Api, class Library, class Trees, class CollisionModel, class DistanceModel,
          auto make_request, PeerCull cull, bool uses_margin = false>
class PeerCell {
 public:
  explicit PeerCell(const Workload& workload)
      : kinematics_(workload.robot),
        clearance_(workload.robot.clearance),
        scenes_(workload.robot.scenes.size()) {
    const StoredRobot& robot = workload.robot;
    for (const StoredPart& stored : robot.parts) {
      const bool is_mesh = stored.mesh != StoredPart::no_mesh;
      Solid measured = is_mesh ? peer_mesh<Api, DistanceModel>(workload.meshes[stored.mesh])
                               : Library::solid(stored.solid);
      const Solid tested = !is_mesh || std::is_same_v<CollisionModel, DistanceModel>
                               ? measured
                               : peer_mesh<Api, CollisionModel>(workload.meshes[stored.mesh]);
      add(links_.parts, tested, std::move(measured));
      links_.parts.back()->is_paired.resize(robot.parts.size());
      links_.parts.back()->meets_scene = robot.checks_base || stored.link != 0;
    }
    for (const auto& [a, b] : pairs_ = robot.part_pairs())
      links_.parts[a]->is_paired[b] = links_.parts[b]->is_paired[a] = 1;
    for (std::size_t i = 0; i < scenes_.size(); ++i) {
      for (const auto& [solid, pose] : robot.scenes[i]) {
        add(scenes_[i].parts, Library::solid(grown_solid(solid, clearance_)),
            Library::solid(solid));
        scenes_[i].parts.back()->place(Api::placement(Eigen::Matrix4d(pose.data())));
      }
      fill(scenes_[i]);
    }
    if constexpr (uses_margin) {
      clearance_request_.security_margin = clearance_request_.distance_upper_bound = clearance_;
    }
    place_links(robot.queries);
    fill(links_);
  }

  bool is_free(std::size_t scene, Values configuration) {
    place_links(configuration);
    Group& obstacles = scenes_[scene];
    if constexpr (cull == PeerCull::boxes) {
      for (const auto& link : links_.parts) {
        for (const auto& other : obstacles.parts) {
          if (link->getAABB().overlap(other->getAABB()) && is_too_close(*link, *other))
            return false;
        }
      }
      return std::ranges::none_of(pairs_, [&](const auto& pair) {
        const Part &a = *links_.parts[pair[0]], &b = *links_.parts[pair[1]];
        return a.getAABB().overlap(b.getAABB()) && meet(a, b.collisionGeometry(), b, request_);
      });
    } else {
      links_.tree.update();
      const auto is_close = [&](const Object* a, const Object* b) {
        return part(a).is_paired.empty() ? is_too_close(part(b), part(a))
                                         : is_too_close(part(a), part(b));
      };
      const auto links_meet = [&](const Object* a, const Object* b) {
        return part(a).is_paired[part(b).index] != 0 &&
               meet(*a, b->collisionGeometry(), *b, request_);
      };
      return !Trees::any_pair(links_.tree, obstacles.tree, is_close) &&
             !Trees::any_pair(links_.tree, links_meet);
    }
  }

 private:
  using Solid = typename Library::Solid;
  using Object = typename Trees::Object;

  struct Part : Object {
    Part(const Solid& tested, Solid exact, std::size_t position)
        : Object(tested), measured(std::move(exact)), index(position) {}

    void place(const typename Api::Placement& pose) {
      this->setTransform(pose);
      this->computeAABB();
    }

    Solid measured;
    std::size_t index;
    std::vector<char> is_paired;  // By part of the robot. Empty for an obstacle.
    bool meets_scene = true;
  };
  using Parts = std::vector<std::unique_ptr<Part>>;

  struct Group {
    Parts parts;
    typename Trees::Manager tree;
  };

  static const Part& part(const Object* object) { return static_cast<const Part&>(*object); }

  static void add(Parts& parts, const Solid& tested, Solid measured) {
    measured->computeLocalAABB();
    parts.push_back(std::make_unique<Part>(tested, std::move(measured), parts.size()));
  }

  static void fill(Group& group) {
    std::vector<Object*> objects;
    for (const auto& one : group.parts) objects.push_back(one.get());
    group.tree.registerObjects(objects);
    group.tree.setup();
  }

  void place_links(Values configuration) {
    kinematics_.place_parts(configuration, [&](std::size_t i, const Kinematics::Transform& pose) {
      links_.parts[i]->place(Api::placement(pose.matrix()));
    });
  }

  template <class Geometry>
  bool meet(const Object& a, const Geometry& shape_b, const Object& b,
            const typename Api::Request& request) {
    outcome_.clear();
    Api::collide(a.collisionGeometry().get(), a.getTransform(), shape_b.get(), b.getTransform(),
                 request, outcome_);
    return outcome_.isCollision();
  }

  bool is_too_close(const Part& link, const Part& obstacle) {
    if (!link.meets_scene) return false;
    if (uses_margin || clearance_ == 0)
      return meet(link, obstacle.measured, obstacle, clearance_request_);
    if (!meet(link, obstacle.collisionGeometry(), obstacle, request_)) return false;
    return meet(link, obstacle.measured, obstacle, request_) ||
           Library(link.measured, obstacle.measured, /*is_signed=*/false)
                   .distance(link.getTransform(), obstacle.getTransform()) <= clearance_;
  }

  Kinematics kinematics_;
  double clearance_;
  std::vector<std::array<std::uint32_t, 2>> pairs_;
  Group links_;
  std::vector<Group> scenes_;
  typename Api::Request request_ = make_request();
  typename Api::Request clearance_request_ = make_request();
  typename Api::Outcome outcome_;
};

}  // namespace graze::bench
