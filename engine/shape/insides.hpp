#pragma once

#include "graze/shape.hpp"

namespace graze::detail {

/// The shape, with each mesh in it made solid if it encloses something. A model builds its solid
/// form once, so all who ask share it.
Shape with_insides(const Shape& shape);

/// The same shape, with the hairline cracks of its meshes welded. The caps that would seal those
/// face any way at all, and so would their contacts.
Shape without_cracks(const Shape& shape, bool only_of_solids);

}  // namespace graze::detail
