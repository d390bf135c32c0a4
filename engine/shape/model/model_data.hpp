#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/function_ref.hpp"
#include "graze/model.hpp"
#include "graze/query.hpp"
#include "mesh/copies.hpp"
#include "mesh/indexed_mesh.hpp"
#include "mesh/seal/seal.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

class MeshFeatures;
struct FeatureGroups;
struct MeshOutline;
struct ModelCache;
struct ModelOrigin;
struct PieceCorner;
struct ThinnedModel;
struct VolumeMoments;

using CornerNormals = std::array<std::array<float, 3>, 3>;

/// The bounding volume hierarchies of one mesh.
struct ModelTrees {
  ModelTrees(const IndexedMesh& mesh, const ModelOptions& options);

  /// What queries search. Together they hold each triangle once, but for the `copies`.
  std::span<const Tree> searched() const {
    return forest.empty() ? std::span(&whole, 1) : std::span(forest);
  }

  std::size_t heap_bytes() const;

  Tree whole;
  Copies copies;
  std::vector<Tree> forest;  // Empty, unless `whole` would be slow to search.
  /// No other trees have had this number, so a refit takes a new one. It is never 0.
  std::uint64_t serial = new_serial();

  static std::uint64_t new_serial();
};

/// What a model shares with its solid twin, unless that needs caps.
struct ModelGeometry {
  ModelGeometry(IndexedMesh whole_mesh, const ModelOptions& options)
      : mesh(std::move(whole_mesh)), trees(mesh, options) {}

  IndexedMesh mesh;
  ModelTrees trees;
};

/// A mesh, its trees, and a cache of what queries derive from them.
struct ModelData {
  /// The mesh is scaled already, and has the caps of its seal.
  ModelData(IndexedMesh whole_mesh, Seal mesh_seal, const ModelOptions& model_options);
  ModelData(std::shared_ptr<ModelGeometry> shared, Seal mesh_seal,
            const ModelOptions& model_options);
  /// It has a geometry of its own, and an empty cache.
  ModelData(const ModelData& other);
  ~ModelData();

  static const ModelData& of(const Model& model) { return *model.data_; }

  /// Those that the caller gave. The caps that seal a solid follow them.
  std::size_t given_triangles() const { return mesh.triangles.size() - seal.cap_count; }
  /// For a result: a cap has no index.
  std::uint32_t public_index(std::uint32_t triangle) const {
    return triangle < given_triangles() ? triangle : no_index;
  }
  /// Whether every triangle has the inside behind it, and so none is a sheet with two sides.
  bool is_all_solid() const { return options.solid && !seal.has_sheets; }

  /// The `solid_twin`, which is not kept if it has to be made.
  std::optional<Model> made_solid() const;

  // Each of these is made by the first thread to ask for it, and lasts until `drop_cache`.

  /// For a model that is not solid: the same made solid, or null if it encloses nothing.
  const Model* solid_twin() const;
  /// For a body: the same `with_cracks_welded`, and solid if it can be, or null.
  const Model* welded_twin() const;
  /// For a solid or a closed mesh: see `triangle_sides`.
  std::span<const std::int8_t> sides() const;
  /// For a model that comes near a solid.
  std::span<const PieceCorner> pieces() const;
  /// For depth.
  const MeshOutline& outline() const;
  std::span<const CornerNormals> normals() const;
  /// For contacts. There is a set of groups for each searched tree.
  const MeshFeatures& features() const;
  std::span<const FeatureGroups> feature_groups() const;
  /// For the contacts of a mesh with bundles: what `make` gives, or null.
  const ThinnedModel* thinned(FunctionRef<std::optional<ThinnedModel>()> make) const;
  /// For clash: what `make` gives, which is a solid's surface without its buried triangles, or
  /// null.
  const Model* exposed_surface(FunctionRef<std::optional<Model>()> make) const;
  /// For mass.
  const VolumeMoments& volume_moments() const;

  /// Frees all that was derived, which changes no answer. No query may be running.
  void drop_cache();

  /// All the memory that it holds, itself included.
  std::size_t bytes() const;

  std::shared_ptr<ModelGeometry> geometry;
  IndexedMesh& mesh = geometry->mesh;
  ModelTrees& trees = geometry->trees;
  ModelOptions options;
  Seal seal;
  std::shared_ptr<const ModelOrigin> origin;

 private:
  std::unique_ptr<ModelCache> cache_;
};

struct PlacedModel {
  PlacedMesh mesh() const { return {data.mesh, placement}; }
  PlacedTree tree() const { return {searched, placement}; }

  const ModelData& data;
  const Placement& placement;
  const Tree& searched = data.trees.whole;
};

/// Calls `visit` with the model for each of its trees, until it returns true.
template <class Visit>
bool any_tree(const PlacedModel& model, const Visit& visit) {
  for (const Tree& tree : model.data.trees.searched()) {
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
