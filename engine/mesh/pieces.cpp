#include "mesh/pieces.hpp"

#include <algorithm>
#include <utility>

#include "base/disjoint_sets.hpp"

namespace graze::detail {
namespace {

void arrange_corners(std::span<PieceCorner> corners, int axis) {
  if (corners.size() < 2) return;
  const std::size_t middle = corners.size() / 2;
  std::ranges::nth_element(
      corners, corners.begin() + middle, {},
      [axis](const PieceCorner& corner) { return std::pair(corner.point[axis], corner.triangle); });
  arrange_corners(corners.first(middle), (axis + 1) % 3);
  arrange_corners(corners.subspan(middle + 1), (axis + 1) % 3);
}

}  // namespace

// Equal vertices that were not welded only split a piece into more, which changes no answer.
std::vector<PieceCorner> piece_corners(const IndexedMesh& mesh) {
  DisjointSets pieces(mesh.vertices.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    pieces.join(a, b);
    pieces.join(a, c);
  }
  std::vector<bool> is_listed(mesh.vertices.size());
  std::vector<PieceCorner> corners;
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const std::uint32_t vertex = mesh.triangles[triangle][0];
    const std::uint32_t piece = pieces.least(vertex);
    if (!is_listed[piece]) corners.push_back({mesh.vertices[vertex], triangle});
    is_listed[piece] = true;
  }
  corners.shrink_to_fit();
  arrange_corners(corners, 0);
  return corners;
}

}  // namespace graze::detail
