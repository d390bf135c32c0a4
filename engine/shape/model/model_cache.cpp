#include "shape/model/model_cache.hpp"

#include "mesh/seal/weld_cracks.hpp"
#include "mesh/sides.hpp"
#include "shape/model/inside.hpp"
#include "shape/model/model_origin.hpp"

namespace graze::detail {
namespace {

template <class Value>
std::size_t heap_bytes_of(const Value& value) {
  return value.heap_bytes();
}

std::size_t heap_bytes_of(const std::optional<Model>& model) { return model ? model->bytes() : 0; }

std::size_t heap_bytes_of(const std::optional<ThinnedModel>& thinned) {
  return thinned ? thinned->heap_bytes() : 0;
}

template <class Element>
std::size_t heap_bytes_of(const std::vector<Element>& list) {
  std::size_t bytes = list.capacity() * sizeof(Element);
  if constexpr (requires { list[0].heap_bytes(); }) {
    for (const Element& element : list) bytes += element.heap_bytes();
  }
  return bytes;
}

template <class Value>
std::size_t heap_bytes_if_made(const Lazy<Value>& lazy) {
  return lazy.if_made() != nullptr ? heap_bytes_of(*lazy.if_made()) : 0;
}

}  // namespace

ModelData::ModelData(const ModelData& other)
    : geometry(std::make_shared<ModelGeometry>(*other.geometry)),
      options(other.options),
      seal(other.seal),
      origin(other.origin) {
  drop_cache();
}

ModelData::~ModelData() = default;

void ModelData::drop_cache() { cache_ = std::make_unique<ModelCache>(); }

std::size_t ModelData::bytes() const {
  const ModelCache& cache = *cache_;
  const std::size_t of_geometry = sizeof *geometry + mesh.heap_bytes() + trees.heap_bytes();
  const std::optional<Model>* twin = cache.solid_twin.if_made();
  // The twin counts what the two share.
  const bool is_shared = twin != nullptr && *twin && of(**twin).geometry == geometry;
  return sizeof(*this) + (is_shared ? 0 : of_geometry) + seal.heap_bytes() + sizeof *origin +
         heap_bytes_of(origin->triangles) + heap_bytes_if_made(cache.solid_twin) +
         heap_bytes_if_made(cache.welded_twin) + heap_bytes_if_made(cache.exposed_surface) +
         heap_bytes_if_made(cache.thinned) + sizeof cache + heap_bytes_if_made(cache.sides) +
         heap_bytes_if_made(cache.pieces) + heap_bytes_if_made(cache.outline) +
         heap_bytes_if_made(cache.normals) + heap_bytes_if_made(cache.features) +
         heap_bytes_if_made(cache.feature_groups);
}

const Model* ModelData::solid_twin() const {
  const std::optional<Model>& twin = cache_->solid_twin.get([this] { return made_solid(); });
  return twin ? &*twin : nullptr;
}

const Model* ModelData::welded_twin() const {
  if (options.solid && seal.cap_count == 0) return nullptr;
  const std::optional<Model>& twin = cache_->welded_twin.get([this]() -> std::optional<Model> {
    TriangleMesh given = mesh.published();
    given.triangles.resize(given_triangles());
    std::optional<TriangleMesh> whole = with_cracks_welded(given);
    if (!whole) return std::nullopt;
    ModelOptions plain = options;
    plain.solid = false;
    plain.scale = Vec3::Ones();
    const Model surface(std::move(*whole), plain);
    const std::optional<Model> solid = of(surface).made_solid();
    return solid || options.solid ? solid : surface;
  });
  return twin ? &*twin : nullptr;
}

std::optional<Model> ModelData::made_solid() const {
  if (const std::optional<Model>* twin = cache_->solid_twin.if_made()) return *twin;
  IndexedMesh sealed = mesh;
  std::optional<Seal> found = seal_gaps(sealed);
  if (!found) return std::nullopt;
  ModelOptions solid_options = options;
  solid_options.solid = true;
  const auto data = std::make_shared<ModelData>(
      found->cap_count == 0 ? geometry
                            : std::make_shared<ModelGeometry>(std::move(sealed), options),
      *found, solid_options);
  data->origin = std::make_shared<const ModelOrigin>(*origin);
  Model model;
  model.data_ = data;
  return model;
}

std::span<const std::int8_t> ModelData::sides() const {
  if (!seal.empty()) return seal.sides;
  return cache_->sides.get([this] { return triangle_sides(mesh); });
}

std::span<const PieceCorner> ModelData::pieces() const {
  return cache_->pieces.get([this] { return piece_corners(mesh); });
}

const MeshOutline& ModelData::outline() const {
  return cache_->outline.get([this] { return MeshOutline(*this); });
}

std::span<const CornerNormals> ModelData::normals() const {
  return cache_->normals.get([this] { return corner_normals(mesh, outline()); });
}

const MeshFeatures& ModelData::features() const {
  return cache_->features.get([this] {
    return MeshFeatures(mesh, options.solid ? sides() : std::span<const std::int8_t>(),
                        [this](const Point& point) {
                          return model_contains({*this, identity_placement}, point);
                        });
  });
}

std::span<const FeatureGroups> ModelData::feature_groups() const {
  return cache_->feature_groups.get([this] { return group_features(*this); });
}

const ThinnedModel* ModelData::thinned(FunctionRef<std::optional<ThinnedModel>()> make) const {
  const std::optional<ThinnedModel>& made = cache_->thinned.get(make);
  return made ? &*made : nullptr;
}

const Model* ModelData::exposed_surface(FunctionRef<std::optional<Model>()> make) const {
  const std::optional<Model>& surface = cache_->exposed_surface.get(make);
  return surface ? &*surface : nullptr;
}

const VolumeMoments& ModelData::volume_moments() const {
  return cache_->volume_moments.get([this] { return model_moments(*this); });
}

}  // namespace graze::detail
