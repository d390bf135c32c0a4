#pragma once

// How a bulk build divides a set of boxes in two.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "graze/aabb.hpp"

namespace graze::detail {

template <int Dim>
struct BoxCenter {
  std::array<double, Dim> at;
  std::uint32_t index;
};

/// Infinite limits count as zero, so that an unbounded box is no outlier.
template <int Dim>
BoxCenter<Dim> box_center(const Aabb<Dim>& box, std::uint32_t index) {
  const auto half = [](double limit) { return is_finite_number(limit) ? limit / 2 : 0.0; };
  BoxCenter<Dim> center{{}, index};
  for (int i = 0; i < Dim; ++i) center.at[i] = half(box.min()[i]) + half(box.max()[i]);
  return center;
}

/// Reorders two or more centres about the middle of their widest axis, and returns how many come
/// first. Where that leaves under a quarter on one side it takes the median.
template <int Dim>
std::size_t split_centers(std::span<BoxCenter<Dim>> centers) {
  if (centers.size() == 2) return 1;
  std::array<double, Dim> low = centers[0].at, high = low;
  for (const BoxCenter<Dim>& center : centers) {
    for (int i = 0; i < Dim; ++i) {
      low[i] = std::min(low[i], center.at[i]);
      high[i] = std::max(high[i], center.at[i]);
    }
  }
  int axis = 0;
  for (int i = 1; i < Dim; ++i) axis = high[i] - low[i] > high[axis] - low[axis] ? i : axis;

  const double middle = low[axis] / 2 + high[axis] / 2;
  std::size_t below = 0;
  for (BoxCenter<Dim>& center : centers) {
    // Swapping every time costs less than a branch that goes either way at random.
    const bool is_below = center.at[axis] < middle;
    std::swap(center, centers[below]);
    below += is_below;
  }
  if (4 * std::min(below, centers.size() - below) >= centers.size()) return below;

  const std::size_t half = centers.size() / 2;
  std::nth_element(centers.begin(), centers.begin() + half, centers.end(),
                   [axis](const auto& a, const auto& b) { return a.at[axis] < b.at[axis]; });
  return half;
}

}  // namespace graze::detail
