#pragma once

#include "graze/probe.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// `signed_distance` to a point that has been checked.
PointDistance point_distance(const Operand& shape, const Point& point);

}  // namespace graze::detail
