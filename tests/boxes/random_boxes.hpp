#pragma once

#include <limits>

#include "graze/aabb.hpp"
#include "support/random.hpp"

namespace graze::test {

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <int Dim>
Aabb<Dim> all_space() {
  return {Vec<Dim>::Constant(-inf), Vec<Dim>::Constant(inf)};
}

template <int Dim>
Vec<Dim> random_vector(Random& random, double low, double high) {
  Vec<Dim> vector;
  for (int i = 0; i < Dim; ++i) vector[i] = random.uniform(low, high);
  return vector;
}

/// Whole-number limits, so that touching, flat and equal boxes are common.
template <int Dim>
Aabb<Dim> grid_box(Random& random, int max_start, int max_side) {
  Vec<Dim> min, max;
  for (int i = 0; i < Dim; ++i) {
    min[i] = random.integer(0, max_start);
    max[i] = min[i] + random.integer(0, max_side);
  }
  return {min, max};
}

template <int Dim>
Aabb<Dim> scaled(const Aabb<Dim>& box, double scale) {
  return {box.min() * scale, box.max() * scale};
}

}  // namespace graze::test
