#pragma once

#include "shape/model/model_data.hpp"

namespace graze::detail::clash {

/// A surface that holds the boundary of a solid and nothing within it. Where shells overlap or are
/// flush, some triangles have the solid on both sides, and a depth that was measured to those would
/// be too small. If there are none, it is null. It is made once for each model.
const Model* exposed_surface(const ModelData& solid);

}  // namespace graze::detail::clash
