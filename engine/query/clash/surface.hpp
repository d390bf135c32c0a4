#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <optional>
#include <utility>
#include <vector>

#include "query/clash/facet.hpp"
#include "query/model_data.hpp"

namespace graze::detail::clash {

struct NearestFacet {
  std::uint32_t triangle;
  double distance;
};

/// A placed model's triangles and tree. Points are relative to an origin near the parts, so that
/// cutting them rounds by the parts' size and not by their place. It is for one thread.
class Surface {
 public:
  Surface(const Model& model, const Placement& placement, const Point& origin);

  const PlacedModel& model() const { return model_; }
  const Point& origin() const { return origin_; }
  Point center() const;

  Triangle triangle(std::uint32_t index) const;
  Polygon polygon(std::uint32_t index) const;
  /// The reference lasts until the next call, or the next search.
  const Facet& facet(std::uint32_t index) const;

  /// Whether the point is inside a solid, or on the surface.
  bool encloses(const Point& point) const;

  /// The nearest triangle, if it is nearer than `limit`, or any that is within `near_enough`.
  std::optional<NearestFacet> nearest(const Point& point, double limit = unlimited,
                                      double near_enough = 0) const;

  /// Whether `test(index)` holds for a triangle in a leaf that may come within `reach` of the box.
  /// Those near the box's centre are tried first.
  template <class Test>
  bool any_near(const TurnedBox& box, double reach, const Test& test) const {
    const TurnedBox region = in_tree(box, reach);
    return walk(each_box([&](const FloatBox& other) { return rank_within(region, other); }), test,
                unlimited);
  }

  /// Whether `test(index)` holds for a triangle. Boxes are opened by rising `rank(box)`, and not at
  /// all if that is `unlimited`.
  template <class Rank, class Test>
  bool any_ranked(const Rank& rank, const Test& test) const {
    return walk(each_box([&](const FloatBox& box) { return rank(from_tree(box)); }), test,
                unlimited);
  }

 private:
  Point in_tree(const Point& point) const;
  TurnedBox in_tree(const TurnedBox& box, double reach) const;
  TurnedBox from_tree(const FloatBox& box) const;
  static double rank_within(const TurnedBox& region, const FloatBox& box);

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

  /// Opens the boxes whose rank is below `limit`, which `test` may lower.
  template <class Rank, class Test>
  bool walk(const Rank& rank, const Test& test, const double& limit, std::uint32_t node = 0) const {
    const Tree& tree = model_.data.tree;
    std::array<std::pair<double, Child>, lane_count> queue;
    int count = 0;
    const auto enqueue_children = [&](const auto& parent) {
      const auto ranks = rank(parent);
      for (int lane = 0; lane < lane_count; ++lane) {
        const double value = ranks[lane];
        if (value >= limit || parent.child[lane].is_empty()) continue;
        int slot = count++;
        for (; slot > 0 && queue[slot - 1].first > value; --slot) queue[slot] = queue[slot - 1];
        queue[slot] = {value, parent.child[lane]};
      }
    };
    tree.is_oriented() ? enqueue_children(tree.obb_nodes[node])
                       : enqueue_children(tree.aabb_nodes[node]);
    for (int i = 0; i < count && queue[i].first < limit; ++i) {
      const Child child = queue[i].second;
      if (child.is_leaf()) {
        const std::uint32_t* triangles = tree.packets[child.packet()].triangle;
        if (std::any_of(triangles, triangles + child.triangle_count(), test)) return true;
      } else if (walk(rank, test, limit, child.node())) {
        return true;
      }
    }
    return false;
  }

  PlacedModel model_;
  Point origin_;
  Frame inverse_;    // The rows of the true inverse of the rotation, which may be skewed.
  double rounding_;  // Of the step into the tree's frame, as a length.
  /// Neighbouring pieces meet the same few triangles, so the latest are kept, by their index.
  mutable std::vector<std::optional<std::pair<std::uint32_t, Facet>>> facets_;
};

}  // namespace graze::detail::clash
