#include "graze/study.hpp"

#include <utility>

#include "base/public_types.hpp"
#include "graze/error.hpp"
#include "query/collide/pair_list.hpp"
#include "shape/model/model_data.hpp"
#include "study/binary_tree.hpp"

namespace graze {
namespace detail {

struct BinaryModelData {
  BinaryModelData(TriangleMesh source, BoxType box_type)
      : mesh(std::move(source)), tree(mesh, is_oriented(box_type)) {}

  static const BinaryModelData& of(const BinaryModel& model) { return *model.data_; }

  IndexedMesh mesh;
  BinaryTree tree;
};

namespace {

TreeBox in_model_frame(const FloatBox& box, const ModelFrame& frame, std::uint32_t level,
                       bool is_leaf) {
  TreeBox result{{}, {}, {}, level, 0, is_leaf};
  for (int i = 0; i < 3; ++i) {
    result.center[i] = frame.origin[i] + frame.scale * box.center[i];
    result.half_size[i] = frame.scale * box.half[i];
    for (int j = 0; j < 3; ++j) result.axes(j, i) = box.axes[i][j];
  }
  return result;
}

/// Lists the boxes of a node and all below them, and returns how many triangles they hold.
template <class Node>
std::uint32_t list_wide(const std::vector<Node>& nodes, const ModelFrame& frame, std::uint32_t node,
                        std::uint32_t level, std::vector<TreeBox>& boxes) {
  std::uint32_t total = 0;
  for (unsigned lane = 0; lane < lane_count && !nodes[node].child[lane].is_empty(); ++lane) {
    const Child child = nodes[node].child[lane];
    const std::size_t index = boxes.size();
    boxes.push_back(in_model_frame(box_in_lane(nodes[node], lane), frame, level, child.is_leaf()));
    const std::uint32_t triangles = child.is_leaf()
                                        ? child.triangle_count()
                                        : list_wide(nodes, frame, child.node(), level + 1, boxes);
    boxes[index].triangles = triangles;
    total += triangles;
  }
  return total;
}

std::uint32_t list_binary(const BinaryTree& tree, std::uint32_t index, std::uint32_t level,
                          std::vector<TreeBox>& boxes) {
  const BinaryNode& node = tree.nodes[index];
  boxes[index] = in_model_frame(tree.box(index), tree.frame, level, node.is_leaf);
  boxes[index].triangles = node.is_leaf ? 1
                                        : list_binary(tree, index + 1, level + 1, boxes) +
                                              list_binary(tree, node.index, level + 1, boxes);
  return boxes[index].triangles;
}

}  // namespace
}  // namespace detail

BinaryModel::BinaryModel(TriangleMesh mesh, BoxType box_type)
    : data_(std::make_shared<const detail::BinaryModelData>(std::move(mesh), box_type)) {}

std::size_t BinaryModel::bytes() const {
  return sizeof(*this) + sizeof(*data_) + data_->mesh.heap_bytes() + data_->tree.heap_bytes();
}

std::vector<TrianglePair> intersecting_triangles(const BinaryModel& a, const Pose& pose_a,
                                                 const BinaryModel& b, const Pose& pose_b,
                                                 QueryCounters& counters) {
  using namespace detail;
  const auto& [mesh_a, tree_a] = BinaryModelData::of(a);
  const auto& [mesh_b, tree_b] = BinaryModelData::of(b);
  if (tree_a.axes.empty() != tree_b.axes.empty()) {
    throw Error(ErrorCode::invalid_argument, "the two binary models have different box types");
  }
  const Placement place_a = checked_placement(pose_a, "pose_a");
  const Placement place_b = checked_placement(pose_b, "pose_b");
  if (world_bounds_apart(tree_a.frame, place_a, tree_b.frame, place_b)) return {};

  ExactJudge judge({mesh_a, place_a}, {mesh_b, place_b});
  PairList pairs(judge);
  WalkCounts counts;
  walk_binary_overlaps(tree_a, tree_b,
                       relative_frames(tree_a.frame, place_a, tree_b.frame, place_b)[1], pairs,
                       counts);
  std::vector<TrianglePair> meeting = std::move(pairs).sorted();
  judge.add_to(counters, counts);
  return meeting;
}

std::vector<TreeBox> tree_boxes(const Model& model) {
  const detail::Tree& tree = detail::ModelData::of(model).trees.whole;
  std::vector<TreeBox> boxes;
  if (tree.is_oriented()) {
    detail::list_wide(tree.obb_nodes, tree.frame, 0, 0, boxes);
  } else {
    detail::list_wide(tree.aabb_nodes, tree.frame, 0, 0, boxes);
  }
  return boxes;
}

std::vector<TreeBox> tree_boxes(const BinaryModel& model) {
  const detail::BinaryTree& tree = detail::BinaryModelData::of(model).tree;
  std::vector<TreeBox> boxes(tree.nodes.size());
  detail::list_binary(tree, 0, 0, boxes);
  return boxes;
}

}  // namespace graze
