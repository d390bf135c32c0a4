#pragma once

#include <optional>

#include "graze/collision.hpp"
#include "shape/model/model_data.hpp"
#include "tree/overlap/path_walk.hpp"

namespace graze::detail {

/// The least pair of triangles that meet, at the first of the poses to have any.
std::optional<TrianglePair> crossing_on(const ModelData& a, const ModelData& b,
                                        const PathQuery& path);

}  // namespace graze::detail
