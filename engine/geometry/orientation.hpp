#pragma once

// Exact signs of determinants, for any coordinates up to 1e100, subnormal ones included. Each
// tries doubles under an error bound first, and allocates nothing.

#include <array>

#include "base/point.hpp"
#include "geometry/exact_sum.hpp"

namespace graze::detail {

/// 1 if `a`, `b`, `c` turn anticlockwise when seen from the positive end of coordinate `axis`,
/// -1 if clockwise, 0 if they appear on one line.
int orient2d(const Point& a, const Point& b, const Point& c, int axis);

/// The sign of `(b - a) x (c - a) . (d - a)`: 1 if `d` is above the anticlockwise face `abc`.
int orient3d(const Point& a, const Point& b, const Point& c, const Point& d);

/// `orient3d` of the corners of `plane` and each of `points`.
std::array<int, 3> sides_of_plane(const Triangle& plane, const Triangle& points);

/// A vector between two points, without rounding.
using ExactVector = std::array<TwoTerms, 3>;
ExactVector exact_vector(const Point& from, const Point& to);

/// `u x v . w`, without rounding.
ExactSum triple_product(const ExactVector& u, const ExactVector& v, const ExactVector& w);

/// The sign of `u x v . w`, always by exact arithmetic.
int triple_product_sign(const ExactVector& u, const ExactVector& v, const ExactVector& w);

}  // namespace graze::detail
