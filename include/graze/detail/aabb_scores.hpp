#pragma once

// Part of graze/aabb.hpp: how alike two boxes are.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "graze/aabb.hpp"
#include "graze/detail/box_checks.hpp"

namespace graze {
namespace detail {

/// Indices by falling score and then by index. Throws `Error` for a NaN.
std::vector<std::size_t> rank_scores(const std::vector<double>& scores);

template <int Dim>
void check_scored_box(const Aabb<Dim>& box) {
  if (box.is_bounded()) return;
  throw Error(ErrorCode::invalid_shape, "an unbounded box has no overlap score");
}

/// The volumes of the intersection, the union and the merged box, in a common unit.
struct OverlapVolumes {
  double both = 1, either = 1, merged = 1;
};

template <int Dim>
OverlapVolumes overlap_volumes(const Aabb<Dim>& a, const Aabb<Dim>& b) {
  const Vec<Dim> a_size = a.size(), b_size = b.size();
  const Vec<Dim> both_size = a.intersection(b).size(), merged_size = a.merged(b).size();
  OverlapVolumes volumes;
  double a_volume = 1, b_volume = 1;
  for (int i = 0; i < Dim; ++i) {
    // A power of two as each axis's unit rounds nothing, and keeps long products in range.
    int exponent = 0;
    volumes.merged *= std::frexp(merged_size[i], &exponent);
    volumes.both *= std::ldexp(both_size[i], -exponent);
    a_volume *= std::ldexp(a_size[i], -exponent);
    b_volume *= std::ldexp(b_size[i], -exponent);
  }
  volumes.either = a_volume + b_volume - volumes.both;
  return volumes;
}

}  // namespace detail

template <int Dim>
double iou(const Aabb<Dim>& a, const Aabb<Dim>& b) {
  detail::check_scored_box(a.merged(b));
  if (!a.overlaps_strictly(b)) return 0;
  const detail::OverlapVolumes volumes = detail::overlap_volumes(a, b);
  return volumes.both > 0 ? std::min(volumes.both / volumes.either, 1.0) : 0;
}

template <int Dim>
double giou(const Aabb<Dim>& a, const Aabb<Dim>& b) {
  const double plain = iou(a, b);
  if (a.is_empty() || b.is_empty()) return -1;
  const detail::OverlapVolumes volumes = detail::overlap_volumes(a, b);
  if (volumes.merged == 0) return plain;
  return plain - std::max(volumes.merged - volumes.either, 0.0) / volumes.merged;
}

template <int Dim>
double diou(const Aabb<Dim>& a, const Aabb<Dim>& b) {
  const double plain = iou(a, b);
  if (a.is_empty() || b.is_empty()) return -1;
  Vec<Dim> diagonal = a.merged(b).size();
  const double longest = diagonal.maxCoeff();
  if (longest == 0) return plain;
  diagonal /= longest;
  const Vec<Dim> offset = ((a.min() - b.min()) / longest + (a.max() - b.max()) / longest) / 2;
  return plain - offset.squaredNorm() / diagonal.squaredNorm();
}

template <int Dim>
std::vector<std::size_t> non_maximum_suppression(const std::vector<Aabb<Dim>>& boxes,
                                                 const std::vector<double>& scores,
                                                 double max_iou) {
  detail::check_same_count(boxes.size(), scores.size(), "scores");
  if (!(max_iou >= 0 && max_iou <= 1)) {
    detail::refuse_number(ErrorCode::invalid_argument, "max_iou", max_iou, "from 0 to 1");
  }
  std::vector<std::size_t> kept;
  for (const std::size_t index : detail::rank_scores(scores)) {
    const Aabb<Dim>& box = boxes[index];
    detail::check_scored_box(box);
    const auto suppresses = [&](std::size_t better) {
      return detail::limits_overlap(box, boxes[better]) && iou(box, boxes[better]) > max_iou;
    };
    if (std::none_of(kept.begin(), kept.end(), suppresses)) kept.push_back(index);
  }
  return kept;
}

}  // namespace graze
