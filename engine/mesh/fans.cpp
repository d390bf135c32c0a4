#include "mesh/fans.hpp"

#include <algorithm>
#include <unordered_map>

namespace graze::detail {

Fans::Fans(const IndexedMesh& mesh, const std::vector<std::uint32_t>& triangles) {
  constexpr std::uint64_t fewest_blades = 128;
  constexpr std::uint64_t pairs_worth_a_build = 128;  // For each triangle.
  std::vector<std::uint32_t> blades(mesh.vertices.size());
  for (const std::uint32_t triangle : triangles) {
    for (const std::uint32_t vertex : mesh.triangles[triangle]) ++blades[vertex];
  }
  std::uint64_t pairs = 0;
  for (const std::uint64_t count : blades) pairs += count >= fewest_blades ? count * count : 0;
  if (pairs <= pairs_worth_a_build * triangles.size()) return;

  std::unordered_map<std::uint32_t, std::size_t> fan_at;
  for (const std::uint32_t triangle : triangles) {
    const std::uint32_t hub = std::ranges::max(mesh.triangles[triangle], {}, [&](auto vertex) {
      return std::pair(blades[vertex], vertex);
    });
    if (blades[hub] < fewest_blades) {
      others.push_back(triangle);
      continue;
    }
    const auto [entry, is_new] = fan_at.try_emplace(hub, fans.size());
    if (is_new) fans.push_back({hub, {}});
    fans[entry->second].triangles.push_back(triangle);
  }
}

IndexedMesh Fans::rims(IndexedMesh mesh) const {
  for (const Fan& fan : fans) {
    for (const std::uint32_t triangle : fan.triangles) {
      auto& corners = mesh.triangles[triangle];
      const auto at =
          static_cast<std::size_t>(std::ranges::find(corners, fan.hub) - corners.begin());
      corners[at] = corners[(at + 1) % 3];
    }
  }
  return mesh;
}

}  // namespace graze::detail
