#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

struct BoundingBall {
  Point center;
  double radius;  // Infinite for what has no bounds.
};

/// A fixed, balanced tree over some balls.
class BallTree {
 public:
  BallTree() = default;

  /// There is at least one ball.
  explicit BallTree(std::span<const BoundingBall> balls);

  /// Calls `visit(index)` for each ball whose `bound(ball)` is finite or negative and at most
  /// `limit`, roughly from the least up. The bound must hold for all that is in the ball. `visit`
  /// may lower the limit, or return true to stop, which is then the result. It allocates nothing.
  template <class Bound, class Visit>
  bool search(const Bound& bound, const double& limit, const Visit& visit) const {
    struct Entry {
      std::uint32_t node;
      double bound;
    };
    std::array<Entry, std::numeric_limits<std::uint32_t>::digits + 1> stack;
    const auto entry_of = [&](std::uint32_t node) { return Entry{node, bound(nodes_[node].ball)}; };
    stack[0] = entry_of(0);
    for (std::size_t size = 1; size > 0;) {
      const Entry entry = stack[--size];
      if (entry.bound > limit || entry.bound == std::numeric_limits<double>::infinity()) continue;
      const Node& node = nodes_[entry.node];
      if (node.second_child == 0) {
        if (visit(node.index)) return true;
        continue;
      }
      stack[size] = entry_of(node.second_child);
      stack[size + 1] = entry_of(entry.node + 1);
      if (stack[size].bound < stack[size + 1].bound) std::swap(stack[size], stack[size + 1]);
      size += 2;
    }
    return false;
  }

 private:
  struct Node {
    BoundingBall ball;
    std::uint32_t second_child;  // The first is the next node. 0 for a leaf.
    std::uint32_t index;         // Of a leaf's ball.
  };

  void add(std::span<const BoundingBall> balls, std::span<std::uint32_t> indices);

  std::vector<Node> nodes_;
};

}  // namespace graze::detail
