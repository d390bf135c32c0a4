#pragma once

#include "shape/model/model_data.hpp"

namespace graze::detail::clash {

/// Shells that are this close count as flush. It covers rounding to floats, unless the model lies
/// so far from its origin that floats could not have held its shape.
double flush_gap(const Bounds& bounds);

/// A surface that holds the boundary of a solid and nothing within it. Where shells overlap or are
/// flush, some triangles have the solid on both sides, and a depth that was measured to those would
/// be too small. If there are none, it is null. It is made once for each model.
const Model* exposed_surface(const ModelData& solid);

}  // namespace graze::detail::clash
