#pragma once

// The flat parts of convex shapes, and where two of them lie over each other.

#include <cstdint>
#include <vector>

#include "convex/convex.hpp"

namespace graze::detail {

/// A convex polygon, a segment or a point, in the world frame.
struct Face {
  struct Corner {
    Point point;
    std::uint32_t name;  // The same in every face of the shape.
  };

  std::vector<Corner> corners;  // In order round the polygon.
  Point normal;                 // Unit and outward.
};

/// The flat part of a shape's surface that looks most along a unit direction. A round face comes as
/// a polygon within it.
void find_face(const Convex& shape, const Placement& placement, const Point& direction, Face& face);

/// A corner of the region in which two faces lie over each other.
struct FaceMeeting {
  Point on_a, on_b;
  // A corner of the face, an edge as its two corners, or `whole_face`.
  std::uint64_t feature_a, feature_b;
};

inline constexpr std::uint64_t whole_face = ~std::uint64_t{0};

/// Looks along a unit `direction`. What is within `slack` of a face counts as over it. The
/// two points of a meeting at the end of a segment may lie a little beside each other.
void overlay(const Face& a, const Face& b, const Point& direction, double slack,
             std::vector<FaceMeeting>& meetings);

}  // namespace graze::detail
