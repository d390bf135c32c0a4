#pragma once

#include <optional>
#include <string_view>

#include "geometry/ray_triangle.hpp"
#include "graze/probe.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// Throws `Error`, with `name` in its message, for a bad ray.
HalfLine checked_ray(const Ray& ray, std::string_view name);

std::optional<RayHit> first_hit(const Operand& shape, const HalfLine& ray, double max_distance);

}  // namespace graze::detail
