#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// A corner of one connected piece of a mesh.
struct PieceCorner {
  Point point;
  std::uint32_t triangle;
};

/// One corner for each piece, as a k-d tree: the middle one parts the rest along x, the middles of
/// the halves part those along y, and so on.
std::vector<PieceCorner> piece_corners(const IndexedMesh& mesh);

/// A corner that passes `test`, or null. Those beyond `reach` of `center` on any axis are not
/// tried.
template <class Test>
const PieceCorner* find_corner(std::span<const PieceCorner> corners, const Point& center,
                               double reach, const Test& test, int axis = 0) {
  if (corners.empty()) return nullptr;
  const std::size_t middle = corners.size() / 2;
  const Point offset = corners[middle].point - center;
  const bool is_near =
      std::abs(offset[0]) <= reach && std::abs(offset[1]) <= reach && std::abs(offset[2]) <= reach;
  if (is_near && test(corners[middle].point)) return &corners[middle];
  const PieceCorner* found = nullptr;
  if (offset[axis] >= -reach)
    found = find_corner(corners.first(middle), center, reach, test, (axis + 1) % 3);
  if (found == nullptr && offset[axis] <= reach)
    found = find_corner(corners.subspan(middle + 1), center, reach, test, (axis + 1) % 3);
  return found;
}

}  // namespace graze::detail
