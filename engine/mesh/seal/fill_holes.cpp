#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/direction.hpp"
#include "geometry/polygon/triangulate.hpp"
#include "mesh/seal/rim.hpp"

namespace graze::detail {
namespace {

// The span of least area takes time with the cube of the corners.
constexpr std::size_t most_corners_for_least_area = 96;
// Bounds the comparisons where very many holes share a vertex.
constexpr std::ptrdiff_t most_compared_exits = 16;

/// By dynamic programming over the stretches of the loop (Barequet and Sharir). Unlike a
/// triangulation in one plane, it follows a slit that winds round a part.
std::vector<IndexTriangle> least_area_span(std::span<const Point> vertices,
                                           std::span<const std::uint32_t> loop) {
  struct Span {
    double area = 0;
    std::size_t apex = 0;
  };
  const std::size_t n = loop.size();
  std::vector<Span> best(n * n);
  for (std::size_t step = 2; step < n; ++step) {
    for (std::size_t i = 0, j = step; j < n; ++i, ++j) {
      best[i * n + j].area = infinity;
      for (std::size_t k = i + 1; k < j; ++k) {
        const double area = best[i * n + k].area + best[k * n + j].area +
                            area_of(vertices, {loop[i], loop[k], loop[j]});
        if (area < best[i * n + j].area) best[i * n + j] = {area, k};
      }
    }
  }
  std::vector<IndexTriangle> triangles;
  std::vector<std::pair<std::size_t, std::size_t>> stretches{{0, n - 1}};
  while (!stretches.empty()) {
    const auto [i, j] = stretches.back();
    stretches.pop_back();
    if (j - i < 2) continue;
    const std::size_t k = best[i * n + j].apex;
    triangles.push_back({loop[i], loop[k], loop[j]});
    stretches.insert(stretches.end(), {{i, k}, {k, j}});
  }
  return triangles;
}

void fill_loop(std::span<const Point> vertices, std::span<const std::uint32_t> loop,
               std::uint32_t patch, std::vector<Cap>& caps) {
  std::vector<IndexTriangle> triangles(loop.size() - 2);
  if (loop.size() <= most_corners_for_least_area) {
    triangles = least_area_span(vertices, loop);
  } else {
    triangulate(vertices, loop, triangles);
  }
  double area = 0, perimeter = 0;
  for (const IndexTriangle& corners : triangles) area += area_of(vertices, corners);
  for (std::size_t i = 0; i < loop.size(); ++i)
    perimeter += length(vertices[loop[(i + 1) % loop.size()]] - vertices[loop[i]]);
  // For a round hole, this is the diameter.
  const double width = perimeter > 0 ? 4 * area / perimeter : 0;
  relax_span(vertices, triangles);
  for (const auto& [a, b, c] : triangles) caps.push_back({{a, c, b}, patch, width});
}

/// The edges of a rim that no loop has taken yet.
class UnusedEdges {
 public:
  UnusedEdges(std::span<const Point> vertices, std::vector<RimEdge> rim)
      : vertices_(vertices), edges_(std::move(rim)), taken_(edges_.size()) {
    std::ranges::stable_sort(edges_, {}, start_of);
  }

  const std::vector<RimEdge>& all() const { return edges_; }

  /// Takes an edge that follows `last`, if one is left. Where rims meet, it is the one that most
  /// nearly leads back, which is the other side of the same gap.
  const RimEdge* take_after(const RimEdge& last) {
    // Clang 14 cannot compile the subrange that `equal_range` returns.
    const std::pair start(last.patch, last.to);
    const std::span exits(std::ranges::lower_bound(edges_, start, {}, start_of),
                          std::ranges::upper_bound(edges_, start, {}, start_of));
    if (exits.empty()) return nullptr;
    auto& taken = taken_[exits.data() - edges_.data()];
    const auto first = exits.begin() + taken;
    if (first == exits.end()) return nullptr;
    const Point& corner = vertices_[last.to];
    const auto alignment = [&](const RimEdge& exit) {
      return dot(normalised(vertices_[exit.to] - corner), vertices_[last.from] - corner);
    };
    const auto compared_end = first + std::min(exits.end() - first, most_compared_exits);
    std::iter_swap(first, std::ranges::max_element(first, compared_end, {}, alignment));
    ++taken;
    return &*first;
  }

 private:
  static std::pair<std::uint32_t, std::uint32_t> start_of(const RimEdge& edge) {
    return {edge.patch, edge.from};
  }

  std::span<const Point> vertices_;
  std::vector<RimEdge> edges_;
  std::vector<std::uint32_t> taken_;  // At the first edge from each vertex: how many are gone.
};

}  // namespace

void fill_holes(std::span<const Point> vertices, std::vector<RimEdge> rim, std::vector<Cap>& caps) {
  UnusedEdges unused(vertices, std::move(rim));
  for (const RimEdge start : unused.all()) {
    std::vector<std::uint32_t> path{start.from};
    std::unordered_map<std::uint32_t, std::size_t> place_in_path{{start.from, 0}};
    const RimEdge arrival{start.from, start.from, start.patch};
    for (const RimEdge* edge = unused.take_after(arrival); edge != nullptr;
         edge = unused.take_after(*edge)) {
      const auto [visit, is_new] = place_in_path.try_emplace(edge->to, path.size());
      if (is_new) {
        path.push_back(edge->to);
        continue;
      }
      const std::size_t first = visit->second;
      fill_loop(vertices, std::span(path).subspan(first), start.patch, caps);
      for (; path.size() > first + 1; path.pop_back()) place_in_path.erase(path.back());
    }
  }
}

}  // namespace graze::detail
