#include "graze/model.hpp"

#include <atomic>
#include <cmath>
#include <sstream>
#include <string>
#include <utility>

#include "base/public_types.hpp"
#include "base/subnormals.hpp"
#include "graze/error.hpp"
#include "mesh/edges.hpp"
#include "mesh/validate.hpp"
#include "shape/model/model_cache.hpp"
#include "shape/model/model_data.hpp"
#include "shape/model/model_origin.hpp"
#include "tree/build/build.hpp"
#include "tree/build/forest.hpp"

namespace graze {
namespace detail {
namespace {

[[noreturn]] void refuse_scale(const Vec3& scale, const std::string& fault) {
  std::ostringstream message;
  message << "the scale (" << scale[0] << ", " << scale[1] << ", " << scale[2] << ") " << fault;
  throw Error(ErrorCode::invalid_shape, message.str());
}

void apply_scale(const Vec3& scale, std::vector<Vec3>& vertices) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(scale[axis])) refuse_scale(scale, "is not finite");
    if (scale[axis] == 0) refuse_scale(scale, "has a factor of zero");
  }
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      vertices[i][axis] *= scale[axis];
      if (std::abs(vertices[i][axis]) > max_coordinate)
        refuse_scale(scale, "takes vertex " + std::to_string(i) + " out of range");
    }
  }
}

/// Vertices that no triangle uses do not count.
double longest_side(const IndexedMesh& mesh) {
  Bounds bounds;
  for (const IndexTriangle& corners : mesh.triangles) {
    for (const std::uint32_t corner : corners) bounds.include(mesh.vertices[corner]);
  }
  return max_norm(bounds.size());
}

}  // namespace

std::shared_ptr<const ModelData> built_model(TriangleMesh source, const ModelOptions& options) {
  if (to_point(options.scale) != Point{1, 1, 1}) {
    validate(source);
    apply_scale(options.scale, source.vertices);
  }
  auto origin = std::make_shared<const ModelOrigin>(source);
  IndexedMesh mesh(std::move(source));
  check_longest_side(longest_side(mesh), "the mesh");
  std::optional<Seal> seal = options.solid ? seal_gaps(mesh) : Seal{};
  if (!seal) refuse_as_solid(mesh.published());
  auto data = std::make_shared<ModelData>(std::move(mesh), std::move(*seal), options);
  data->origin = std::move(origin);
  return data;
}

bool is_oriented(BoxType box_type) {
  if (box_type != BoxType::obb && box_type != BoxType::aabb) {
    throw Error(ErrorCode::invalid_argument, "the box type is neither obb nor aabb");
  }
  return box_type == BoxType::obb;
}

ModelTrees::ModelTrees(const IndexedMesh& mesh, const ModelOptions& options)
    : whole(build_tree(mesh, is_oriented(options.box_type), effort_of(options))),
      copies(mesh),
      forest(forest_if_needed(mesh, copies, whole)) {}

std::uint64_t ModelTrees::new_serial() {
  static std::atomic<std::uint64_t> last;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

std::size_t ModelTrees::heap_bytes() const {
  std::size_t bytes = whole.heap_bytes() + copies.heap_bytes();
  for (const Tree& tree : forest) bytes += sizeof tree + tree.heap_bytes();
  return bytes;
}

ModelData::ModelData(IndexedMesh whole_mesh, Seal mesh_seal, const ModelOptions& model_options)
    : ModelData(std::make_shared<ModelGeometry>(std::move(whole_mesh), model_options),
                std::move(mesh_seal), model_options) {}

ModelData::ModelData(std::shared_ptr<ModelGeometry> shared, Seal mesh_seal,
                     const ModelOptions& model_options)
    : geometry(std::move(shared)), options(model_options), seal(std::move(mesh_seal)) {
  drop_cache();
}

}  // namespace detail

Model::Model(TriangleMesh mesh, const ModelOptions& options) {
  const detail::KeptSubnormals kept;
  data_ = detail::built_model(std::move(mesh), options);
}

const ModelOptions& Model::options() const { return data_->options; }

std::size_t Model::triangle_count() const { return data_->given_triangles(); }

std::array<Vec3, 3> Model::triangle(std::size_t index) const {
  if (index >= triangle_count()) {
    throw Error(ErrorCode::invalid_argument, "triangle " + std::to_string(index) +
                                                 " is out of range for a model of " +
                                                 std::to_string(triangle_count()));
  }
  const auto [a, b, c] = data_->mesh.triangle(static_cast<std::uint32_t>(index));
  return {detail::to_vec3(a), detail::to_vec3(b), detail::to_vec3(c)};
}

TriangleMesh Model::mesh() const {
  TriangleMesh given = data_->mesh.published();
  given.triangles.resize(triangle_count());
  return given;
}

std::size_t Model::bytes() const { return sizeof(*this) + data_->bytes(); }

}  // namespace graze
