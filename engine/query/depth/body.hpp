#pragma once

// A shape with its compounds opened out.

#include <optional>
#include <vector>

#include "query/depth/obstacle.hpp"
#include "shape/kinds.hpp"

namespace graze::detail::depth {

/// Bounds along the world's axes.
struct WorldBounds {
  /// Whether they come within `reach` of `other`, once that is moved.
  bool are_near(const WorldBounds& other, const Vector& move, double reach) const;

  Vector low{infinity, infinity, infinity};
  Vector high{-infinity, -infinity, -infinity};
};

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

  Operand operand;
  const ModelData* model;  // Null for a convex shape.
  WorldBounds bounds;
};

struct Body {
  explicit Body(const Operand& operand);

  /// A point of the members, of which there must be one.
  Point farthest_along(const Vector& direction) const;
  bool has_open_mesh() const;

  std::vector<Member> members;
  std::vector<PlacedHalfSpace> half_spaces;
  WorldBounds bounds;   // Of the members.
  double size = 0;      // Half the diagonal of a lone member's bounds, and about that for several.
  double farthest = 0;  // Bounds the coordinates that are rounded in placing it.
  bool is_curved = false;

 private:
  void add(const Operand& operand);
};

}  // namespace graze::detail::depth
