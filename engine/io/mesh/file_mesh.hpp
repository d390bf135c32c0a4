#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

/// What a file holds. Every coordinate is within `max_coordinate`, and every index is in range.
struct FileMesh {
  /// The triangles from `first` up to the next run's belong to one part.
  struct Run {
    std::size_t first;
    std::size_t part;
  };

  std::vector<Point> vertices;
  std::vector<IndexTriangle> triangles;
  std::vector<std::string> part_names{""};  // UTF-8. Empty where the file gives none.
  std::vector<Run> runs{{0, 0}};
};

/// Refuses more than `max_triangles`.
void check_triangle_count(std::size_t count);

/// Collects a reader's vertices and faces, in any order. The reader checks the indices.
class FileMeshBuilder {
 public:
  void reserve(std::size_t vertices, std::size_t triangles);
  std::size_t vertex_count() const { return mesh_.vertices.size(); }
  std::span<const Point> vertices() const { return mesh_.vertices; }
  bool has_faces() const { return !mesh_.triangles.empty(); }

  /// Returns the new vertex's index.
  std::uint32_t add_vertex(const Point& vertex);
  void add_face(std::span<const std::uint32_t> corners);
  /// Adds a face, but passes over a loose point or edge, which some formats list among the faces.
  void add_element(std::span<const std::uint32_t> corners) {
    if (corners.size() >= 3) add_face(corners);
  }
  /// Turns every second triangle, so that all face one way.
  void add_strip(std::span<const std::uint32_t> corners);
  void add_fan(std::span<const std::uint32_t> corners);

  /// Puts the faces that follow in a new part, and returns its number.
  std::size_t begin_part(std::string_view name);
  void resume_part(std::size_t part);

  /// Triangulates the polygons. Refuses a file with no faces.
  FileMesh finish() &&;

 private:
  struct Polygon {
    std::size_t first_triangle;
    std::size_t corners;
  };

  FileMesh mesh_;
  std::vector<Polygon> polygons_;
  std::vector<std::uint32_t> polygon_corners_;
};

}  // namespace graze::detail
