#pragma once

// Part of graze/aabb.hpp: making, measuring and combining boxes.

#include <algorithm>
#include <cmath>

#include "graze/aabb.hpp"
#include "graze/detail/box_checks.hpp"

namespace graze {
namespace detail {

/// The product of all sides but `skipped`, in which zero outweighs infinity.
template <class Vector>
double side_product(const Vector& sides, int skipped = -1) {
  double product = 1;
  for (int i = 0; i < sides.size(); ++i) {
    if (i == skipped) continue;
    if (sides[i] == 0 || product == 0) return 0;
    product *= sides[i];
  }
  return product;
}

/// `overlaps` without branches, and wrong only for an empty box against all of space.
template <int Dim>
inline bool limits_overlap(const Aabb<Dim>& a, const Aabb<Dim>& b) {
  bool overlap = true;
  for (int i = 0; i < Dim; ++i) {
    overlap &= a.min()[i] <= b.max()[i];
    overlap &= b.min()[i] <= a.max()[i];
  }
  return overlap;
}

}  // namespace detail

template <int Dim>
inline Aabb<Dim>::Aabb() {
  for (int i = 0; i < Dim; ++i) {
    min_[i] = detail::unbounded;
    max_[i] = -detail::unbounded;
  }
}

template <int Dim>
inline Aabb<Dim>::Aabb(const Vector& min, const Vector& max) : min_(min), max_(max) {
  for (int i = 0; i < Dim; ++i) {
    if (!detail::are_limits(min[i], max[i])) detail::refuse_limits(i, min[i], max[i]);
  }
}

template <int Dim>
Aabb<Dim>::Aabb(const Eigen::AlignedBox<double, Dim>& box) : Aabb() {
  for (int i = 0; i < Dim; ++i) {
    if (detail::is_nan(box.min()[i]) || detail::is_nan(box.max()[i])) {
      detail::refuse_limits(i, box.min()[i], box.max()[i]);
    }
  }
  if (!box.isEmpty()) *this = Aabb(box.min(), box.max());
}

template <int Dim>
Aabb<Dim> Aabb<Dim>::from_center(const Vector& center, const Vector& size) {
  detail::check_numbers(center, "a coordinate of a box's centre", ErrorCode::invalid_shape);
  for (int i = 0; i < Dim; ++i) {
    const bool is_infinite = detail::magnitude_bits(size[i]) == detail::infinite_magnitude;
    if (!is_infinite || size[i] < 0) detail::check_length(size[i], "a box's size");
  }
  return Aabb(center - size / 2, center + size / 2);
}

template <int Dim>
template <class Points>
Aabb<Dim> Aabb<Dim>::from_points(const Points& points) {
  Aabb box;
  for (const auto& point : points) {
    detail::check_numbers(point, "a point's coordinate");
    box = box.merged(Aabb(point, point));
  }
  return box;
}

template <int Dim>
Eigen::AlignedBox<double, Dim> Aabb<Dim>::to_eigen() const {
  if (is_empty()) return {};
  return {min_, max_};
}

template <int Dim>
bool Aabb<Dim>::is_bounded() const {
  const Vector sides = size();
  return std::all_of(sides.data(), sides.data() + Dim, detail::is_finite_number);
}

template <int Dim>
inline Vec<Dim> Aabb<Dim>::center() const {
  Vector middle;
  for (int i = 0; i < Dim; ++i) middle[i] = min_[i] == -max_[i] ? 0 : min_[i] / 2 + max_[i] / 2;
  return middle;
}

template <int Dim>
inline Vec<Dim> Aabb<Dim>::size() const {
  Vector sides;
  for (int i = 0; i < Dim; ++i) sides[i] = std::max(max_[i] - min_[i], 0.0);
  return sides;
}

template <int Dim>
double Aabb<Dim>::volume() const {
  return detail::side_product(size());
}

template <int Dim>
double Aabb<Dim>::perimeter() const {
  if (Dim == 1) return 0;
  const Vector sides = size();
  double sum = 0;
  for (int i = 0; i < Dim; ++i) sum += detail::side_product(sides, i);
  return 2 * sum;
}

template <int Dim>
std::vector<Vec<Dim>> Aabb<Dim>::corners() const {
  static_assert(Dim <= 24, "too many corners to list");
  std::vector<Vector> all(is_empty() ? 0 : std::size_t{1} << Dim);
  for (std::size_t k = 0; k < all.size(); ++k) {
    for (int i = 0; i < Dim; ++i) all[k][i] = (k >> i) & 1 ? max_[i] : min_[i];
  }
  return all;
}

template <int Dim>
bool Aabb<Dim>::contains(const Vector& point) const {
  detail::check_numbers(point, "a point's coordinate");
  return to_eigen().contains(point);
}

template <int Dim>
bool Aabb<Dim>::contains(const Aabb& other) const {
  return other.is_empty() || to_eigen().contains(other.to_eigen());
}

template <int Dim>
double Aabb<Dim>::distance_to(const Vector& point) const {
  detail::check_numbers(point, "a point's coordinate");
  return is_empty() ? detail::unbounded : to_eigen().exteriorDistance(point);
}

template <int Dim>
inline bool Aabb<Dim>::overlaps(const Aabb& other) const {
  return detail::limits_overlap(*this, other) && !is_empty() && !other.is_empty();
}

template <int Dim>
inline bool Aabb<Dim>::overlaps_strictly(const Aabb& other) const {
  for (int i = 0; i < Dim; ++i) {
    if (min_[i] >= other.max_[i] || other.min_[i] >= max_[i]) return false;
  }
  return true;
}

template <int Dim>
inline Aabb<Dim> Aabb<Dim>::merged(const Aabb& other) const {
  Aabb both;
  for (int i = 0; i < Dim; ++i) {
    both.min_[i] = std::min(min_[i], other.min_[i]);
    both.max_[i] = std::max(max_[i], other.max_[i]);
  }
  return both;
}

template <int Dim>
Aabb<Dim> Aabb<Dim>::intersection(const Aabb& other) const {
  return Aabb(to_eigen().intersection(other.to_eigen()));
}

template <int Dim>
std::ostream& operator<<(std::ostream& out, const Aabb<Dim>& box) {
  if (box.is_empty()) return out << "empty";
  for (int i = 0; i < Dim; ++i) {
    out << (i == 0 ? "[" : " x [") << box.min()[i] << ", " << box.max()[i] << ']';
  }
  return out;
}

}  // namespace graze
