#include "geometry/triangle_intersection.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "geometry/orientation.hpp"

namespace graze::detail {
namespace {

using Signs = std::array<int, 3>;

constexpr int next(int corner) { return corner == 2 ? 0 : corner + 1; }

bool all_on_one_side(const Signs& s) { return std::abs(s[0] + s[1] + s[2]) == 3; }
bool all_zero(const Signs& s) { return (s[0] | s[1] | s[2]) == 0; }
bool mixed(const Signs& s) { return std::ranges::min(s) < 0 && std::ranges::max(s) > 0; }

bool bounds_overlap(const Triangle& a, const Triangle& b) {
  bool apart = false;
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
    const auto low = [i](const Triangle& t) {
      return std::min(std::min(t[0][i], t[1][i]), t[2][i]);
    };
    const auto high = [i](const Triangle& t) {
      return std::max(std::max(t[0][i], t[1][i]), t[2][i]);
    };
    apart |= std::min(high(a), high(b)) < std::max(low(a), low(b));
  }
  return !apart;
}

/// Whether, seen along `axis`, all of `other` is strictly outside one edge of `triangle`. Both
/// sides of a triangle that appears flat are outside, as its edges run both ways.
bool an_edge_separates(const Triangle& triangle, const Triangle& other, int axis) {
  const int outside = orient2d(triangle[0], triangle[1], triangle[2], axis) < 0 ? 1 : -1;
  for (int i = 0; i < 3; ++i) {
    const auto is_outside = [&](const Point& point) {
      return orient2d(triangle[i], triangle[next(i)], point, axis) == outside;
    };
    if (std::ranges::all_of(other, is_outside)) return true;
  }
  return false;
}

/// An axis along which the triangle has area, or -1 if it is collapsed.
int axis_with_area(const Triangle& triangle) {
  for (int axis = 0; axis < 3; ++axis) {
    if (orient2d(triangle[0], triangle[1], triangle[2], axis) != 0) return axis;
  }
  return -1;
}

/// For triangles in one plane. Disjoint ones are parted by an edge's line, unless they all lie on
/// one line, where their bounds part them.
bool coplanar_triangles_meet(const Triangle& a, const Triangle& b) {
  if (!bounds_overlap(a, b)) return false;
  const auto meet_along = [&](int axis) {
    return !an_edge_separates(a, b, axis) && !an_edge_separates(b, a, axis);
  };
  const int axis = std::max(axis_with_area(a), axis_with_area(b));
  return axis >= 0 ? meet_along(axis) : meet_along(0) && meet_along(1) && meet_along(2);
}

/// For a segment whose ends are on the given sides of the triangle's plane.
bool sided_segment_meets(const Point& p, const Point& q, int side_p, int side_q,
                         const Triangle& triangle) {
  if (side_p * side_q > 0) return false;
  const auto turn = [&](int i) { return orient3d(p, q, triangle[i], triangle[next(i)]); };
  const Signs turns{turn(0), turn(1), turn(2)};
  if (side_p != side_q) return !mixed(turns);
  // The segment is in the plane, or the triangle is collapsed and may be skew to it.
  return all_zero(turns) && coplanar_triangles_meet({p, q, q}, triangle);
}

bool an_edge_meets(const Triangle& edges, const Signs& sides, const Triangle& triangle) {
  for (int i = 0; i < 3; ++i) {
    if (sided_segment_meets(edges[i], edges[next(i)], sides[i], sides[next(i)], triangle)) {
      return true;
    }
  }
  return false;
}

/// The corner that is alone on its side of a plane that the triangle properly crosses.
int lone_corner(const Signs& sides) {
  return 2 * static_cast<int>(sides[0] == sides[1]) + static_cast<int>(sides[0] == sides[2]);
}

/// The corners after `corner`, in the triangle's order if `turn` is 1 and against it if -1.
std::pair<const Point&, const Point&> other_corners(const Triangle& triangle, int corner,
                                                    int turn) {
  return {triangle[(corner + 3 + turn) % 3], triangle[(corner + 3 - turn) % 3]};
}

/// Guigue and Devillers' test, for triangles that cross each other's plane with no corner on it:
/// each cuts an interval from the line where the planes meet, and two signs compare their ends.
bool crossing_intervals_overlap(const Triangle& a, const Signs& sides_a, const Triangle& b,
                                const Signs& sides_b) {
  const int i = lone_corner(sides_a);
  const int j = lone_corner(sides_b);
  const auto [a1, a2] = other_corners(a, i, sides_b[j]);
  const auto [b1, b2] = other_corners(b, j, sides_a[i]);
  return std::max(orient3d(a[i], a1, b[j], b1), orient3d(a[i], a2, b2, b[j])) <= 0;
}

/// Whether `other` meets the points of `triangle` where a ray from its first corner leaves it.
bool far_side_meets(const Triangle& triangle, const Triangle& other) {
  const auto& [apex, p, q] = triangle;
  if (!segment_meets_triangle(p, q, {apex, apex, apex})) {
    return segment_meets_triangle(p, q, other);
  }
  return (p != apex && segment_meets_triangle(p, p, other)) ||
         (q != apex && segment_meets_triangle(q, q, other));
}

Triangle starting_at(Triangle triangle, const Point& corner) {
  std::rotate(triangle.begin(), std::ranges::find(triangle, corner), triangle.end());
  return triangle;
}

/// The corner that is neither `p` nor `q`; `p` if there is none.
Point third_corner(const Triangle& triangle, const Point& p, const Point& q) {
  for (const Point& corner : triangle) {
    if (corner != p && corner != q) return corner;
  }
  return p;
}

/// Whether the triangles `pqa` and `pqb` meet off their common edge.
bool folded_together(const Point& p, const Point& q, const Point& a, const Point& b) {
  if (orient3d(p, q, a, b) != 0) return false;
  const int axis = std::max(axis_with_area({p, q, a}), axis_with_area({p, q, b}));
  if (axis >= 0) return orient2d(p, q, a, axis) == orient2d(p, q, b, axis);
  // Along one line, the order of points is their lexicographic order.
  return std::max(a, b) < std::min(p, q) || std::min(a, b) > std::max(p, q);
}

}  // namespace

bool triangles_meet(const Triangle& a, const Triangle& b) {
  if (!bounds_overlap(a, b)) return false;
  const Signs sides_b = sides_of_plane(a, b);
  if (all_on_one_side(sides_b)) return false;
  if (all_zero(sides_b) && axis_with_area(a) >= 0) return coplanar_triangles_meet(a, b);
  const Signs sides_a = sides_of_plane(b, a);
  if (all_on_one_side(sides_a)) return false;

  const auto product = [](const Signs& s) { return s[0] * s[1] * s[2]; };
  if (product(sides_a) * product(sides_b) != 0) {
    return crossing_intervals_overlap(a, sides_a, b, sides_b);
  }
  return an_edge_meets(a, sides_a, b) || an_edge_meets(b, sides_b, a);
}

bool segment_meets_triangle(const Point& p, const Point& q, const Triangle& triangle) {
  if (!bounds_overlap({p, q, q}, triangle)) return false;
  const auto& [a, b, c] = triangle;
  return sided_segment_meets(p, q, orient3d(a, b, c, p), orient3d(a, b, c, q), triangle);
}

bool triangles_meet_beyond_shared_corners(const Triangle& a, const Triangle& b) {
  Triangle shared{};
  int count = 0;
  for (const Point& corner : a) {
    const bool seen =
        std::find(shared.begin(), shared.begin() + count, corner) != shared.begin() + count;
    if (!seen && std::ranges::find(b, corner) != b.end()) shared[count++] = corner;
  }
  const Point& p = shared[0];
  const Point& q = shared[1];
  switch (count) {
    case 0:
      return triangles_meet(a, b);
    case 1:
      // Scanners leave thousands of triangles collapsed to one point, and every pair comes here.
      if (a == Triangle{p, p, p} || b == Triangle{p, p, p}) return false;
      return far_side_meets(starting_at(a, p), b) || far_side_meets(starting_at(b, p), a);
    case 2:
      return folded_together(p, q, third_corner(a, p, q), third_corner(b, p, q));
    default:
      return true;
  }
}

}  // namespace graze::detail
