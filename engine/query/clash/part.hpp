#pragma once

#include <optional>

#include "query/clash/surface.hpp"
#include "shape/operand.hpp"

namespace graze::detail::clash {

/// The points of a primitive that lie at least some depth inside it.
struct PrimitiveCore {
  Operand operand;
  std::optional<SupportShape> held{};  // What the operand views, if that needs an owner.
};

/// One side of a clash check, for one thread.
class Part : public Operand {
 public:
  explicit Part(const Operand& operand);

  /// Whether it has an exact `core`: a half-space, or a convex shape given by its sizes.
  bool is_primitive() const;
  bool is_half_space() const { return shape.half_space() != nullptr; }
  /// Whether it is convex, and its facets only come close to it.
  bool is_curved() const;
  bool is_solid() const;
  /// Whether it is a mesh with gaps, or with no inside.
  bool is_open() const;

  /// The model itself, or a mesh made on first use. A half-space has none.
  Surface surface(const Point& origin) const { return {facets(), placement, origin}; }
  /// The same without the triangles that are buried in a solid, for measuring depths.
  Surface boundary(const Point& origin) const;

  /// A farthest point of a bounded convex part, in the world frame.
  Point support(const Point& direction) const;

  /// For a primitive. It is empty if no point is that deep.
  std::optional<PrimitiveCore> core(double depth) const;

  /// The model of `surface`. A composite keeps it.
  const ModelData& facets() const;

  TurnedBox bounds;  // In the world frame. For a half-space, a point of its boundary.

 private:
  mutable std::optional<Model> tessellated_;
};

}  // namespace graze::detail::clash
