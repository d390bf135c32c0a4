#pragma once

// Single-file HTML pages. viewer/data.js reads what the functions here write.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.hpp"
#include "common/mesh_file.hpp"

namespace graze::cli {

/// The page made of viewer/NAME.html and viewer/NAME.js, which gets `data` from `page_data()`.
std::string render_page(std::string_view name, const Json& data);

std::string base64(std::span<const std::byte> bytes);

/// An array for JavaScript's typed array of the same element.
template <class Element>
std::string packed(const std::vector<Element>& values) {
  return base64(std::as_bytes(std::span(values)));
}

/// Coordinates for the graphics card. They are floats relative to a ball around them, so neither
/// scale nor distance from the origin costs precision.
class PackedPoints {
 public:
  explicit PackedPoints(const Bounds& bounds);

  void add_point(const Vec3& point) { add_vector(point - center_); }
  void add_vector(const Vec3& vector);

  Json json() const;

 private:
  Vec3 center_;
  double radius_;
  std::vector<float> coordinates_;
};

/// What `mesh_item` in the viewer takes, but for the `pose`, which `matrix_json` gives.
Json mesh_json(const TriangleMesh& mesh);
Json matrix_json(const Pose& pose);

/// A mesh with its name and pose, for `mesh_item` in the viewer.
Json part_json(const MeshFile& file, const Pose& pose);

}  // namespace graze::cli
