#include <array>
#include <charconv>
#include <cmath>

#include "samples.hpp"

namespace graze::samples {

std::vector<NamedMesh> bundled_meshes() {
  std::vector<NamedMesh> meshes{{"piston", piston()},
                                {"cylinder", cylinder()},
                                {"gear_small", gear(small_gear)},
                                {"gear_large", gear(large_gear)},
                                {"bolt", bolt()},
                                {"nut", nut()},
                                {"chain_link", chain_link()},
                                {"knot", knot()},
                                {"bowl", bowl()},
                                {"cup", cup()},
                                {"geneva_wheel", geneva_wheel()},
                                {"geneva_lock", geneva_lock()},
                                {"wheel", wheel()},
                                {"terrain", terrain()}};
  for (NamedMesh& named : meshes) {
    for (Vec3& vertex : named.mesh.vertices) {
      // Adding zero turns -0 into 0.
      for (double& value : vertex) value = std::round(value * 1e6) / 1e6 + 0.0;
    }
  }
  return meshes;
}

std::string obj_text(const TriangleMesh& mesh) {
  std::string text;
  for (const Vec3& vertex : mesh.vertices) {
    text += 'v';
    for (const double value : vertex) {
      std::array<char, 32> digits{};
      text += ' ';
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    }
    text += '\n';
  }
  for (const auto& triangle : mesh.triangles) {
    text += 'f';
    for (const std::uint32_t corner : triangle) text.append(" ").append(std::to_string(corner + 1));
    text += '\n';
  }
  return text;
}

}  // namespace graze::samples
