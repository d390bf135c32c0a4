#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

/// The flat faces of a hull, each as one polygon.
class HullFaces {
 public:
  struct Polygon {
    Point normal;                        // Unit, outward.
    std::vector<std::uint32_t> corners;  // Anticlockwise from outside.
  };

  HullFaces(std::span<const Point> points, std::span<const std::array<std::uint32_t, 3>> triangles);

  /// Of the faces at a point of the hull, the one that looks most along `direction`. A hull with no
  /// area has none.
  const Polygon* facing(std::uint32_t point, const Point& direction) const;

 private:
  std::vector<Polygon> polygons_;
  std::vector<std::vector<std::uint32_t>> polygons_at_;  // By point.
};

}  // namespace graze::detail
