#pragma once

// Shapes at poses, and the dispatch of a query on their kinds.

#include <string_view>

#include "base/public_types.hpp"
#include "base/subnormals.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail {

/// Any shape, at a pose that has been checked.
struct Operand {
  Operand(const ShapeView& any_shape, const Placement& shape_placement)
      : shape(any_shape), placement(shape_placement) {}
  Operand(ShapeRef any_shape, const Placement& shape_placement)
      : shape(any_shape), placement(shape_placement) {}
  Operand(ShapeRef any_shape, const Pose& pose, std::string_view pose_name)
      : shape(any_shape), placement(checked_placement(pose, pose_name)) {}

  ShapeView shape;
  Placement placement;
};

struct PlacedConvex {
  const Convex& shape;
  const Placement& placement;
};

struct PlacedComposite {
  const Composite& shape;
  const Placement& placement;
};

inline PlacedConvex placed_kind(const Convex& shape, const Placement& at) { return {shape, at}; }
inline PlacedHalfSpace placed_kind(const HalfSpace& shape, const Placement& at) {
  return {shape, at};
}
inline PlacedModel placed_kind(const ModelData& shape, const Placement& at) { return {shape, at}; }
inline PlacedComposite placed_kind(const Composite& shape, const Placement& at) {
  return {shape, at};
}

/// Calls `function` with a `PlacedConvex`, `PlacedHalfSpace`, `PlacedModel` or `PlacedComposite`.
template <class Function>
auto visit_shape(const Operand& operand, const Function& function) {
  return operand.shape.visit(
      [&](const auto& kind) { return function(placed_kind(kind, operand.placement)); });
}

/// A pair query is written for one order of each pair: that of these ranks.
template <class Placed>
inline constexpr int rank = 0;
template <>
inline constexpr int rank<PlacedConvex> = 1;
template <>
inline constexpr int rank<PlacedHalfSpace> = 2;
template <>
inline constexpr int rank<PlacedModel> = 3;

inline bool swapped(bool answer) { return answer; }

/// Calls the overload of `query` for two shapes, so a missing pair fails to compile. A composite
/// comes with the other shape as an `Operand`. An answer to the other order goes through `swapped`.
template <class Query>
auto visit_pair(const Operand& a, const Operand& b, const Query& query) {
  const auto in_order = [&]<class First>(const First& first, const auto& second,
                                         const Operand& second_operand) {
    if constexpr (rank<First> == 0) {
      return query(first, second_operand);
    } else {
      return query(first, second);
    }
  };
  return visit_shape(a, [&]<class A>(const A& placed_a) {
    return visit_shape(b, [&]<class B>(const B& placed_b) {
      if constexpr (rank<A> <= rank<B>) {
        return in_order(placed_a, placed_b, b);
      } else {
        return swapped(in_order(placed_b, placed_a, a));
      }
    });
  });
}

/// The same, from the arguments of a public query.
template <class Query>
auto visit_posed_pair(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                      const Query& query) {
  const KeptSubnormals kept;
  const Operand first(a, pose_a, "pose_a");
  return visit_pair(first, {b, pose_b, "pose_b"}, query);
}

}  // namespace graze::detail
