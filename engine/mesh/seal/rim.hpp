#pragma once

// The steps of `seal_gaps`. A patch is a set of triangles that are joined edge to edge and wound
// alike, and its rim is the rest of their edges. Each step adds triangles whose edges cancel some
// of the rim, so a wrong guess can only put a cap in a poor place: the result is always closed.

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

struct RimEdge {
  std::pair<std::uint32_t, std::uint32_t> ends() const { return std::minmax({from, to}); }
  int direction() const { return from < to ? 1 : -1; }

  std::uint32_t from, to;  // Vertices, in the order in which the patch runs through them.
  std::uint32_t patch;
};

/// An added triangle, which is wound as its patch is and turns over with it.
struct Cap {
  IndexTriangle corners;
  std::uint32_t patch;
  double gap_width;  // About that of the crack or the hole that it closes.
};

/// Sorts the edges by their ends, and drops those that one patch runs both ways.
void cancel_opposite_edges(std::vector<RimEdge>& rim);

/// Calls `visit` with each seam of a sorted rim: the edges between the same two vertices.
template <class Visit>
void for_each_seam(std::span<const RimEdge> rim, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < rim.size(); begin = end) {
    while (end < rim.size() && rim[end].ends() == rim[begin].ends()) ++end;
    visit(rim.subspan(begin, end - begin));
  }
}

/// Leads the two sides of each crack, and of each T-junction, through the same vertices. It ignores
/// how they are wound. The vertices lie in a box whose diagonal is 1, and the rim ends up sorted.
void zip_cracks(std::span<const Point> vertices, std::vector<RimEdge>& rim, std::vector<Cap>& caps);

/// For each patch, 1 to keep it, -1 to turn it over, or 0 to leave it out as a partition, so that
/// the seams of a sorted rim are run as often one way as the other where that is possible.
std::vector<std::int8_t> orient_patches(std::span<const Point> vertices,
                                        std::span<const RimEdge> rim,
                                        std::span<const double> patch_areas);

/// Spans each loop of a rim whose opposite edges are cancelled. At each vertex, as many edges of a
/// patch must start as end.
void fill_holes(std::span<const Point> vertices, std::vector<RimEdge> rim, std::vector<Cap>& caps);

/// Flips the inner edges of the triangles that span a loop, so that they come nearer to where the
/// generalised winding number is a half, less `bulge`. That moves them the way that they face.
void relax_span(std::span<const Point> vertices, std::span<IndexTriangle> span, double bulge = 0);

/// The share of all directions from the origin that a triangle fills, signed by its winding.
inline double winding_share(const Point& a, const Point& b, const Point& c) {
  const double la = length(a), lb = length(b), lc = length(c);
  return std::atan2(dot(a, cross(b, c)),
                    la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb) /
         (2 * std::numbers::pi);
}

inline double area_of(std::span<const Point> vertices, const IndexTriangle& corners) {
  const Point& first = vertices[corners[0]];
  return length(cross(vertices[corners[1]] - first, vertices[corners[2]] - first)) / 2;
}

}  // namespace graze::detail
