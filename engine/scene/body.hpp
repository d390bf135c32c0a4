#pragma once

// A padded shape at a pose, and the room that it takes.

#include <optional>

#include "graze/pose.hpp"
#include "graze/shape.hpp"
#include "shape/bounds.hpp"

namespace graze::detail {

/// A view of a body of a scene, or of a shape that is tested against one.
struct BodyView {
  Pose pose() const;

  ShapeRef shape;
  const Placement* placement;
  double padding;
  const Bounds* bounds;
};

/// Where a body can be: in its bounds, or below a plane.
class Region {
 public:
  explicit Region(const Bounds& bounds) : bounds_(bounds) {}
  explicit Region(const BodyView& body);

  const Bounds& bounds() const { return bounds_; }
  bool has_plane() const { return plane_.has_value(); }

  /// Never more than the distance to anything in the box, or than the gap to a box inside it.
  double gap_to(const Bounds& box) const;
  /// The same in either order.
  double gap_to(const Region& other) const {
    return other.plane_ ? other.gap_to(bounds_) : gap_to(other.bounds_);
  }

 private:
  struct Plane {
    Point normal;
    double offset;
  };

  Bounds bounds_;
  std::optional<Plane> plane_;
};

}  // namespace graze::detail
