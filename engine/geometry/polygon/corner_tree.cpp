#include "geometry/polygon/corner_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace graze::detail {

CornerTree::CornerTree(std::span<const Point> points)
    : order_(points.size()), leaves_(points.size()) {
  constexpr std::size_t leaf_size = 8;
  nodes_.resize(2 * std::bit_ceil((points.size() + leaf_size - 1) / leaf_size));
  std::iota(order_.begin(), order_.end(), 0);
  build(points, root, order_);
}

void CornerTree::build(std::span<const Point> points, std::size_t index,
                       std::span<std::uint32_t> corners) {
  Node& node = nodes_[index];
  node = {points[corners[0]], points[corners[0]],
          static_cast<std::uint32_t>(corners.data() - order_.data()),
          static_cast<std::uint32_t>(corners.size())};
  for (const std::uint32_t corner : corners) {
    leaves_[corner] = static_cast<std::uint32_t>(index);
    for (int i = 0; i < 2; ++i) {
      node.min[i] = std::min(node.min[i], points[corner][i]);
      node.max[i] = std::max(node.max[i], points[corner][i]);
    }
  }
  if (is_leaf(index)) return;

  // Breaking ties on the other axis keeps coincident corners together.
  const int axis = node.max[0] - node.min[0] >= node.max[1] - node.min[1] ? 0 : 1;
  const auto key = [&](std::uint32_t i) { return std::pair(points[i][axis], points[i][1 - axis]); };
  const std::size_t half = corners.size() / 2;
  std::nth_element(corners.begin(), corners.begin() + half, corners.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
  build(points, 2 * index, corners.first(half));
  build(points, 2 * index + 1, corners.subspan(half));
}

void CornerTree::remove(std::uint32_t corner) {
  const Node& leaf = nodes_[leaves_[corner]];
  const std::span<std::uint32_t> live(&order_[leaf.first], leaf.count);
  std::swap(*std::ranges::find(live, corner), live.back());
  for (std::size_t index = leaves_[corner]; index >= root; index /= 2) --nodes_[index].count;
}

bool CornerTree::may_meet(const Node& node, const Triangle& ear) {
  for (int i = 0; i < 2; ++i) {
    const auto [low, high] = std::minmax({ear[0][i], ear[1][i], ear[2][i]});
    if (node.max[i] < low || node.min[i] > high) return false;
  }
  if (node.min == node.max && (node.min == ear[0] || node.min == ear[2])) return false;
  for (int i = 0; i < 3; ++i) {
    const Point& from = ear[i];
    const Point& to = ear[(i + 1) % 3];
    const Point leftmost{to[1] > from[1] ? node.min[0] : node.max[0],
                         to[0] > from[0] ? node.max[1] : node.min[1], 0};
    if (turn(from, to, leftmost) < 0) return false;
  }
  return true;
}

}  // namespace graze::detail
