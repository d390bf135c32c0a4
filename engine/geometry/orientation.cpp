#include "geometry/orientation.hpp"

#include <cmath>

namespace graze::detail {
namespace {

// Shewchuk's first-stage bounds (3 and 7 units of 2^-53, times the permanent), rounded up.
constexpr double orient2d_error = 4 * 0x1p-53;
constexpr double orient3d_error = 8 * 0x1p-53;
// A product that underflows is off by at most 2^-1075. This covers several, and is itself normal,
// since arithmetic on subnormal numbers is slow.
constexpr double underflow_error = 0x1p-1000;

TwoTerms negated(TwoTerms value) { return {-value.high, -value.low}; }

[[gnu::noinline]] int exact_orient3d(const Point& a, const Point& b, const Point& c,
                                     const Point& d) {
  // Flush faces along an axis, and shared corners, are the usual ways to get here.
  for (int i = 0; i < 3; ++i) {
    if (b[i] == a[i] && c[i] == a[i] && d[i] == a[i]) return 0;
  }
  if (d == a || d == b || d == c) return 0;
  return triple_product_sign(exact_vector(a, b), exact_vector(a, c), exact_vector(a, d));
}

/// The part of `orient3d` that does not depend on its last point.
class PlaneThrough {
 public:
  [[gnu::always_inline]] PlaneThrough(const Point& a, const Point& b, const Point& c)
      : a_(a), b_(b), c_(c) {
    const Point u = b - a;
    const Point v = c - a;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const double left = u[(i + 1) % 3] * v[(i + 2) % 3];
      const double right = u[(i + 2) % 3] * v[(i + 1) % 3];
      normal_[i] = left - right;
      errors_[i] = orient3d_error * (std::abs(left) + std::abs(right)) + underflow_error;
    }
  }

  [[gnu::always_inline]] int side_of(const Point& d) const {
    const Point w = d - a_;
    const double determinant = dot(normal_, w);
    const double error =
        dot(errors_, {std::abs(w[0]), std::abs(w[1]), std::abs(w[2])}) + underflow_error;
    // The sign is a coin toss, so it is not branched on.
    if (std::abs(determinant) > error) return 2 * static_cast<int>(determinant > 0) - 1;
    return exact_orient3d(a_, b_, c_, d);
  }

 private:
  const Point &a_, &b_, &c_;
  Point normal_, errors_;
};

}  // namespace

int orient2d(const Point& a, const Point& b, const Point& c, int axis) {
  const int x = axis == 2 ? 0 : axis + 1;
  const int y = axis == 0 ? 2 : axis - 1;
  const double left = (b[x] - a[x]) * (c[y] - a[y]);
  const double right = (b[y] - a[y]) * (c[x] - a[x]);
  const double error = orient2d_error * (std::abs(left) + std::abs(right)) + underflow_error;
  if (std::abs(left - right) > error) return left > right ? 1 : -1;

  ExactSum sum;
  sum.add_product(exact_difference(b[x], a[x]), exact_difference(c[y], a[y]), {1, 0});
  sum.add_product(exact_difference(b[y], a[y]), exact_difference(c[x], a[x]), {-1, 0});
  return sum.sign();
}

int orient3d(const Point& a, const Point& b, const Point& c, const Point& d) {
  return PlaneThrough(a, b, c).side_of(d);
}

std::array<int, 3> sides_of_plane(const Triangle& plane, const Triangle& points) {
  const PlaneThrough through(plane[0], plane[1], plane[2]);
  return {through.side_of(points[0]), through.side_of(points[1]), through.side_of(points[2])};
}

ExactVector exact_vector(const Point& from, const Point& to) {
  return {exact_difference(to[0], from[0]), exact_difference(to[1], from[1]),
          exact_difference(to[2], from[2])};
}

ExactSum triple_product(const ExactVector& u, const ExactVector& v, const ExactVector& w) {
  ExactSum sum;
  for (int i = 0; i < 3; ++i) {
    sum.add_product(u[(i + 1) % 3], v[(i + 2) % 3], w[i]);
    sum.add_product(u[(i + 2) % 3], v[(i + 1) % 3], negated(w[i]));
  }
  return sum;
}

int triple_product_sign(const ExactVector& u, const ExactVector& v, const ExactVector& w) {
  return triple_product(u, v, w).sign();
}

}  // namespace graze::detail
