#pragma once

// Queries tell shapes apart only by what they can do: convex, half-space, mesh or compound.

#include <string_view>

#include "base/placement.hpp"
#include "base/subnormals.hpp"
#include "convex/convex.hpp"
#include "graze/shape.hpp"
#include "shape/model_data.hpp"

namespace graze::detail {

/// Any shape, at a pose that has been checked.
struct Operand {
  Operand(ShapeRef any_shape, const Placement& shape_placement)
      : shape(any_shape), placement(shape_placement) {}
  Operand(ShapeRef any_shape, const Pose& pose, std::string_view pose_name)
      : shape(any_shape), placement(checked_placement(pose, pose_name)) {}

  ShapeRef shape;
  Placement placement;
};

struct PlacedConvex {
  Convex shape;
  const Placement& placement;
};

struct PlacedCompound {
  const Compound& compound;
  const Placement& placement;
};

/// The shape must be bounded and convex.
inline Convex convex_of(ShapeRef shape) {
  switch (shape.type()) {
    case ShapeType::sphere:
      return Convex(*shape.get_if<Sphere>());
    case ShapeType::box:
      return Convex(*shape.get_if<Box>());
    case ShapeType::capsule:
      return Convex(*shape.get_if<Capsule>());
    case ShapeType::cylinder:
      return Convex(*shape.get_if<Cylinder>());
    case ShapeType::cone:
      return Convex(*shape.get_if<Cone>());
    case ShapeType::ellipsoid:
      return Convex(*shape.get_if<Ellipsoid>());
    case ShapeType::convex_hull:
      return Convex(*shape.get_if<ConvexHull>());
    default:
      return Convex(*shape.get_if<SupportShape>());
  }
}

/// Calls `function` with a `PlacedCompound`, `PlacedConvex`, `PlacedHalfSpace` or `PlacedModel`.
template <class Function>
auto visit_shape(const Operand& operand, const Function& function) {
  const auto& [shape, placement] = operand;
  if (const auto* model = shape.get_if<Model>())
    return function(PlacedModel{ModelData::of(*model), placement});
  if (const auto* compound = shape.get_if<Compound>())
    return function(PlacedCompound{*compound, placement});
  if (const auto* half_space = shape.get_if<HalfSpace>())
    return function(PlacedHalfSpace(*half_space, placement));
  return function(PlacedConvex{convex_of(shape), placement});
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

/// Calls the overload of `query` for two shapes, so a missing pair fails to compile. A compound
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
