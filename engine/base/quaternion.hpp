#pragma once

#include "base/direction.hpp"
#include "base/matrix.hpp"

namespace graze::detail {

/// A rotation, as a quaternion of any length.
struct Quaternion {
  /// By the length of `angles` about it. It takes a series and not a sine, whose last bit may
  /// differ between processors.
  static Quaternion by(const Point& angles) {
    const double square = dot(angles, angles) / 4;
    if (square > 0x1p-9) {
      const Quaternion half = by(0.5 * angles);
      return (half * half).unit();
    }
    const double tangent_over_angle =
        1 + square * (1.0 / 3 + square * (2.0 / 15 + square * (17.0 / 315 + square * 62 / 2835)));
    return {1, (tangent_over_angle / 2) * angles};
  }

  /// `first` turns first.
  Quaternion operator*(const Quaternion& first) const {
    return {w * first.w - dot(v, first.v), w * first.v + first.w * v + cross(v, first.v)};
  }

  Quaternion inverse() const { return {w, -1.0 * v}; }

  Quaternion unit() const {
    const double factor = 1 / std::sqrt(w * w + dot(v, v));
    return {factor * w, factor * v};
  }

  Point applied_to(const Point& p) const {
    return p + (2 / (w * w + dot(v, v))) * cross(v, w * p + cross(v, p));
  }

  /// For a unit quaternion.
  Matrix matrix() const {
    const auto [x, y, z] = v;
    return {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
             {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
             {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
  }

  double w = 1;
  Point v{};
};

}  // namespace graze::detail
