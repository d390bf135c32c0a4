#include "io/mesh/file_mesh.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "geometry/polygon/triangulate.hpp"
#include "graze/mesh.hpp"
#include "io/encoding.hpp"
#include "io/faults.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_coordinate(double value) {
  if (std::isnan(value)) refuse("a vertex coordinate is NaN, not a finite number");
  if (std::isinf(value)) refuse("a vertex coordinate is infinite, not a finite number");
  static_assert(max_coordinate == 1e60);
  refuse("a vertex coordinate is beyond the limit of 1e60", ErrorCode::limit_exceeded);
}

void check_size(std::size_t size, std::size_t limit, const char* things) {
  if (size <= limit) return;
  refuse("the mesh exceeds the limit of " + std::to_string(limit) + " " + things,
         ErrorCode::limit_exceeded);
}

}  // namespace

void check_triangle_count(std::size_t count) { check_size(count, max_triangles, "triangles"); }

void FileMeshBuilder::reserve(std::size_t vertices, std::size_t triangles) {
  check_triangle_count(triangles);
  mesh_.vertices.reserve(vertices);
  mesh_.triangles.reserve(triangles);
}

std::uint32_t FileMeshBuilder::add_vertex(const Point& vertex) {
  for (const double value : {vertex.x, vertex.y, vertex.z}) {
    if (!(std::abs(value) <= max_coordinate)) refuse_coordinate(value);
  }
  check_size(vertex_count() + 1, std::numeric_limits<std::uint32_t>::max(), "vertices");
  mesh_.vertices.push_back(vertex);
  return static_cast<std::uint32_t>(vertex_count() - 1);
}

void FileMeshBuilder::add_face(std::span<const std::uint32_t> corners) {
  if (corners.size() < 3) {
    refuse("a face needs at least 3 corners, but has " + std::to_string(corners.size()));
  }
  const std::size_t first = mesh_.triangles.size();
  check_triangle_count(first + corners.size() - 2);
  if (corners.size() == 3) {
    mesh_.triangles.push_back({corners[0], corners[1], corners[2]});
    return;
  }
  polygons_.push_back({first, corners.size()});
  polygon_corners_.insert(polygon_corners_.end(), corners.begin(), corners.end());
  mesh_.triangles.resize(first + corners.size() - 2);
}

void FileMeshBuilder::add_strip(std::span<const std::uint32_t> corners) {
  for (std::size_t i = 2; i < corners.size(); ++i) {
    add_face(IndexTriangle{corners[i - 2 + i % 2], corners[i - 1 - i % 2], corners[i]});
  }
}

void FileMeshBuilder::add_fan(std::span<const std::uint32_t> corners) {
  for (std::size_t i = 2; i < corners.size(); ++i) {
    add_face(IndexTriangle{corners[0], corners[i - 1], corners[i]});
  }
}

std::size_t FileMeshBuilder::begin_part(std::string_view name) {
  const std::size_t part = mesh_.part_names.size();
  mesh_.part_names.push_back(valid_utf8(name));
  resume_part(part);
  return part;
}

void FileMeshBuilder::resume_part(std::size_t part) {
  mesh_.runs.push_back({mesh_.triangles.size(), part});
}

FileMesh FileMeshBuilder::finish() && {
  if (mesh_.triangles.empty()) {
    refuse(mesh_.vertices.empty() ? "the file has no faces"
                                  : "the file has no faces, only points or lines");
  }
  std::span<const std::uint32_t> corners = polygon_corners_;
  for (const Polygon& polygon : polygons_) {
    triangulate(mesh_.vertices, corners.first(polygon.corners),
                std::span(mesh_.triangles).subspan(polygon.first_triangle, polygon.corners - 2));
    corners = corners.subspan(polygon.corners);
  }
  return std::move(mesh_);
}

}  // namespace graze::detail
