#pragma once

#include "graze/shape.hpp"

namespace graze::detail {

/// The shape, with each mesh in it made solid if it encloses something. A model builds its solid
/// form once, so all who ask share it.
Shape with_insides(const Shape& shape);

}  // namespace graze::detail
