#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/orientation.hpp"

namespace graze::detail {

/// 1 for a left turn in the xy plane, -1 for a right turn, 0 for none. Exact.
inline int turn(const Point& a, const Point& b, const Point& c) {
  return c == a || c == b ? 0 : orient2d(a, b, c, 2);
}

/// A k-d tree of a polygon's corners in the xy plane. It finds those that may lie in a triangle.
class CornerTree {
 public:
  explicit CornerTree(std::span<const Point> points);

  void remove(std::uint32_t corner);

  /// Whether `test` holds for a corner in or near the anticlockwise `ear`. Corners at the two ends
  /// of its diagonal, `ear[0]` and `ear[2]`, may be left out.
  template <class Test>
  bool any_near(const Triangle& ear, const Test& test, std::size_t index = root) const {
    const Node& node = nodes_[index];
    if (node.count == 0 || !may_meet(node, ear)) return false;
    if (!is_leaf(index)) {
      return any_near(ear, test, 2 * index) || any_near(ear, test, 2 * index + 1);
    }
    for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
      if (test(order_[i])) return true;
    }
    return false;
  }

 private:
  // Node i has the children 2i and 2i + 1, and all leaves are on one level.
  static constexpr std::size_t root = 1;

  struct Node {
    Point min;
    Point max;
    std::uint32_t first;  // In `order_`.
    std::uint32_t count;  // Of corners not yet removed.
  };

  bool is_leaf(std::size_t index) const { return 2 * index >= nodes_.size(); }
  void build(std::span<const Point> points, std::size_t index, std::span<std::uint32_t> corners);
  static bool may_meet(const Node& node, const Triangle& ear);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> leaves_;  // The leaf of each corner.
};

}  // namespace graze::detail
