#pragma once

#include <array>
#include <cstddef>

#include "tree/tree.hpp"

namespace graze::detail {

/// A symmetric matrix, as xx, yy, zz, xy, yz, zx.
using Symmetric3 = std::array<float, 6>;

inline Symmetric3 outer_product(const Float3& v) {
  return {v[0] * v[0], v[1] * v[1], v[2] * v[2], v[0] * v[1], v[1] * v[2], v[2] * v[0]};
}

/// The spread of some triangles, weighted by area so that dense patches do not tilt their box.
struct Moments {
  float weight;  // Never zero.
  Float3 mean;
  Symmetric3 covariance;

  float squared_radius() const { return covariance[0] + covariance[1] + covariance[2]; }
};

inline Moments merged(const Moments& a, const Moments& b) {
  Moments result;
  result.weight = a.weight + b.weight;
  const float share_a = a.weight / result.weight;
  const float share_b = b.weight / result.weight;
  Float3 step;
  for (int i = 0; i < 3; ++i) {
    step[i] = b.mean[i] - a.mean[i];
    result.mean[i] = a.mean[i] + share_b * step[i];
  }
  const Symmetric3 between = outer_product(step);
  for (std::size_t i = 0; i < between.size(); ++i) {
    result.covariance[i] =
        share_a * (a.covariance[i] + share_b * between[i]) + share_b * b.covariance[i];
  }
  return result;
}

}  // namespace graze::detail
