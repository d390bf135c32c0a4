#include "mesh/validate.hpp"

#include <cmath>
#include <sstream>
#include <string>

#include "graze/error.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_vertex(const Vec3& vertex, std::size_t index) {
  std::ostringstream message;
  message << "vertex " << index << " (" << vertex[0] << ", " << vertex[1] << ", " << vertex[2]
          << ")";
  if (vertex.allFinite()) {
    message << " has a coordinate beyond " << max_coordinate;
  } else {
    message << " is not finite";
  }
  throw Error(ErrorCode::invalid_mesh, message.str());
}

}  // namespace

void validate(const TriangleMesh& mesh) {
  using std::to_string;
  if (mesh.triangles.empty()) {
    throw Error(ErrorCode::invalid_mesh, "the mesh is empty: it has no triangles");
  }
  if (mesh.triangles.size() > max_triangles) {
    throw Error(ErrorCode::limit_exceeded, "the mesh has " + to_string(mesh.triangles.size()) +
                                               " triangles; the limit is " +
                                               to_string(max_triangles));
  }
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!(std::abs(mesh.vertices[i][axis]) <= max_coordinate)) refuse_vertex(mesh.vertices[i], i);
    }
  }
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    for (const std::uint32_t index : mesh.triangles[i]) {
      if (index < mesh.vertices.size()) continue;
      throw Error(ErrorCode::invalid_mesh, "triangle " + to_string(i) + " has the vertex index " +
                                               to_string(index) + ", out of range for " +
                                               to_string(mesh.vertices.size()) + " vertices");
    }
  }
}

}  // namespace graze::detail
