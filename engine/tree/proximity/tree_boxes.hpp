#pragma once

// A tree's boxes one at a time, for walks that are too short or too rare to need lanes.

#include <cmath>

#include "base/placement.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

inline Child child_at(const Tree& tree, BoxIndex index) {
  return tree.is_oriented() ? tree.obb_nodes[index / lane_count].child[index % lane_count]
                            : tree.aabb_nodes[index / lane_count].child[index % lane_count];
}

inline FloatBox box_at(const Tree& tree, BoxIndex index) {
  return tree.is_oriented() ? box_in_lane(tree.obb_nodes[index / lane_count], index % lane_count)
                            : box_in_lane(tree.aabb_nodes[index / lane_count], index % lane_count);
}

inline Leaf leaf_at(const Tree& tree, BoxIndex index) {
  const Child child = child_at(tree, index);
  return {box_at(tree, index), &tree.packets[child.packet()], child.triangle_lanes()};
}

template <class Visit>
void for_each_box_in(const Tree& tree, Child child, const Visit& visit) {
  for (BoxIndex lane = 0; lane < lane_count; ++lane) {
    const BoxIndex index = child.node() * lane_count + lane;
    if (!child_at(tree, index).is_empty()) visit(index);
  }
}

/// Calls `visit` with each leaf under a box that comes within about `reach` of a point. Both are in
/// the tree's frame.
template <class Visit>
void for_each_leaf_near(const Tree& tree, BoxIndex index, const Point& point, double reach,
                        const Visit& visit) {
  const FloatBox box = box_at(tree, index);
  const auto widened = [](const Float3& v) { return Point{v[0], v[1], v[2]}; };
  for (int i = 0; i < 3; ++i) {
    if (std::abs(dot(widened(box.axes[i]), point - widened(box.center))) > box.half[i] + reach)
      return;
  }
  const Child child = child_at(tree, index);
  if (child.is_leaf()) return visit(index);
  for_each_box_in(tree, child,
                  [&](BoxIndex inner) { for_each_leaf_near(tree, inner, point, reach, visit); });
}

}  // namespace graze::detail
