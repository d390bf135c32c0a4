#pragma once

#include "graze/model.hpp"
#include "hierarchy/tree.hpp"
#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

struct ModelData {
  ModelData(TriangleMesh source, const ModelOptions& model_options);

  static const ModelData& of(const Model& model) { return *model.data_; }

  ModelOptions options;
  IndexedMesh mesh;
  Tree tree;
};

struct PlacedModel {
  PlacedMesh mesh() const { return {data.mesh, placement}; }
  PlacedTree tree() const { return {data.tree, placement}; }

  const ModelData& data;
  const Placement& placement;
};

/// Throws `Error` for a value that is not one of the enumeration's.
bool is_oriented(BoxType box_type);

}  // namespace graze::detail
