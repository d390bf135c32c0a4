#include "tree/model_frame.hpp"

#include <algorithm>
#include <cmath>

namespace graze::detail {
namespace {

// Keeps the scale's inverse finite for a mesh that is one point.
constexpr double least_scale = 0x1p-900;

Point median_centroid(const IndexedMesh& mesh) {
  constexpr std::size_t most_samples = 63;
  const std::size_t samples = std::min(mesh.triangles.size(), most_samples);
  Point median;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, most_samples> values{};
    for (std::size_t i = 0; i < samples; ++i) {
      const auto [a, b, c] = mesh.triangle(i * mesh.triangles.size() / samples);
      values[i] = (a[axis] + b[axis] + c[axis]) / 3;
    }
    std::nth_element(values.begin(), values.begin() + samples / 2, values.begin() + samples);
    median[axis] = values[samples / 2];
  }
  return median;
}

Bounds bounds_of_triangles(const IndexedMesh& mesh) {
  Bounds bounds;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) bounds.include(mesh.vertices[vertex]);
  }
  return bounds;
}

}  // namespace

ModelFrame::ModelFrame(const IndexedMesh& mesh) : ModelFrame(mesh, bounds_of_triangles(mesh)) {}

ModelFrame::ModelFrame(const IndexedMesh& mesh, const Bounds& bounds)
    : ModelFrame(median_centroid(mesh), bounds) {}

ModelFrame::ModelFrame(const Point& frame_origin, const Bounds& bounds)
    : origin(frame_origin), reach(0) {
  const auto& [low, high] = bounds;
  double extent = least_scale;
  for (int axis = 0; axis < 3; ++axis) {
    extent = std::max({extent, high[axis] - origin[axis], origin[axis] - low[axis]});
    bounds_half[axis] = (high[axis] - low[axis]) / 2;
    bounds_center[axis] = (low[axis] - origin[axis]) + bounds_half[axis];
    reach += std::max(std::abs(low[axis]), std::abs(high[axis]));
  }
  scale = power_of_two_above(extent);
  inverse_scale = 1 / scale;
}

}  // namespace graze::detail
