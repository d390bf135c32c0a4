#include "surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "graze/error.hpp"

namespace graze::samples {

void require(bool holds, const char* rule) {
  if (!holds) throw Error(ErrorCode::invalid_argument, std::string("sample mesh: ") + rule);
}

Vec3 polar(double radius, double angle, double z) {
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

TriangleMesh loft(const std::vector<Ring>& rings) {
  TriangleMesh mesh;
  std::vector<std::size_t> starts;
  for (const Ring& ring : rings) {
    starts.push_back(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), ring.begin(), ring.end());
  }
  const auto vertex = [&](std::size_t ring, std::size_t step) {
    ring %= rings.size();
    return static_cast<std::uint32_t>(starts[ring] + step % rings[ring].size());
  };
  const bool has_poles = rings.front().size() == 1;
  for (std::size_t ring = 0; ring < rings.size() - (has_poles ? 1 : 0); ++ring) {
    for (std::size_t step = 0; step < rings[1].size(); ++step) {
      const std::uint32_t a = vertex(ring, step), b = vertex(ring, step + 1);
      const std::uint32_t c = vertex(ring + 1, step + 1), d = vertex(ring + 1, step);
      if (a != b) mesh.triangles.push_back({a, b, c});
      if (c != d) mesh.triangles.push_back({a, c, d});
    }
  }
  return mesh;
}

TriangleMesh revolve(const std::vector<ProfilePoint>& profile, int segments) {
  std::vector<Ring> rings;
  for (const auto& [radius, z] : profile) {
    Ring& ring = rings.emplace_back();
    for (int i = 0; i < (radius == 0 ? 1 : segments); ++i) {
      ring.push_back(polar(radius, 2 * pi * i / segments, z));
    }
  }
  return loft(rings);
}

TriangleMesh tube(const std::vector<Vec3>& path, double radius, int sides) {
  require(sides >= 3, "a tube needs at least 3 sides");
  const std::size_t count = path.size();
  std::vector<Ring> rings(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 step_ahead = path[(i + 1) % count] - path[i];
    const Vec3 step_behind = path[i] - path[(i + count - 1) % count];
    const Vec3 ahead = step_ahead.normalized();
    const Vec3 tangent = (ahead + step_behind.normalized()).normalized();
    // Each ring leans into the steps on either side, and may take up half of each.
    const double lean = radius * tangent.cross(ahead).norm();
    require(2 * lean < std::min(step_ahead.norm(), step_behind.norm()),
            "a tube is too thick for its bends");
    const Vec3 u = tangent.cross(Vec3::UnitZ()).normalized();
    const Vec3 v = tangent.cross(u);
    for (int side = 0; side < sides; ++side) {
      const Vec3 offset = polar(radius, 2 * pi * side / sides);
      rings[i].emplace_back(path[i] + offset.x() * u + offset.y() * v);
    }
  }
  return loft(rings);
}

}  // namespace graze::samples
