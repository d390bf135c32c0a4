#include "geometry/ball_tree.hpp"

#include <algorithm>
#include <numeric>

#include "base/bounds.hpp"

namespace graze::detail {

BallTree::BallTree(std::span<const BoundingBall> balls) {
  std::vector<std::uint32_t> indices(balls.size());
  std::iota(indices.begin(), indices.end(), 0);
  nodes_.reserve(2 * balls.size() - 1);
  add(balls, indices);
}

void BallTree::add(std::span<const BoundingBall> balls, std::span<std::uint32_t> indices) {
  const std::size_t node = nodes_.size();
  nodes_.push_back({balls[indices[0]], 0, indices[0]});
  if (indices.size() == 1) return;

  Bounds centers;
  for (const std::uint32_t index : indices) centers.include(balls[index].center);
  BoundingBall all{centers.center(), 0};
  for (const std::uint32_t index : indices)
    all.radius =
        std::max(all.radius, length(balls[index].center - all.center) + balls[index].radius);
  // The last term covers a length whose square underflows.
  nodes_[node].ball = {all.center, (1 + 0x1p-44) * all.radius + 0x1p-500};

  const int axis = greatest_axis(centers.size());
  const std::size_t half = indices.size() / 2;
  std::ranges::nth_element(indices, indices.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](std::uint32_t i) { return std::pair(balls[i].center[axis], i); });
  add(balls, indices.first(half));
  nodes_[node].second_child = static_cast<std::uint32_t>(nodes_.size());
  add(balls, indices.subspan(half));
}

}  // namespace graze::detail
