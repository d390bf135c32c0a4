#include "graze/model.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "geometry/placement.hpp"
#include "graze/error.hpp"
#include "hierarchy/build.hpp"
#include "query/model_data.hpp"

namespace graze {
namespace detail {

bool is_oriented(BoxType box_type) {
  if (box_type != BoxType::obb && box_type != BoxType::aabb) {
    throw Error(ErrorCode::invalid_argument, "the box type is neither obb nor aabb");
  }
  return box_type == BoxType::obb;
}

ModelData::ModelData(TriangleMesh source, const ModelOptions& model_options)
    : options(model_options),
      mesh(std::move(source)),
      tree(build_tree(mesh, is_oriented(options.box_type))) {}

}  // namespace detail

Model::Model(TriangleMesh mesh, const ModelOptions& options)
    : data_(std::make_shared<const detail::ModelData>(std::move(mesh), options)) {}

const ModelOptions& Model::options() const { return data_->options; }

std::size_t Model::triangle_count() const { return data_->mesh.triangles.size(); }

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
  TriangleMesh copy{std::vector<Vec3>(data_->mesh.vertices.size()), data_->mesh.triangles};
  std::ranges::transform(data_->mesh.vertices, copy.vertices.begin(), detail::to_vec3);
  return copy;
}

std::size_t Model::bytes() const {
  return sizeof(*this) + sizeof(*data_) + data_->mesh.heap_bytes() + data_->tree.heap_bytes();
}

}  // namespace graze
