#pragma once

// How much of a shape there is, and how it is spread.

#include <array>
#include <cstdint>
#include <span>

#include "base/placement.hpp"

namespace graze::detail {

struct VolumeMoments {
  double volume = 0;
  Point center{};
  Matrix spread{};  // The mean of (x - center)(x - center)'.
  /// Four times the volume over the area, which for a rod is its width. A shell's is 0.
  double thickness = 0;

  /// Adds the volume of another, and keeps the lesser thickness.
  void add(const VolumeMoments& other);
  VolumeMoments placed(const Placement& placement) const;
};

using TriangleList = std::span<const std::array<std::uint32_t, 3>>;

/// What a closed surface holds. `sides` has a sign for each triangle, or is empty if all are wound
/// alike. Where that is next to nothing, it is the shell of one of the surface's two layers.
VolumeMoments filled_moments(std::span<const Point> vertices, TriangleList triangles,
                             std::span<const std::int8_t> sides = {});

/// A shell as thick as a hundredth of the root of its area.
VolumeMoments shell_moments(std::span<const Point> vertices, TriangleList triangles,
                            double layers = 1);

}  // namespace graze::detail
