#pragma once

#include "base/direction.hpp"
#include "base/matrix.hpp"

namespace graze::detail {

/// A rotation, as a quaternion of any length.
struct Quaternion {
  /// A unit one, by the length of `angles` about it. It takes a series and not a sine, whose last
  /// bit may differ between processors.
  static Quaternion by(const Point& angles) {
    const double square = dot(angles, angles) / 4;
    if (square > 1.0 / 16) {
      const Quaternion half = by(0.5 * angles);
      return (half * half).renormalised();
    }
    const auto series = [square](const std::array<double, 6>& terms) {
      const double fourth = square * square;
      return (terms[0] - square * terms[1]) +
             fourth * ((terms[2] - square * terms[3]) + fourth * (terms[4] - square * terms[5]));
    };
    const double cosine = series({1, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320, 1.0 / 3628800});
    const double sinc = series({1, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800});
    return {cosine, (sinc / 2) * angles};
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

  /// The same, for one that is a unit but for rounding.
  Quaternion renormalised() const {
    const double factor = 1.5 - 0.5 * (w * w + dot(v, v));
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
