#pragma once

// How the triangles of a welded mesh join.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graze/mesh.hpp"

namespace graze::detail {

/// One side of one triangle.
struct EdgeUse {
  std::uint32_t low, high;  // Vertices.
  std::uint32_t triangle;
  int direction;  // 1 if the triangle runs from `low` to `high`, or else -1.
};

/// Sorted by edge, then by triangle. A triangle that repeats a corner is left out: it uses its one
/// edge twice, in opposite directions.
std::vector<EdgeUse> edge_uses(const TriangleMesh& mesh);

/// Calls `visit` with the uses of each edge.
template <class Visit>
void for_each_edge(std::span<const EdgeUse> uses, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < uses.size(); begin = end) {
    while (end < uses.size() && uses[end].low == uses[begin].low &&
           uses[end].high == uses[begin].high)
      ++end;
    visit(uses.subspan(begin, end - begin));
  }
}

/// Whether a welded mesh is closed.
struct Closure {
  explicit Closure(const TriangleMesh& mesh);

  bool is_closed() const { return open_edges == 0 && has_area; }

  std::size_t open_edges = 0;  // Those that an odd number of triangles use.
  EdgeUse first_open{};
  bool has_area;
};

/// Throws an `Error` that locates an open edge of a valid mesh.
[[noreturn]] void refuse_as_solid(const TriangleMesh& mesh);

}  // namespace graze::detail
