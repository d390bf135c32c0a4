#pragma once

// The lengths that a clash check starts from.

#include "shape/shape_view.hpp"

namespace graze::detail::clash {

/// Throws `Error`, which starts with `name`, unless the length is from 0 to `max_coordinate`.
double checked_length(double value, const char* name);

/// How far a vertex of the shape's meshes may have moved when they were written as text with 6 or 7
/// digits, or with 6 decimals. It is 0 for coordinates that have more digits, or that look chosen
/// and not rounded.
double text_rounding(const ShapeView& shape);

}  // namespace graze::detail::clash
