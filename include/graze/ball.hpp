#pragma once

#include <algorithm>

#include "graze/aabb.hpp"
#include "graze/detail/box_checks.hpp"
#include "graze/obb.hpp"

namespace graze {

/// The points within a radius of a centre: a disc in 2D, a solid sphere in 3D. Touching counts in
/// every test, and whatever a ball meets also meets its `bounds`.
template <int Dim>
class Ball {
 public:
  using Vector = Vec<Dim>;  ///< A point or a move.

  /// Throws `Error` for a negative radius, or a number that is not finite.
  Ball(const Vector& center, double radius) : center_(center), radius_(radius) {
    detail::check_numbers(center, "a coordinate of a ball's centre", ErrorCode::invalid_shape);
    detail::check_length(radius, "a ball's radius");
  }

  const Vector& center() const { return center_; }  ///< As given.
  double radius() const { return radius_; }         ///< As given; it may be zero.
  /// The least box around the ball.
  Aabb<Dim> bounds() const { return Aabb<Dim>(center_, center_).inflated(radius_); }
  /// Moved by `offset`.
  Ball translated(const Vector& offset) const { return Ball(center_ + offset, radius_); }

  /// Zero inside the ball.
  double distance_to(const Vector& point) const {
    detail::check_numbers(point, "a point's coordinate");
    return std::max((point - center_).norm() - radius_, 0.0);
  }

  /// The boundary counts as inside.
  bool contains(const Vector& point) const {
    return distance_to(point) == 0 && bounds().contains(point);
  }

  /// Whether the two share a point, to the rounding of one distance.
  bool overlaps(const Ball& other) const {
    return (other.center_ - center_).norm() <= radius_ + other.radius_ &&
           bounds().overlaps(other.bounds());
  }
  bool overlaps(const Aabb<Dim>& box) const {
    return box.distance_to(center_) <= radius_ && bounds().overlaps(box);
  }
  template <int D>
  requires(D == Dim) bool overlaps(const Obb<D>& box) const {
    return bounds().overlaps(box.bounds()) && box.distance_to(center_) <= radius_;
  }

 private:
  Vector center_;
  double radius_;
};

using Ball2 = Ball<2>;  ///< A disc.
using Ball3 = Ball<3>;  ///< A solid sphere.

}  // namespace graze
