#include "convex/vector.hpp"

#include "geometry/exact_sum.hpp"

namespace graze::detail::convex {
namespace {

/// Dekker's product, which needs no fused multiply-add.
TwoTerms exact_product(double a, double b) {
  const auto halves = [](double value) {
    const double shifted = (0x1p27 + 1) * value;
    const double high = shifted - (shifted - value);
    return TwoTerms{high, value - high};
  };
  const TwoTerms x = halves(a);
  const TwoTerms y = halves(b);
  const double high = a * b;
  return {high, (((x.high * y.high - high) + x.high * y.low) + x.low * y.high) + x.low * y.low};
}

double product_difference(double a, double b, double c, double d) {
  const TwoTerms left = exact_product(a, b);
  const TwoTerms right = exact_product(c, d);
  const TwoTerms low = exact_difference(left.low, right.low);
  return ((left.high - right.high) + low.high) + low.low;
}

/// Edge `i` of a triangle runs from corner `i` to the next.
Point weights_from_edge(int edge, double along, double across) {
  Point weights;
  weights[edge] = 1 - along - across;
  weights[(edge + 1) % 3] = along;
  weights[(edge + 2) % 3] = across;
  return weights;
}

}  // namespace

Point compensated_cross(const Point& u, const Point& v) {
  return {product_difference(u.y, v.z, u.z, v.y), product_difference(u.z, v.x, u.x, v.z),
          product_difference(u.x, v.y, u.y, v.x)};
}

Point nearest_weights(const Axes& corners) {
  const std::array<Point, 3> starts{corners.x, corners.y, corners.z};
  const std::array<Point, 3> edges{corners.y - corners.x, corners.z - corners.y,
                                   corners.x - corners.z};
  const Point normal = stable_cross(edges[0], edges[1]);
  Point areas, lengths;
  for (int i = 0; i < 3; ++i) {
    areas[i] = dot(normal, cross(starts[i], edges[i]));
    lengths[i] = squared(edges[i]);
  }
  if (areas[0] > 0 && areas[1] > 0 && areas[2] > 0) {
    // In a sliver the weight across is ill-conditioned. The one along then makes up for its error.
    const int base = greatest_axis(lengths);
    const double across = areas[base] / squared(normal);
    const Point start = starts[base] - across * edges[(base + 2) % 3];
    const double along = -dot(start, edges[base]) / lengths[base];
    if (along >= 0 && along + across <= 1) return weights_from_edge(base, along, across);
  }
  Point best{1, 0, 0};
  double least = infinity;
  for (int i = 0; i < 3; ++i) {
    const double along = clamped_ratio(-dot(starts[i], edges[i]), lengths[i]);
    if (areas[i] <= 0 && along > 0 && along < 1) return weights_from_edge(i, along, 0);
    if (const double distance = squared(starts[i] + along * edges[i]); distance < least) {
      least = distance;
      best = weights_from_edge(i, along, 0);
    }
  }
  return best;
}

}  // namespace graze::detail::convex
