#include "tree/extent/tree_extent.hpp"

#include "tree/lanes/float_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

template <class Node>
GRAZE_INLINE TreeExtent extent_of_top_boxes(const std::array<Point, 3>& rows, const Node* nodes) {
  const Child root = nodes[0].child[0];
  const Node& node = nodes[root.is_leaf() ? 0 : root.node()];
  TreeExtent extent;
  for (int i = 0; i < 3; ++i) {
    VectorLanes row;
    for (int j = 0; j < 3; ++j) row[j] = static_cast<float>(rows[i][j]);
    const Lanes center = dot(row, load(node.center));
    // An unused lane has a hugely negative size, and so no effect.
    const Lanes half = dot(abs(along_box_axes(node, row)), load(node.half));
    extent.low[i] = least(center - half);
    extent.high[i] = greatest(center + half);
  }
  return extent;
}

}  // namespace

TreeExtent find_extent(const std::array<Point, 3>& rows, const Tree& tree) {
  return tree.is_oriented() ? extent_of_top_boxes(rows, tree.obb_nodes.data())
                            : extent_of_top_boxes(rows, tree.aabb_nodes.data());
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(find_extent);

TreeExtent extent_along(const std::array<Point, 3>& rows, const Tree& tree) {
  return HWY_DYNAMIC_DISPATCH(find_extent)(rows, tree);
}

}  // namespace graze::detail
#endif
