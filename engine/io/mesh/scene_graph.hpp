#pragma once

// What glTF, COLLADA and 3MF have in common: nodes that place geometries and other nodes.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

/// How deep nodes, COLLADA's elements or JSON values may nest. It bounds every recursion.
inline constexpr std::size_t max_nesting = 500;
/// How many nodes with geometry in or below them a scene may place, counting every instance.
inline constexpr std::size_t max_placed_nodes = 1'000'000;
/// How many vertices, and how many triangles, repetition may add to those that a file stores.
inline constexpr std::size_t max_repeated = 20'000'000;

[[noreturn]] void refuse_nesting();
[[noreturn]] void refuse_instances();
[[noreturn]] void refuse_repetition();

/// The top three rows of a 4 by 4 matrix.
struct NodeTransform {
  std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

  /// Takes 16 values, row by row, and refuses a matrix that is not affine.
  static NodeTransform of_matrix(std::span<const double> values);
  static NodeTransform translation(const Point& offset);
  static NodeTransform scaling(const Point& factors);
  /// The rotation of a quaternion of any length.
  static NodeTransform rotation(double w, const Point& xyz);

  NodeTransform operator*(const NodeTransform& inner) const;
  Point operator*(const Point& point) const;
  bool mirrors() const;
};

struct GeometryUse {
  std::size_t index;
  NodeTransform transform{};  // To the frame of its node.
  bool is_posed = false;      // Joints have put it in the scene's frame, so no node moves it.
};

struct SceneNode {
  std::string name;
  std::optional<NodeTransform> transform = NodeTransform();  // None if of a kind that is not read.
  std::vector<std::size_t> children;
  std::vector<GeometryUse> geometries;
};

/// Places every instance, each as a part. The last node is the root. A geometry may be empty.
FileMesh flatten(const std::vector<SceneNode>& nodes, const std::vector<FileMesh>& geometries);

}  // namespace graze::detail
