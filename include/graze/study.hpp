#pragma once

// For studying box trees. Queries need nothing from here.

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "graze/collision.hpp"
#include "graze/model.hpp"

namespace graze {

namespace detail {
struct BinaryModelData;
}

/// A mesh in RAPID's own layout: two children a node, one triangle a leaf, and one pair of boxes
/// tested at a time. Its counts compare with the literature; `Model` is the fast layout.
class BinaryModel {
 public:
  /// Throws `Error` as `Model` does.
  explicit BinaryModel(TriangleMesh mesh, BoxType box_type = BoxType::obb);

  // Moving copies, so that no model is ever left empty.
  BinaryModel(const BinaryModel&) = default;
  BinaryModel& operator=(const BinaryModel&) = default;

  /// All the memory that the model holds, its mesh included.
  std::size_t bytes() const;

 private:
  friend struct detail::BinaryModelData;
  std::shared_ptr<const detail::BinaryModelData> data_;
};

/// The same pairs as for two `Model`s of these meshes. Both must have one box type.
std::vector<TrianglePair> intersecting_triangles(const BinaryModel& a, const Pose& pose_a,
                                                 const BinaryModel& b, const Pose& pose_b,
                                                 QueryCounters& counters);

/// One box of a tree, in the model's frame.
struct TreeBox {
  Vec3 center;              ///< Midway between the corners.
  Eigen::Matrix3d axes;     ///< One axis a column.
  Vec3 half_size;           ///< Half the length along each axis.
  std::uint32_t level;      ///< The root's is 0.
  std::uint32_t triangles;  ///< How many lie below it.
  bool is_leaf;             ///< Whether it has triangles for children.
};

/// Every box of a tree, depth first, each parent before its children.
std::vector<TreeBox> tree_boxes(const Model& model);
std::vector<TreeBox> tree_boxes(const BinaryModel& model);

}  // namespace graze
