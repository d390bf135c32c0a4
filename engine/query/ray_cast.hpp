#pragma once

#include <optional>

#include "geometry/ray_triangle.hpp"
#include "graze/probe.hpp"
#include "query/dispatch.hpp"

namespace graze::detail {

std::optional<RayHit> first_hit(const Operand& shape, const HalfLine& ray, double max_distance);

}  // namespace graze::detail
