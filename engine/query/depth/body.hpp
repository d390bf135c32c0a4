#pragma once

// A shape with its composites opened out.

#include <optional>
#include <vector>

#include "query/depth/obstacle.hpp"
#include "shape/model/outline.hpp"
#include "shape/operand.hpp"

namespace graze::detail::depth {

/// Whether two boxes come within `reach` on every axis, once `b` is moved.
inline bool are_near(const Bounds& a, const Bounds& b, const Point& move, double reach) {
  return greatest_coordinate(greater(b.min + move - a.max, a.min - b.max - move)) <= reach;
}

/// A model or a bounded convex shape.
struct Member {
  explicit Member(const Operand& given);

  /// The shape itself, or the hull of a model.
  Piece hull() const;
  /// Whether it is all of its hull.
  bool is_convex() const;
  bool is_open_mesh() const { return model != nullptr && !model->outline().is_closed; }
  /// Triangle `index` of a model, facing out, or else the whole shape.
  Piece piece(std::uint32_t index) const;
  /// The same, but a triangle is wound as in its mesh, which takes no derived data.
  Piece piece_as_given(std::uint32_t index) const {
    return model != nullptr ? Piece(operand.placement.to_world(model->mesh.triangle(index)))
                            : hull();
  }

  Operand operand;
  const ModelData* model;  // Null for a convex shape.
  Bounds bounds;
};

struct Body {
  explicit Body(const Operand& operand);

  /// A point of the members, of which there must be one.
  Point farthest_along(const Point& direction) const;
  bool has_open_mesh() const;

  std::vector<Member> members;
  std::vector<PlacedHalfSpace> half_spaces;
  Bounds bounds;        // Of the members.
  double size = 0;      // Half the diagonal of a lone member's bounds, and about that for several.
  double farthest = 0;  // Bounds the coordinates that are rounded in placing it.
  bool is_curved = false;

 private:
  void add(const Operand& operand);
};

}  // namespace graze::detail::depth
