#include "mesh/seal/weld_cracks.hpp"

#include <algorithm>
#include <numeric>

#include "base/bounds.hpp"
#include "base/public_types.hpp"
#include "geometry/ball_tree.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {

std::optional<TriangleMesh> with_cracks_welded(const TriangleMesh& mesh) {
  constexpr double widest_crack = 0x1p-13;
  TriangleMesh merged = welded(mesh);
  std::vector<std::uint32_t> ends;
  for_each_edge(edge_uses(merged), [&](std::span<const EdgeUse> uses) {
    if (uses.size() % 2 != 0) ends.insert(ends.end(), {uses[0].low, uses[0].high});
  });
  const std::size_t open_edges = ends.size() / 2;
  if (open_edges == 0) return std::nullopt;
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

  Bounds bounds;
  for (const Vec3& vertex : merged.vertices) bounds.include(to_point(vertex));
  const double width = widest_crack * length(bounds.size());
  std::vector<BoundingBall> balls;
  balls.reserve(ends.size());
  for (const std::uint32_t end : ends) balls.push_back({to_point(merged.vertices[end]), 0});
  const BallTree tree(balls);
  std::vector<bool> is_settled(ends.size());
  bool has_moved = false;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (is_settled[i]) continue;
    is_settled[i] = true;
    const auto gap = [&](const BoundingBall& ball) {
      return length(ball.center - balls[i].center) - ball.radius;
    };
    tree.search(gap, width, [&](std::uint32_t other) {
      if (is_settled[other]) return false;
      is_settled[other] = has_moved = true;
      merged.vertices[ends[other]] = merged.vertices[ends[i]];
      return false;
    });
  }
  if (!has_moved) return std::nullopt;
  merged = welded(merged);
  const Closure closure(merged);
  if (!closure.has_area || 2 * closure.open_edges > open_edges) return std::nullopt;
  return merged;
}

}  // namespace graze::detail
