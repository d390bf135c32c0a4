#include "geometry/ray_triangle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/orientation.hpp"
#include "geometry/triangle_intersection.hpp"

namespace graze::detail {
namespace {

/// The vector `to - from`, not yet rounded.
struct Arrow {
  Point rounded() const { return to - from; }
  ExactVector exact() const { return exact_vector(from, to); }

  Point from, to;
};

Arrow axis_arrow(int axis) {
  Arrow arrow{};
  arrow.to[axis] = 1;
  return arrow;
}

Point cross_magnitudes(const Point& u, const Point& v) {
  return {std::abs(u[1] * v[2]) + std::abs(u[2] * v[1]),
          std::abs(u[2] * v[0]) + std::abs(u[0] * v[2]),
          std::abs(u[0] * v[1]) + std::abs(u[1] * v[0])};
}

/// `u x v . w` in doubles. It is off by at most 2^-50 of `magnitude`, which allows for underflow.
struct RoundedVolume {
  RoundedVolume(const Point& u, const Point& v, const Point& w)
      : value(dot(cross(u, v), w)),
        magnitude(dot(cross_magnitudes(u, v), {std::abs(w[0]), std::abs(w[1]), std::abs(w[2])}) +
                  0x1p-950 * (1 + norm1(w))) {}

  bool has_sure_sign() const { return std::abs(value) > 0x1p-50 * magnitude; }
  bool is_accurate() const { return std::abs(value) > least_accurate_share * magnitude; }

  double value, magnitude;
};

inline int volume_sign(const Arrow& u, const Arrow& v, const Arrow& w) {
  const RoundedVolume volume(u.rounded(), v.rounded(), w.rounded());
  if (volume.has_sure_sign()) return volume.value > 0 ? 1 : -1;
  return triple_product_sign(u.exact(), v.exact(), w.exact());
}

WideNumber exact_volume(const Arrow& u, const Arrow& v, const Arrow& w) {
  return triple_product(u.exact(), v.exact(), w.exact()).rounded();
}

[[gnu::noinline]] std::optional<double> exact_ratio(const Arrow& u, const Arrow& v,
                                                    const Arrow& above, const Arrow& below) {
  const WideNumber a = exact_volume(u, v, above);
  const WideNumber b = exact_volume(u, v, below);
  const double ratio = a.fraction / b.fraction;
  if (ratio < 0) return std::nullopt;
  return std::ldexp(std::abs(ratio), a.exponent - b.exponent);
}

/// `(u x v . above) / (u x v . below)`, unless that is negative. The divisor is not zero.
[[gnu::always_inline]] inline std::optional<double> volume_ratio(const Arrow& u, const Arrow& v,
                                                                 const Arrow& above,
                                                                 const Arrow& below) {
  const RoundedVolume top(u.rounded(), v.rounded(), above.rounded());
  const RoundedVolume bottom(u.rounded(), v.rounded(), below.rounded());
  if (!top.is_accurate() || !bottom.is_accurate()) return exact_ratio(u, v, above, below);
  if ((top.value > 0) != (bottom.value > 0)) return std::nullopt;
  return top.value / bottom.value;
}

/// The signs of `direction x (point - origin)`, which are all 0 on the ray's line.
std::array<int, 3> sides_of_line(const HalfLine& ray, const Point& point) {
  std::array<int, 3> sides;
  for (int axis = 0; axis < 3; ++axis)
    sides[axis] = volume_sign({{}, ray.direction}, {ray.origin, point}, axis_arrow(axis));
  return sides;
}

/// For a point of the ray's line; nothing if it is behind the origin.
std::optional<double> parameter_of(const HalfLine& ray, const Point& point) {
  int axis = 0;
  while (std::abs(ray.direction[axis]) < 1) ++axis;
  const double offset = point[axis] - ray.origin[axis];
  if (offset != 0 && (offset > 0) != (ray.direction[axis] > 0)) return std::nullopt;
  return std::abs(offset / ray.direction[axis]);
}

std::optional<double> earlier(std::optional<double> a, std::optional<double> b) {
  return a && (!b || *a <= *b) ? a : b;
}

/// For an edge that lies in one plane with the ray, and does not hold its origin.
std::optional<double> edge_parameter(const HalfLine& ray, const Point& p, const Point& q) {
  constexpr std::array<int, 3> on_line{};
  const auto sides_p = sides_of_line(ray, p);
  const auto sides_q = sides_of_line(ray, q);
  if (sides_p == on_line || sides_q == on_line) {
    return earlier(sides_p == on_line ? parameter_of(ray, p) : std::nullopt,
                   sides_q == on_line ? parameter_of(ray, q) : std::nullopt);
  }
  if (sides_p == sides_q) return std::nullopt;
  int axis = 0;
  while (sides_p[axis] == 0) ++axis;
  const auto [low, high] = std::minmax(p, q);
  return volume_ratio({low, high}, axis_arrow(axis), {ray.origin, low}, {{}, ray.direction});
}

/// 1 if `p < q`, or else 0, without a branch.
int precedes(const Point& p, const Point& q) {
  const auto order = [](double x, double y) { return int{x < y} - int{y < x}; };
  return int{4 * order(p.x, q.x) + 2 * order(p.y, q.y) + order(p.z, q.z) > 0};
}

bool has_both_signs(const std::array<int, 3>& signs) {
  return std::ranges::min(signs) < 0 && std::ranges::max(signs) > 0;
}

/// Along the triangle's normal, or zero if it is collapsed.
Point exact_normal(const Arrow& u, const Arrow& v) {
  std::array<WideNumber, 3> wide;
  int exponent = std::numeric_limits<int>::min() / 2;
  for (int axis = 0; axis < 3; ++axis) {
    wide[axis] = exact_volume(u, v, axis_arrow(axis));
    if (wide[axis].fraction != 0) exponent = std::max(exponent, wide[axis].exponent);
  }
  Point normal;
  for (int axis = 0; axis < 3; ++axis)
    normal[axis] = std::ldexp(wide[axis].fraction, wide[axis].exponent - exponent);
  return normal;
}

}  // namespace

Point with_extreme_exponent_removed(const Point& v) {
  const int shift = -std::ilogb(max_norm(v));
  return {std::ldexp(v[0], shift), std::ldexp(v[1], shift), std::ldexp(v[2], shift)};
}

std::optional<double> piercing_parameter(const HalfLine& ray, const Triangle& triangle) {
  // The corners are put in order, by counting, so that all copies of a triangle give the same bits.
  const int b_first = precedes(triangle[1], triangle[0]);
  const int c_before_a = precedes(triangle[2], triangle[0]);
  const int c_before_b = precedes(triangle[2], triangle[1]);
  std::array<const Point*, 3> sorted;
  sorted[b_first + c_before_a] = triangle.data();
  sorted[1 - b_first + c_before_b] = &triangle[1];
  sorted[2 - c_before_a - c_before_b] = &triangle[2];
  const Point& a = *sorted[0];
  return volume_ratio({a, *sorted[1]}, {a, *sorted[2]}, {ray.origin, a}, {{}, ray.direction});
}

std::optional<double> first_parameter(const HalfLine& ray, const Triangle& triangle) {
  const Arrow along{{}, ray.direction};
  std::array<int, 3> turns;
  for (int i = 0; i < 3; ++i)
    turns[i] = volume_sign({ray.origin, triangle[i]}, {triangle[i], triangle[(i + 1) % 3]}, along);
  if (has_both_signs(turns)) return std::nullopt;

  if (turns[0] * turns[1] * turns[2] != 0) return piercing_parameter(ray, triangle);
  if (segment_meets_triangle(ray.origin, ray.origin, triangle)) return 0.0;
  std::optional<double> first;
  for (int i = 0; i < 3; ++i) {
    if (turns[i] == 0)
      first = earlier(first, edge_parameter(ray, triangle[i], triangle[(i + 1) % 3]));
  }
  return first;
}

std::optional<Point> facing_normal(const Triangle& triangle, const Point& direction) {
  const Arrow u{triangle[0], triangle[1]};
  const Arrow v{triangle[0], triangle[2]};
  const int side = volume_sign(u, v, {{}, direction});
  if (side == 0) return std::nullopt;
  Point normal = cross(u.rounded(), v.rounded());
  // The last term keeps the squares below clear of underflow.
  if (norm1(normal) <=
      least_accurate_share * norm1(cross_magnitudes(u.rounded(), v.rounded())) + 0x1p-400)
    normal = exact_normal(u, v);
  const double length = -side * std::sqrt(dot(normal, normal));
  return Point{normal[0] / length + 0.0, normal[1] / length + 0.0, normal[2] / length + 0.0};
}

Crossing crossing_along_x(const Point& point, const Triangle& triangle) {
  std::array<int, 3> turns;
  for (int i = 0; i < 3; ++i) turns[i] = orient2d(triangle[i], triangle[(i + 1) % 3], point, 0);
  if (has_both_signs(turns)) return {false, 0};
  const int side = orient3d(triangle[0], triangle[1], triangle[2], point);
  if (side == 0) return {segment_meets_triangle(point, point, triangle), 0};

  for (int i = 0; i < 3; ++i) {
    if (turns[i] != 0) continue;
    const Point edge = triangle[(i + 1) % 3] - triangle[i];
    const double rate = edge[2] != 0 ? -edge[2] : edge[1];
    turns[i] = (rate > 0 ? 1 : 0) - (rate < 0 ? 1 : 0);
  }
  const bool is_ahead = turns == std::array{-side, -side, -side};
  return {false, is_ahead ? -side : 0};
}

}  // namespace graze::detail
