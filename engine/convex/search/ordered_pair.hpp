#pragma once

#include "convex/search/pair.hpp"

namespace graze::detail::convex {

/// Two shapes in the order that the algorithms want. It turns what they find about the cores, in
/// the pair's unit, into answers in the caller's order and the world's unit.
struct OrderedPair : Pair {
  [[gnu::always_inline]] OrderedPair(const auto& make_a, const auto& make_b, bool reversed,
                                     bool exact)
      : Pair(make_a, make_b),
        is_reversed(reversed),
        is_exact(exact),
        rounding(a.shape->rounding + b.shape->rounding) {}

  double from_world(double world_length) const {
    return unit_length == 1 ? world_length : world_length / unit_length;
  }

  /// Cores that are farther apart than this belong to shapes that do not meet. Polytopes that are
  /// nearer go to the exact test, and curved shapes count as touching.
  double clear_distance() const {
    if (!is_exact) return from_world(rounding) + noise();
    return from_world(a.vertex_error(a.reach * unit_length) +
                      b.vertex_error(b.reach * unit_length)) +
           4 * noise();
  }

  /// Polytopes that are found to overlap by more than this do meet.
  double sure_depth() const { return clear_distance() + 1e-10 * extent; }

  [[gnu::always_inline]] ConvexSeparation apart(const Proximity& cores) const {
    double gap = gap_of(cores);
    if (gap <= 0) [[unlikely]] {
      gap = std::max(0x1p-64 * extent * unit_length, std::numeric_limits<double>::denorm_min());
    }
    return result(cores, a.shape->rounding, gap);
  }

  [[gnu::always_inline]] ConvexSeparation overlapping(const Proximity& cores) const {
    return result(cores, a.shape->rounding, std::min(0.0, gap_of(cores)));
  }

  /// The point on `a` is inside `b` if the cores overlap.
  [[gnu::always_inline]] ConvexSeparation common_point(const Proximity& cores) const {
    return result(cores, std::clamp(unit_length * cores.distance, 0.0, a.shape->rounding), 0);
  }

  bool is_reversed, is_exact;
  double rounding;  // Of both shapes, in the world's unit.

 private:
  double gap_of(const Proximity& cores) const { return unit_length * cores.distance - rounding; }

  /// `advance` takes the witness on the core of `a` to the one on its shape.
  [[gnu::always_inline]] ConvexSeparation result(const Proximity& cores, double advance,
                                                 double gap) const {
    const double to_first = is_reversed ? advance + gap : advance;
    const double to_second = is_reversed ? advance : advance + gap;
    const Point on_core =
        a.kind == CoreKind::point ? a.centre : a.centre + unit_length * cores.point;
    // Adding to zero turns a negative zero into a positive one.
    return {gap, on_core + to_first * cores.normal, on_core + to_second * cores.normal,
            is_reversed ? Point{} - cores.normal : Point{} + cores.normal};
  }
};

/// Gives an order that does not depend on the caller's, so that swapping two shapes changes no
/// distance.
[[gnu::always_inline]] inline bool comes_after(const Convex& a, const Placement& placement_a,
                                               const Convex& b, const Placement& placement_b) {
  if (a.kind != b.kind) return a.kind > b.kind;
  // The formula for two points is symmetric already.
  if (a.kind == CoreKind::point) return false;
  const double x_a = placement_a.translation[0], x_b = placement_b.translation[0];
  if (x_a != x_b) [[likely]]
    return x_a > x_b;
  return centre_of(a, placement_a) > centre_of(b, placement_b);
}

/// Picks without a branch, which the order of two like shapes would defeat.
template <typename T>
const T& pick(const T& first, const T& second, bool take_second) {
  const std::array<const T*, 2> both{&first, &second};
  return *both[take_second];
}

}  // namespace graze::detail::convex
