#pragma once

#include "graze/model.hpp"
#include "mesh/bulk.hpp"
#include "mesh/copies.hpp"
#include "mesh/indexed_mesh.hpp"
#include "mesh/pieces.hpp"
#include "mesh/relief.hpp"
#include "mesh/sides.hpp"
#include "shape/lazy_list.hpp"
#include "shape/outline.hpp"
#include "tree/proximity/feature_groups.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

struct ModelData {
  ModelData(TriangleMesh source, const ModelOptions& model_options);

  static const ModelData& of(const Model& model) { return *model.data_; }

  /// What queries search. Together they hold each triangle once, but for the `copies`.
  std::span<const Tree> trees() const {
    return forest.empty() ? std::span(&tree, 1) : std::span(forest);
  }

  /// Only a solid needs this.
  std::span<const std::int8_t> sides() const {
    return lazy_sides.get([this] { return triangle_sides(mesh); });
  }
  /// Only a model that comes near a solid needs this.
  std::span<const PieceCorner> pieces() const {
    return lazy_pieces.get([this] { return piece_corners(mesh); });
  }
  /// Only depth needs these two.
  const MeshOutline& outline() const {
    return lazy_outline.get([this] { return MeshOutline(mesh); });
  }
  std::span<const CornerNormals> normals() const {
    return lazy_normals.get([this] { return corner_normals(mesh, outline()); });
  }

  ModelOptions options;
  IndexedMesh mesh;
  Tree tree;  // Of all triangles.
  Copies copies;
  std::vector<Tree> forest;  // Empty, unless `tree` would be slow to search.
  LazyList<std::int8_t> lazy_sides;
  LazyList<PieceCorner> lazy_pieces;
  Lazy<Relief> lazy_relief;
  Lazy<Bulk> lazy_bulk;
  Lazy<MeshOutline> lazy_outline;
  LazyList<CornerNormals> lazy_normals;
  LazyList<FeatureGroups> lazy_feature_groups;  // For each of the `trees`.
};

struct PlacedModel {
  PlacedMesh mesh() const { return {data.mesh, placement}; }
  PlacedTree tree() const { return {searched, placement}; }

  const ModelData& data;
  const Placement& placement;
  const Tree& searched = data.tree;
};

/// Calls `visit` with the model for each of its trees, until it returns true.
template <class Visit>
bool any_tree(const PlacedModel& model, const Visit& visit) {
  for (const Tree& tree : model.data.trees()) {
    if (visit(PlacedModel{model.data, model.placement, tree})) return true;
  }
  return false;
}

template <class Visit>
bool any_tree_pair(const PlacedModel& a, const PlacedModel& b, const Visit& visit) {
  return any_tree(a, [&](const PlacedModel& part_a) {
    return any_tree(b, [&](const PlacedModel& part_b) { return visit(part_a, part_b); });
  });
}

/// Throws `Error` for a value that is not one of the enumeration's.
bool is_oriented(BoxType box_type);

}  // namespace graze::detail
