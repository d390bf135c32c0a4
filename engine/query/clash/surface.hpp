#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <optional>
#include <utility>
#include <vector>

#include "query/clash/facet.hpp"
#include "shape/model/model_data.hpp"

namespace graze::detail::clash {

struct NearestFacet {
  std::uint32_t triangle;
  double distance;
};

/// A placed model's triangles and tree. Points are relative to an origin near the parts, so that
/// cutting them rounds by the parts' size and not by their place. It is for one thread.
class Surface {
 public:
  Surface(const ModelData& model, const Placement& placement, const Point& origin)
      : Surface(model, model, placement, origin) {}
  /// The triangles of `model`, as the boundary of `solid`.
  Surface(const ModelData& model, const ModelData& solid, const Placement& placement,
          const Point& origin);

  const PlacedModel& model() const { return model_; }
  const Point& origin() const { return origin_; }
  Point center() const;

  Triangle triangle(std::uint32_t index) const;
  Polygon polygon(std::uint32_t index) const;
  /// The reference lasts until the next call, or the next search.
  const Facet& facet(std::uint32_t index) const;

  bool is_solid() const { return solid_.options.solid; }
  /// Whether the point is inside a solid, or on the surface.
  bool encloses(const Point& point) const;

  /// The nearest triangle, if it is nearer than `limit`, or any that is within `near_enough`.
  std::optional<NearestFacet> nearest(const Point& point, double limit = infinity,
                                      double near_enough = 0) const;

  /// Whether `test(index)` holds for a triangle that may come within `reach` of the box.
  /// Those near the box's centre are tried first.
  template <class Test>
  bool any_near(const TurnedBox& box, double reach, const Test& test) const {
    const FloatBox region = in_tree(box, reach);
    const auto test_leaf = [&](Child leaf, const Float3& leaf_center) {
      const Packet& packet = model_.data.trees.whole.packets[leaf.packet()];
      const std::array<int, lane_count> is_apart = triangles_apart(region, packet, leaf_center);
      for (unsigned lane = 0; lane < leaf.triangle_count(); ++lane) {
        if (is_apart[lane] == 0 && test(packet.triangle[lane])) return true;
      }
      return false;
    };
    return walk([&](const auto& node) { return ranks_within(region, node); }, test_leaf, infinity);
  }

  /// Whether `test(index)` holds for a triangle. Boxes are opened by rising `rank(box)`, and not at
  /// all if that is `infinity`.
  template <class Rank, class Test>
  bool any_ranked(const Rank& rank, const Test& test) const {
    return walk(each_box([&](const FloatBox& box) { return rank(from_tree(box)); }),
                each_triangle(test), infinity);
  }

 private:
  Point in_tree(const Point& point) const;
  FloatBox in_tree(const TurnedBox& box, double reach) const;
  TurnedBox from_tree(const FloatBox& box) const;

  /// The squared distances between centres, or infinity for boxes that are apart from the region.
  static std::array<float, lane_count> ranks_within(const FloatBox& region, const ObbNode& node);
  static std::array<float, lane_count> ranks_within(const FloatBox& region, const AabbNode& node);
  /// Not 0 for each triangle that a face of the region parts from it.
  static std::array<int, lane_count> triangles_apart(const FloatBox& region, const Packet& packet,
                                                     const Float3& leaf_center);

  /// Tests the triangles of a leaf one by one.
  template <class Test>
  auto each_triangle(const Test& test) const {
    return [this, &test](Child leaf, const Float3& /*leaf_center*/) {
      const std::uint32_t* triangles = model_.data.trees.whole.packets[leaf.packet()].triangle;
      return std::any_of(triangles, triangles + leaf.triangle_count(), test);
    };
  }

  /// Ranks the boxes of a node one by one.
  template <class Rank>
  static auto each_box(Rank rank) {
    return [rank](const auto& node) {
      std::array<double, lane_count> ranks{};
      for (int lane = 0; lane < lane_count; ++lane) {
        if (!node.child[lane].is_empty()) ranks[lane] = rank(box_in_lane(node, lane));
      }
      return ranks;
    };
  }

  /// Opens the boxes whose rank is below `limit`, which `test(leaf, its_center)` may lower.
  template <class Rank, class Test>
  bool walk(const Rank& rank, const Test& test, const double& limit) const {
    const Tree& tree = model_.data.trees.whole;
    return tree.is_oriented() ? walk_from(tree.obb_nodes, 0, rank, test, limit)
                              : walk_from(tree.aabb_nodes, 0, rank, test, limit);
  }

  template <class Node, class Rank, class Test>
  static bool walk_from(const std::vector<Node>& nodes, std::uint32_t index, const Rank& rank,
                        const Test& test, const double& limit) {
    const Node& node = nodes[index];
    const auto ranks = rank(node);
    std::array<int, lane_count> queue;
    int count = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      if (ranks[lane] >= limit || node.child[lane].is_empty()) continue;
      int slot = count++;
      for (; slot > 0 && ranks[queue[slot - 1]] > ranks[lane]; --slot)
        queue[slot] = queue[slot - 1];
      queue[slot] = lane;
    }
    for (int i = 0; i < count && ranks[queue[i]] < limit; ++i) {
      const int lane = queue[i];
      const Child child = node.child[lane];
      const Float3 center{node.center[0][lane], node.center[1][lane], node.center[2][lane]};
      if (child.is_leaf() ? test(child, center) : walk_from(nodes, child.node(), rank, test, limit))
        return true;
    }
    return false;
  }

  PlacedModel model_;
  const ModelData& solid_;
  Point origin_;
  Frame inverse_;    // The rows of the true inverse of the rotation, which may be skewed.
  double rounding_;  // Of the step into the tree's frame, as a length.
  /// Neighbouring pieces meet the same few triangles, so the latest are kept, by their index.
  mutable std::vector<std::optional<std::pair<std::uint32_t, Facet>>> facets_;
};

}  // namespace graze::detail::clash
