#pragma once

// What FCL and its fork Coal have in common.

#include <Eigen/Core>
#include <limits>
#include <memory>
#include <stdexcept>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// A `Library` for mesh_cases.hpp. `Api` has the types Triangle, Placement, Request and Outcome,
/// and the functions placement, request and collide.
template <class Api, class BvhModel>
class FclFamily {
 public:
  struct Input {
    std::vector<Eigen::Vector3d> vertices;
    std::vector<typename Api::Triangle> triangles;
  };
  using Tree = std::unique_ptr<BvhModel>;
  using Placement = typename Api::Placement;

  static Input input(const StoredMesh& mesh) {
    Input converted;
    for (const auto& [x, y, z] : mesh.vertices) converted.vertices.emplace_back(x, y, z);
    for (const auto& [a, b, c] : mesh.triangles) converted.triangles.emplace_back(a, b, c);
    return converted;
  }

  static Placement placement(const StoredPose& pose) {
    return Api::placement(Eigen::Matrix4d(pose.data()));
  }

  static Tree build(const Input& mesh) {
    Tree tree = std::make_unique<BvhModel>();
    if (tree->beginModel(mesh.triangles.size(), mesh.vertices.size()) != 0 ||
        tree->addSubModel(mesh.vertices, mesh.triangles) != 0 || tree->endModel() != 0) {
      throw std::runtime_error("the peer could not build a tree");
    }
    return tree;
  }

  Answer intersects(const Tree& a, const Placement& pose_a, const Tree& b,
                    const Placement& pose_b) {
    outcome_.clear();
    Api::collide(a.get(), pose_a, b.get(), pose_b, first_pair_, outcome_);
    return {outcome_.isCollision() ? 1.0 : 0.0};
  }

  Answer intersecting_triangles(const Tree& a, const Placement& pose_a, const Tree& b,
                                const Placement& pose_b) {
    outcome_.clear();
    Api::collide(a.get(), pose_a, b.get(), pose_b, all_pairs_, outcome_);
    Answer answer;
    for (std::size_t i = 0; i < outcome_.numContacts(); ++i) {
      const auto& contact = outcome_.getContact(i);
      answer.add_pair(contact.b1, contact.b2);
    }
    return answer;
  }

 private:
  typename Api::Request first_pair_ = Api::request(1);
  typename Api::Request all_pairs_ = Api::request(std::numeric_limits<int>::max());
  typename Api::Outcome outcome_;
};

}  // namespace graze::bench
