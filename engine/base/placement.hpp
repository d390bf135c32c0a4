#pragma once

#include "base/matrix.hpp"

namespace graze::detail {

/// A pose as plain numbers.
struct Placement {
  Matrix rotation;
  Point translation;
  double skew = 0;  // The largest magnitude in R'R - I.

  /// The formula that defines a world-frame vertex, and with it every exact answer.
  Point to_world(const Point& local) const { return rotated(local) + translation; }

  /// The inverse of `to_world`, to within the skew.
  Point to_local(const Point& world) const { return unrotated(world - translation); }

  Point rotated(const Point& v) const { return times(rotation, v); }
  Point unrotated(const Point& v) const { return transposed_times(rotation, v); }

  Triangle to_world(const Triangle& local) const {
    return {to_world(local[0]), to_world(local[1]), to_world(local[2])};
  }
};

inline constexpr Placement identity_placement{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}};

/// The largest magnitude in R'R - I.
inline double skew_of(const Matrix& r) {
  const auto column_dot = [&r](int i, int j) {
    return r[0][i] * r[0][j] + r[1][i] * r[1][j] + r[2][i] * r[2][j];
  };
  const auto worst = [&](int i, int j) {
    return std::max(std::abs(column_dot(i, i) - 1), std::abs(column_dot(i, j)));
  };
  return std::max(std::max(worst(0, 1), worst(1, 2)), worst(2, 0));
}

inline Placement shifted(Placement placement, const Point& shift) {
  placement.translation = placement.translation + shift;
  return placement;
}

/// The product of two placements, `inner` first.
inline Placement composed(const Placement& outer, const Placement& inner) {
  Placement product{{}, outer.to_world(inner.translation)};
  for (int i = 0; i < 3; ++i) product.rotation[i] = inner.unrotated(outer.rotation[i]);
  product.skew = skew_of(product.rotation);
  return product;
}

inline Point column_of(const Placement& placement, int axis) {
  const auto& rows = placement.rotation;
  return {rows[0][axis], rows[1][axis], rows[2][axis]};
}

/// `placement`, in the frame of `frame`. Both are rotations to the last bits, so it has no skew.
[[gnu::always_inline]] inline Placement seen_from(const Placement& frame,
                                                  const Placement& placement) {
  return {{placement.unrotated(column_of(frame, 0)), placement.unrotated(column_of(frame, 1)),
           placement.unrotated(column_of(frame, 2))},
          frame.to_local(placement.translation)};
}

}  // namespace graze::detail
