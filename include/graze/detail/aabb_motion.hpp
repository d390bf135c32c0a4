#pragma once

// Part of graze/aabb.hpp: moving, inflating, separating and sweeping boxes.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "graze/aabb.hpp"
#include "graze/detail/box_checks.hpp"

namespace graze {
namespace detail {

/// One axis of a sweep, on which the mover travels by exactly `end - start`.
struct AxisSweep {
  double mover_min, mover_max, obstacle_min, obstacle_max, start, end;
};

struct AxisHit {
  double time;
  int axis;
  double sign;
};

/// The first moment at which all axes overlap. Neither box may be empty.
std::optional<AxisHit> first_axis_hit(std::span<const AxisSweep> axes);

/// A lower bound on `row . x + shift` over a box, however that sum is ordered, fused or rounded.
template <int Dim>
double least_value(const Vec<Dim>& row, double shift, const Aabb<Dim>& box) {
  double sum = 0;
  double magnitude = std::abs(shift);
  int terms = 0;
  bool only_signs = true;
  for (int i = 0; i < Dim; ++i) {
    if (row[i] == 0) continue;
    const double term = row[i] * (row[i] > 0 ? box.min()[i] : box.max()[i]);
    sum += term;
    magnitude += std::abs(term);
    ++terms;
    only_signs = only_signs && std::abs(row[i]) == 1;
  }
  // A single rounding is the same for everyone, and keeps order.
  if (terms <= 1 && only_signs) return sum + shift;
  // This sum and the caller's each round Dim + 1 times, by half an epsilon; so does the last step.
  return sum + shift - (Dim + 2) * std::numeric_limits<double>::epsilon() * magnitude;
}

/// A move that takes `from` to at least `to` once the sum is rounded. It is not inline,
/// since -ffast-math would drop the rounding.
double move_reaching(double from, double to);

}  // namespace detail

template <int Dim>
inline Aabb<Dim> Aabb<Dim>::translated(const Vector& offset) const {
  detail::check_numbers(offset, "a move's coordinate");
  Aabb moved = *this;
  moved.min_ += offset;
  moved.max_ += offset;
  return moved;
}

template <int Dim>
template <int Mode, int Options>
Aabb<Dim> Aabb<Dim>::transformed(const Eigen::Transform<double, Dim, Mode, Options>& pose) const {
  static_assert(Mode != Eigen::Projective, "the map must be affine");
  Vector low, high;
  for (int i = 0; i < Dim; ++i) {
    Vector row;
    for (int j = 0; j < Dim; ++j) row[j] = pose(i, j);
    detail::check_numbers(row, "an entry of a pose's rotation", ErrorCode::invalid_pose);
    detail::check_number(pose(i, Dim), "a pose's translation", ErrorCode::invalid_pose);
    low[i] = detail::least_value<Dim>(row, pose(i, Dim), *this);
    high[i] = -detail::least_value<Dim>(-row, -pose(i, Dim), *this);
  }
  return is_empty() ? Aabb() : Aabb(low, high);
}

template <int Dim>
Aabb<Dim> Aabb<Dim>::grown(const Vector& reach) const {
  if (is_empty()) return {};
  return Aabb(Eigen::AlignedBox<double, Dim>(min_ - reach, max_ + reach));
}

template <int Dim>
Aabb<Dim> Aabb<Dim>::inflated(double margin) const {
  detail::check_number(margin, "a margin");
  return grown(Vector::Constant(margin));
}

template <int Dim>
Aabb<Dim> Aabb<Dim>::inflated(const Aabb& body, double margin) const {
  detail::check_number(margin, "a margin");
  return body.is_empty() ? Aabb() : grown(body.size() / 2 + Vector::Constant(margin));
}

template <int Dim>
Vec<Dim> Aabb<Dim>::depths(const Aabb& other) const {
  if (is_empty() || other.is_empty()) return Vector::Constant(-detail::unbounded);
  return (max_ - other.min_).cwiseMin(other.max_ - min_);
}

template <int Dim>
Vec<Dim> Aabb<Dim>::escape_from(const Aabb& obstacle) const {
  Vector escape = Vector::Zero();
  if (!overlaps_strictly(obstacle)) return escape;
  const Vector depth = depths(obstacle);
  const auto axis = std::min_element(depth.data(), depth.data() + Dim) - depth.data();
  escape[axis] = obstacle.max_[axis] - min_[axis] == depth[axis]
                     ? detail::move_reaching(min_[axis], obstacle.max_[axis])
                     : -detail::move_reaching(-max_[axis], -obstacle.min_[axis]);
  return escape;
}

template <int Dim>
auto Aabb<Dim>::first_contact(const Vector& move, const Aabb& obstacle) const
    -> std::optional<Hit> {
  detail::check_numbers(move, "a move's coordinate");
  return obstacle.hit_by(*this, Vector::Zero(), move);
}

template <int Dim>
auto Aabb<Dim>::segment_contact(const Vector& start, const Vector& end) const
    -> std::optional<Hit> {
  detail::check_numbers(start, "a coordinate of a segment's start");
  detail::check_numbers(end, "a coordinate of a segment's end");
  return hit_by(Aabb(start, start), start, end);
}

template <int Dim>
auto Aabb<Dim>::hit_by(const Aabb& mover, const Vector& start, const Vector& end) const
    -> std::optional<Hit> {
  if (is_empty() || mover.is_empty()) return std::nullopt;
  std::array<detail::AxisSweep, Dim> axes;
  for (int i = 0; i < Dim; ++i) {
    axes[i] = {mover.min_[i], mover.max_[i], min_[i], max_[i], start[i], end[i]};
  }
  const std::optional<detail::AxisHit> first = detail::first_axis_hit(axes);
  if (!first) return std::nullopt;
  Hit hit{first->time, Vector::Zero()};
  hit.normal[first->axis] = first->sign;
  return hit;
}

}  // namespace graze
