#pragma once

#include <vector>

#include "shape/model/model_data.hpp"
#include "tree/proximity/facing_walk.hpp"

namespace graze::detail {

/// For each triangle, a cone around the normals that a contact can have on it, or on a corner or
/// ridge that it owns. Unless the model is solid, each cone also stands for its opposite.
std::vector<NormalCone> contact_cones(const ModelData& model);

}  // namespace graze::detail
