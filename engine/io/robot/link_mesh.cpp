#include "io/robot/link_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/disjoint_sets.hpp"
#include "mesh/validate.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {
namespace {

// As a share of the mesh's area. A bowl, a tray or a bent sheet would need more.
constexpr double most_link_cap_area = 0.25;
// The sides of a warped quad may be split differently, and then do not quite cancel.
constexpr double two_sided_slack = 0.02;

Vec3 link_face_normal(const TriangleMesh& mesh, const std::array<std::uint32_t, 3>& face) {
  const Vec3& corner = mesh.vertices[face[0]];
  return (mesh.vertices[face[1]] - corner).cross(mesh.vertices[face[2]] - corner);
}

/// Of a face and its reverse just one looks along a given direction, however each is split into
/// triangles. A piece is two-sided if it has no volume, and faces of both sorts use each vertex.
bool drop_second_sides(TriangleMesh& mesh) {
  const Vec3 oblique(0.5377, 0.3188, 0.7806);
  DisjointSets joined(mesh.vertices.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    joined.join(a, b);
    joined.join(a, c);
  }
  struct Tally {
    double volume = 0, swept = 0;
    bool has_one_sided_vertex = false;
  };
  std::vector<Tally> pieces(mesh.vertices.size());
  std::vector<std::array<bool, 2>> looks(mesh.vertices.size());
  for (const auto& face : mesh.triangles) {
    const Vec3 normal = link_face_normal(mesh, face);
    if (normal.isZero(0)) continue;
    const std::uint32_t head = joined.least(face[0]);
    const double volume = normal.dot(mesh.vertices[face[0]] - mesh.vertices[head]);
    pieces[head].volume += volume;
    pieces[head].swept += std::abs(volume);
    for (const std::uint32_t vertex : face) looks[vertex][normal.dot(oblique) > 0 ? 1 : 0] = true;
  }
  for (std::uint32_t vertex = 0; vertex < looks.size(); ++vertex) {
    if (looks[vertex][0] != looks[vertex][1])
      pieces[joined.least(vertex)].has_one_sided_vertex = true;
  }
  return std::erase_if(mesh.triangles, [&](const auto& face) {
           const Tally& piece = pieces[joined.least(face[0])];
           return !piece.has_one_sided_vertex &&
                  std::abs(piece.volume) < two_sided_slack * piece.swept &&
                  link_face_normal(mesh, face).dot(oblique) < 0;
         }) > 0;
}

/// Spans each rim with a fan about its middle, unless that would add too much area.
bool cap_open_ends(TriangleMesh& mesh) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> open;
  double area = 0;
  for (const auto& face : mesh.triangles) {
    area += link_face_normal(mesh, face).norm();
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t a = face[i], b = face[(i + 1) % 3];
      if (a != b && open.erase({a, b}) + open.erase({b, a}) == 0) open.emplace(a, b);
    }
  }
  DisjointSets joined(mesh.vertices.size());
  for (const auto& [a, b] : open) joined.join(a, b);
  std::map<std::uint32_t, std::vector<std::pair<std::uint32_t, std::uint32_t>>> rims;
  for (const auto& edge : open) rims[joined.least(edge.first)].push_back(edge);
  double cap_area = 0;
  for (const auto& rim : rims) {
    const auto middle = static_cast<std::uint32_t>(mesh.vertices.size());
    Vec3 sum = Vec3::Zero();
    for (const auto& [a, b] : rim.second) sum += mesh.vertices[a] + mesh.vertices[b];
    mesh.vertices.emplace_back(sum / (2 * static_cast<double>(rim.second.size())));
    for (const auto& [a, b] : rim.second) {
      mesh.triangles.push_back({b, a, middle});
      cap_area += link_face_normal(mesh, mesh.triangles.back()).norm();
    }
  }
  return cap_area > 0 && cap_area <= most_link_cap_area * area;
}

}  // namespace

TriangleMesh mended_link_mesh(TriangleMesh mesh) {
  validate(mesh);
  TriangleMesh merged = welded(mesh);
  if (drop_second_sides(merged)) mesh = merged;
  if (!summarize(mesh).has_inside && cap_open_ends(merged)) return merged;
  return mesh;
}

}  // namespace graze::detail
