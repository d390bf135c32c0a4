#include "io/mesh/scene_graph.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_beyond(const std::string& what, std::size_t limit) {
  refuse(what + " exceeds the limit of " + std::to_string(limit), ErrorCode::limit_exceeded);
}

std::size_t bulk_of(const FileMesh& geometry) {
  return std::max(geometry.vertices.size(), geometry.triangles.size());
}

/// Every instance copies its name, so a long one is cut, between two characters.
std::string_view shortened(std::string_view name) {
  std::size_t size = std::min<std::size_t>(name.size(), 200);
  while (size > 0 && size < name.size() && (name[size] & 0xc0) == 0x80) --size;
  return name.substr(0, size);
}

class Flattener {
 public:
  Flattener(const std::vector<SceneNode>& nodes, const std::vector<FileMesh>& geometries)
      : nodes_(nodes), geometries_(geometries), totals_(nodes.size()) {
    for (const FileMesh& geometry : geometries) size_limit_ += bulk_of(geometry);
  }

  FileMesh flatten() && {
    measure(nodes_.size() - 1, 0);
    place(nodes_.size() - 1, {}, {}, 0);
    return std::move(mesh_).finish();
  }

 private:
  /// What one instance of a node amounts to.
  struct Total {
    enum class State { unseen, open, known } state = State::unseen;
    std::size_t nodes = 0;
    std::size_t size = 0;
    std::vector<std::size_t> children_with_faces;
  };

  /// Visits each node once, so that a scene is refused before any of it is expanded.
  const Total& measure(std::size_t index, std::size_t depth) {
    Total& total = totals_[index];
    const SceneNode& node = nodes_[index];
    if (total.state == Total::State::known) return total;
    if (total.state == Total::State::open) {
      refuse("the node " + excerpt(node.name) + " contains itself");
    }
    if (depth > max_nesting) refuse_nesting();
    total.state = Total::State::open;
    for (const GeometryUse& use : node.geometries) total.size += bulk_of(geometries_[use.index]);
    for (const std::size_t child : node.children) {
      const Total& below = measure(child, depth + 1);
      total.nodes += below.nodes;
      total.size += below.size;
      if (below.size > 0) total.children_with_faces.push_back(child);
    }
    if (total.size > 0) total.nodes += std::max<std::size_t>(node.geometries.size(), 1);
    if (total.nodes > max_placed_nodes) refuse_instances();
    if (total.size > size_limit_) refuse_repetition();
    total.state = Total::State::known;
    return total;
  }

  void place(std::size_t index, const NodeTransform& parent, std::string_view name,
             std::size_t depth) {
    const SceneNode& node = nodes_[index];
    if (depth > max_nesting) refuse_nesting();
    if (!node.transform) {
      refuse("the node " + excerpt(node.name) + " is placed by 'lookat' or 'skew'; use a matrix",
             ErrorCode::unsupported);
    }
    const NodeTransform transform = parent * *node.transform;
    if (!node.name.empty()) name = shortened(node.name);
    if (!node.geometries.empty()) mesh_.begin_part(name);
    for (const GeometryUse& use : node.geometries) {
      add(geometries_[use.index], use.is_posed ? use.transform : transform * use.transform);
    }
    for (const std::size_t child : totals_[index].children_with_faces) {
      place(child, transform, name, depth + 1);
    }
  }

  void add(const FileMesh& geometry, const NodeTransform& transform) {
    const auto first = static_cast<std::uint32_t>(mesh_.vertex_count());
    for (const Point& vertex : geometry.vertices) mesh_.add_vertex(transform * vertex);
    const bool mirrors = transform.mirrors();
    for (const auto& [a, b, c] : geometry.triangles) {
      mesh_.add_face(
          IndexTriangle{first + a, first + (mirrors ? c : b), first + (mirrors ? b : c)});
    }
  }

  const std::vector<SceneNode>& nodes_;
  const std::vector<FileMesh>& geometries_;
  std::vector<Total> totals_;
  std::size_t size_limit_ = max_repeated;
  FileMeshBuilder mesh_;
};

}  // namespace

void refuse_nesting() { refuse_beyond("the depth of nesting", max_nesting); }

void refuse_instances() { refuse_beyond("the number of instances", max_placed_nodes); }

void refuse_repetition() {
  refuse_beyond("the number of vertices or triangles that instances add", max_repeated);
}

NodeTransform NodeTransform::of_matrix(std::span<const double> values) {
  // Exporters that invert a matrix in floats leave noise in its last row.
  constexpr double noise = 1e-5;
  NodeTransform result;
  for (int j = 0; j < 4; ++j) {
    if (!(std::abs(values[12 + j] - (j == 3 ? 1 : 0)) <= noise)) {
      refuse("a matrix's last row is not 0 0 0 1: it projects, or is transposed",
             ErrorCode::unsupported);
    }
    for (int i = 0; i < 3; ++i) result.rows[i][j] = values[4 * i + j];
  }
  return result;
}

NodeTransform NodeTransform::translation(const Point& offset) {
  NodeTransform result;
  for (int i = 0; i < 3; ++i) result.rows[i][3] = offset[i];
  return result;
}

NodeTransform NodeTransform::scaling(const Point& factors) {
  NodeTransform result;
  for (int i = 0; i < 3; ++i) result.rows[i][i] = factors[i];
  return result;
}

NodeTransform NodeTransform::rotation(double w, const Point& xyz) {
  const double largest =
      std::max({std::abs(w), std::abs(xyz[0]), std::abs(xyz[1]), std::abs(xyz[2])});
  if (largest == 0) refuse("a node's rotation is a quaternion of zeros");
  // With its largest entry at 1, a quarter turn about a coordinate axis comes out exact.
  w /= largest;
  const Point v{xyz[0] / largest, xyz[1] / largest, xyz[2] / largest};
  const double factor = 2 / (w * w + v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  NodeTransform result;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    result.rows[i][i] = 1 - factor * (v[j] * v[j] + v[k] * v[k]);
    result.rows[i][j] = factor * (v[i] * v[j] - w * v[k]);
    result.rows[i][k] = factor * (v[i] * v[k] + w * v[j]);
  }
  return result;
}

NodeTransform NodeTransform::operator*(const NodeTransform& inner) const {
  NodeTransform result;
  for (int i = 0; i < 3; ++i) {
    result.rows[i] = {0, 0, 0, rows[i][3]};
    for (int j = 0; j < 4; ++j) {
      for (int k = 0; k < 3; ++k) result.rows[i][j] += rows[i][k] * inner.rows[k][j];
    }
  }
  return result;
}

Point NodeTransform::operator*(const Point& point) const {
  const auto along = [&](const std::array<double, 4>& row) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
  };
  return {along(rows[0]), along(rows[1]), along(rows[2])};
}

bool NodeTransform::mirrors() const {
  double determinant = 0;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    determinant += rows[0][i] * (rows[1][j] * rows[2][k] - rows[1][k] * rows[2][j]);
  }
  return determinant < 0;
}

FileMesh flatten(const std::vector<SceneNode>& nodes, const std::vector<FileMesh>& geometries) {
  return Flattener(nodes, geometries).flatten();
}

}  // namespace graze::detail
