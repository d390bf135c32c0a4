#include <vector>

#include "graze/obb.hpp"
#include "mesh/validate.hpp"

namespace graze {

Obb3 fit_obb(const TriangleMesh& mesh) {
  detail::validate(mesh);
  std::vector<bool> seen(mesh.vertices.size());
  std::vector<Vec3> used;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      if (!seen[index]) used.push_back(mesh.vertices[index]);
      seen[index] = true;
    }
  }
  return Obb3::from_points(used);
}

}  // namespace graze
