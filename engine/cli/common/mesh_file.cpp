#include "common/mesh_file.hpp"

#include <algorithm>
#include <utility>

#include "common/output.hpp"
#include "common/text.hpp"
#include "graze/io.hpp"

namespace graze::cli {

Model build_model(TriangleMesh mesh, const std::string& path, const ModelOptions& options) {
  try {
    return Model(std::move(mesh), options);
  } catch (const Error& error) {
    throw Error(error.code(), path + ": " + error.what());
  }
}

Model build_part(TriangleMesh mesh, const std::string& path) {
  try {
    return Model(mesh, {.solid = true});
  } catch (const Error&) {
    // Any fault but the lack of an inside comes again.
    return build_model(std::move(mesh), path, {});
  }
}

MeshFile load_mesh_file(const std::string& path, const ModelOptions& options) {
  TriangleMesh mesh = load_mesh(path);
  const Model model = build_model(mesh, path, options);
  const Bounds bounds = bounds_at(mesh, Pose::Identity());
  return {printable(path), std::move(mesh), model, bounds};
}

void append_mesh(TriangleMesh& whole, const TriangleMesh& mesh, const Pose& pose) {
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  for (const Vec3& vertex : mesh.vertices) whole.vertices.push_back(pose * vertex);
  for (const auto& [a, b, c] : mesh.triangles) {
    whole.triangles.push_back({first + a, first + b, first + c});
  }
}

Bounds bounds_at(const TriangleMesh& mesh, const Pose& pose) {
  Bounds bounds;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) bounds.extend(pose * mesh.vertices[corner]);
  }
  return bounds;
}

double smaller_radius(const MeshFile& a, const MeshFile& b) {
  const auto [smaller, larger] = std::minmax({a.radius(), b.radius()});
  return smaller > 0 ? smaller : larger;
}

void print_pair(const MeshFile& a, const MeshFile& b) {
  print_line("A: {}, {}", a.name, format_count(a.mesh.triangles.size(), "triangle"));
  print_line("B: {}, {}", b.name, format_count(b.mesh.triangles.size(), "triangle"));
}

}  // namespace graze::cli
