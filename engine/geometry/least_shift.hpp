#pragma once

#include <optional>
#include <span>

#include "geometry/point.hpp"

namespace graze::detail {

/// Holds for the shifts t with `normal . t >= least`. The normal is a unit vector.
struct ShiftBound {
  Point normal;
  double least;
};

/// The shortest shift that meets every bound, unless they conflict.
std::optional<Point> least_shift(std::span<const ShiftBound> bounds);

}  // namespace graze::detail
