#pragma once

#include "base/direction.hpp"
#include "base/matrix.hpp"

namespace graze::detail {

/// From the square of half an angle: the cosine of that half, and its sine over the whole angle. It
/// takes a series and not a sine, whose last bit may differ between processors.
inline std::array<double, 2> half_turn(double square) {
  int halvings = 0;
  for (; square > 1.0 / 16 && halvings < 1024; square /= 4) ++halvings;
  const auto series = [square](const std::array<double, 6>& terms) {
    const double fourth = square * square;
    return (terms[0] - square * terms[1]) +
           fourth * ((terms[2] - square * terms[3]) + fourth * (terms[4] - square * terms[5]));
  };
  double cosine = series({1, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320, 1.0 / 3628800});
  double sinc = series({1, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800});
  for (; halvings > 0; --halvings, square *= 4) {
    const double sine_square = sinc * sinc * square;
    const double per_norm = 1 / (cosine * cosine + sine_square);
    sinc *= cosine * per_norm;
    cosine = (cosine * cosine - sine_square) * per_norm;
  }
  return {cosine, sinc / 2};
}

/// A rotation, as a quaternion of any length.
struct Quaternion {
  /// A unit one, by the length of `angles` about it.
  static Quaternion by(const Point& angles) {
    const auto [cosine, sine_share] = half_turn(dot(angles, angles) / 4);
    return {cosine, sine_share * angles};
  }

  /// As `*this * by({0, 0, angle})`.
  Quaternion after_turn_about_z(double angle) const {
    const auto [c, sine_share] = half_turn(angle * angle / 4);
    const double s = sine_share * angle;
    return {w * c - v.z * s, {v.x * c + v.y * s, v.y * c - v.x * s, v.z * c + w * s}};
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
