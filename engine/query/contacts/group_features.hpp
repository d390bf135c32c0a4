#pragma once

#include <span>

#include "shape/model_data.hpp"

namespace graze::detail {

/// Those of each of the model's `trees`. They are made at the first call.
std::span<const FeatureGroups> feature_groups_of(const ModelData& model);

}  // namespace graze::detail
