#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/lazy.hpp"
#include "shape/model/model_data.hpp"
#include "tree/build/effort.hpp"

namespace graze::detail {

/// What a refit must know of the mesh that a model was built from. Its refitted forms share it.
struct ModelOrigin {
  explicit ModelOrigin(const TriangleMesh& given);
  /// For another tree or seal of the same mesh.
  ModelOrigin(const ModelOrigin& other)
      : vertex_count(other.vertex_count), triangles(other.triangles) {}

  /// The caller's own numbers for a triangle's vertices, if the model welded them.
  IndexTriangle given_triangle(std::size_t index) const {
    const auto first = static_cast<std::uint32_t>(3 * index);
    return triangles.empty() ? IndexTriangle{first, first + 1, first + 2} : triangles[index];
  }

  std::size_t vertex_count;
  /// Empty unless the model welded them, and each triangle did not simply bring its own three.
  std::vector<IndexTriangle> triangles;
  Lazy<bool> uses_every_vertex;
  Lazy<bool> stays_closed;  // Wherever the model's own vertices go.
  Lazy<double> looseness;   // Of the tree as it was built.
};

inline BuildEffort effort_of(const ModelOptions& options) {
  return options.quick_build ? BuildEffort::quick : BuildEffort::full;
}

/// Throws `Error` as the constructor of `Model` does.
std::shared_ptr<const ModelData> built_model(TriangleMesh source, const ModelOptions& options);

}  // namespace graze::detail
