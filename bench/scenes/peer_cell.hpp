#pragma once

// The robot's job on FCL or Coal, with a dynamic AABB tree for the links and one for the obstacles.

#include <memory>
#include <vector>

#include "distance/peer_meshes.hpp"
#include "scenes/robot_cases.hpp"

namespace graze::bench {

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
          auto make_request, bool uses_margin = false>
class PeerCell {
 public:
  explicit PeerCell(const Workload& workload)
      : chain_(workload.robot.chain),
        clearance_(workload.robot.clearance),
        poses_(workload.meshes.size()) {
    for (const StoredMesh& mesh : workload.meshes) {
      Solid measured = peer_mesh<Api, DistanceModel>(mesh);
      const Solid tested = std::is_same_v<CollisionModel, DistanceModel>
                               ? measured
                               : peer_mesh<Api, CollisionModel>(mesh);
      add(links_, tested, std::move(measured));
      links_.back()->ignored.resize(workload.meshes.size());
    }
    for (const auto& [a, b] : workload.robot.ignored)
      links_[a]->ignored[b] = links_[b]->ignored[a] = 1;
    for (const auto& [solid, pose] : workload.robot.obstacles) {
      add(obstacles_, Library::solid(grown_solid(solid, clearance_)), Library::solid(solid));
      obstacles_.back()->place(Api::placement(Eigen::Matrix4d(pose.data())));
    }
    if constexpr (uses_margin) {
      clearance_request_.security_margin = clearance_request_.distance_upper_bound = clearance_;
    }
    place_links(chain_.random_configurations(1, 0)[0]);
    fill(link_tree_, links_);
    fill(obstacle_tree_, obstacles_);
  }

  robot::Verdict check(const robot::Configuration& configuration) {
    place_links(configuration);
    link_tree_.update();
    const auto links_meet = [&](const Object* a, const Object* b) {
      return part(a).ignored[part(b).index] == 0 && meet(*a, b->collisionGeometry(), *b, request_);
    };
    if (Trees::any_pair(link_tree_, links_meet)) return robot::Verdict::self_collision;
    const auto is_close = [&](const Object* a, const Object* b) {
      return part(a).ignored.empty() ? is_too_close(part(b), part(a))
                                     : is_too_close(part(a), part(b));
    };
    return Trees::any_pair(link_tree_, obstacle_tree_, is_close) ? robot::Verdict::too_close
                                                                 : robot::Verdict::free;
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
    std::vector<char> ignored;  // By link. Empty for an obstacle.
  };
  using Parts = std::vector<std::unique_ptr<Part>>;

  static const Part& part(const Object* object) { return static_cast<const Part&>(*object); }

  static void add(Parts& parts, const Solid& tested, Solid measured) {
    measured->computeLocalAABB();
    parts.push_back(std::make_unique<Part>(tested, std::move(measured), parts.size()));
  }

  static void fill(typename Trees::Manager& tree, const Parts& parts) {
    std::vector<Object*> objects;
    for (const auto& one : parts) objects.push_back(one.get());
    tree.registerObjects(objects);
    tree.setup();
  }

  void place_links(const robot::Configuration& configuration) {
    chain_.place_meshes(configuration, poses_);
    for (std::size_t i = 0; i < links_.size(); ++i)
      links_[i]->place(Api::placement(poses_[i].matrix()));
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
    if (chain_.links()[link.index].parent < 0) return false;
    if (uses_margin) return meet(link, obstacle.measured, obstacle, clearance_request_);
    if (!meet(link, obstacle.collisionGeometry(), obstacle, request_)) return false;
    return meet(link, obstacle.measured, obstacle, request_) ||
           Library(link.measured, obstacle.measured, /*is_signed=*/false)
                   .distance(link.getTransform(), obstacle.getTransform()) <= clearance_;
  }

  robot::Chain chain_;
  double clearance_;
  std::vector<robot::Transform> poses_;
  Parts links_, obstacles_;
  typename Trees::Manager link_tree_, obstacle_tree_;
  typename Api::Request request_ = make_request();
  typename Api::Request clearance_request_ = make_request();
  typename Api::Outcome outcome_;
};

}  // namespace graze::bench
