#pragma once

// Simple shapes that hold one of a robot's, or that it holds. They settle most pairs, so that only
// the doubtful ones reach triangles.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "geometry/ball_tree.hpp"
#include "robot/check/hull_tree.hpp"
#include "shape/operand.hpp"

namespace graze::detail::robot {

/// The points within `rounding` of a box that lies along the axes of `frame`.
struct OrientedBounds {
  Placement frame = identity_placement;
  Bounds box;
  double rounding = 0;
};

/// All is in the shape's frame.
struct Envelope {
  /// The shape is bounded.
  explicit Envelope(const Shape& shape);

  OrientedBounds bounds;
  BoundingBall ball;
  std::vector<BoundingBall> outer;  // Up to one for each lane. Together they hold the shape.
  std::vector<BoundingBall> inner;  // As many. The shape holds each.
  bool fills_hull = true;           // It is solid, and convex but for rounding.
  std::optional<HullTree> hulls;    // For a mesh, a box or a hull.
  /// Of a fine mesh whose area lies much in a few triangles, as that of a machined part does. Where
  /// two such meshes meet, these mostly do too, and their small trees show it far sooner.
  std::optional<Model> largest_triangles;

 private:
  Shape shape_;  // Keeps the mesh.
};

/// A shape that is no compound, in the frame of what carries it.
struct WrappedShape {
  Shape shape;
  Placement placement;
  std::shared_ptr<const Envelope> envelope;
};

/// Calls `visit` with a shape, or with each of those in a compound.
void for_each_simple_shape(const Shape& shape, const Placement& placement,
                           FunctionRef<void(const Shape&, const Placement&)> visit);

/// By `Shape::identity`.
using EnvelopeCache = std::map<const void*, std::shared_ptr<const Envelope>>;

/// Appends a bounded shape, or each of those in a compound.
void wrap(const Shape& shape, const Placement& placement, EnvelopeCache& known,
          std::vector<WrappedShape>& shapes);

}  // namespace graze::detail::robot
