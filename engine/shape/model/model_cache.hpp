#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/lazy.hpp"
#include "mesh/features.hpp"
#include "mesh/pieces.hpp"
#include "mesh/volume_moments.hpp"
#include "shape/model/model_data.hpp"
#include "shape/model/outline.hpp"
#include "shape/model/thinned_model.hpp"
#include "tree/proximity/feature_groups.hpp"

namespace graze::detail {

/// What a model derives from its mesh and trees. `ModelData` tells what each is for.
struct ModelCache {
  Lazy<std::optional<Model>> solid_twin;
  Lazy<std::optional<Model>> welded_twin;
  Lazy<std::optional<Model>> exposed_surface;
  Lazy<std::optional<ThinnedModel>> thinned;
  Lazy<std::vector<std::int8_t>> sides;
  Lazy<std::vector<PieceCorner>> pieces;
  Lazy<MeshOutline> outline;
  Lazy<std::vector<CornerNormals>> normals;
  Lazy<MeshFeatures> features;
  Lazy<std::vector<FeatureGroups>> feature_groups;
  Lazy<VolumeMoments> volume_moments;
};

/// Sorts the model's features by the leaves of each searched tree.
std::vector<FeatureGroups> group_features(const ModelData& model);

/// What has an inside counts as filled, and the rest as a shell.
VolumeMoments model_moments(const ModelData& model);

}  // namespace graze::detail
