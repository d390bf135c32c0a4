#pragma once

#include "convex/core.hpp"

namespace graze::detail::convex {

/// A point `w` of the Minkowski difference `a - b`, and the point of `a` that it came from.
struct Vertex {
  Point w, a;
};

/// The signed distance between two cores. `point` is on `a`, relative to its centre, and
/// `point + distance * normal` is on `b`.
struct Proximity {
  double distance;
  Point normal, point;
};

/// Two cores. Every tolerance is a fraction of their sizes, so a change of unit by a power of two
/// changes no bit of an answer.
struct Pair {
  /// Takes functions that make the cores, so that they are made in place.
  [[gnu::always_inline]] Pair(const auto& make_a, const auto& make_b)
      : a(make_a()),
        b(make_b()),
        offset(b.centre - a.centre),
        extent(a.reach + b.reach + norm1(offset)) {}

  /// Whether eighth powers of its lengths are in range, as the algorithms need.
  bool is_moderate() const { return extent >= 0x1p-30 && extent <= 0x1p30; }

  void make_moderate() {
    if (is_moderate()) [[likely]]
      return;
    const double scale = unit_scale(extent);
    a.rescale(scale);
    b.rescale(scale);
    offset = scale * offset;
    extent *= scale;
    unit_length = 1 / scale;
  }

  [[gnu::always_inline]] Vertex support(const Point& direction) const {
    const Point on_a = a.support(direction);
    return {(on_a - offset) - b.support(-direction), on_a};
  }

  Pair moved_by(const Point& shift_of_b) const {
    Pair moved = *this;
    moved.offset = offset + shift_of_b;
    moved.extent += norm1(shift_of_b);
    return moved;
  }

  /// How far `b` must move along a unit normal to clear `a`.
  double overlap_along(const Point& normal) const { return dot(support(normal).w, normal); }

  bool is_curved() const { return std::max(a.kind, b.kind) > CoreKind::hull; }
  /// Lengths below this are rounding.
  double noise() const { return 4 * epsilon * extent; }
  /// The accuracy to reach. It follows the smaller core, as far as rounding lets it.
  double tolerance() const { return 5e-11 * std::min(a.reach, b.reach) + 2 * noise(); }

  Core a, b;
  Point offset;  // From the centre of `a` to that of `b`.
  double extent;
  double unit_length = 1;
};

}  // namespace graze::detail::convex
