// Some CAD programs export each face of a body as an object. Such faces meet rim to rim.

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "base/direction.hpp"
#include "base/disjoint_sets.hpp"
#include "base/public_types.hpp"
#include "geometry/ball_tree.hpp"
#include "graze/io.hpp"
#include "mesh/edges.hpp"
#include "mesh/validate.hpp"
#include "mesh/weld.hpp"

namespace graze {
namespace detail {
namespace {

// Faces close up if no more than this share of their rims, by length, lacks a neighbour.
constexpr double most_loose_rim = 0.05;
// Faces that are meshed one by one leave cracks, up to this share of a face's size.
constexpr double widest_face_crack = 0x1p-7;
// Edges run opposite ways if their cosine is below this.
constexpr double opposite_cosine = -0.9;

/// Joins the objects that run along an edge of their rims in opposite directions. Where bodies
/// touch, several pairs share an edge. A file lists one body after another, so they pair in order.
class FaceRims {
 public:
  explicit FaceRims(const std::vector<MeshPart>& objects)
      : bodies(objects.size()), whole(objects.size()), loose(objects.size()) {
    for (std::uint32_t object = 0; object < objects.size(); ++object) {
      validate(objects[object].mesh);
      const TriangleMesh mesh = welded(objects[object].mesh);
      Eigen::AlignedBox3d box;
      for (const Vec3& vertex : mesh.vertices) box.extend(vertex);
      sizes_.push_back(box.diagonal().norm());
      for_each_edge(edge_uses(mesh), [&](std::span<const EdgeUse> edge) {
        if (edge.size() != 1) return;
        Ends ends{to_point(mesh.vertices[edge[0].low]), to_point(mesh.vertices[edge[0].high])};
        if (edge[0].direction < 0) std::swap(ends.first, ends.second);
        add(object, ends);
      });
    }
    join_across_cracks();
  }

  DisjointSets bodies;
  std::vector<double> whole, loose;  // The length of each rim, and of what has no neighbour.

 private:
  using Ends = std::pair<Point, Point>;

  void add(std::uint32_t object, const Ends& ends) {
    const double size = length(ends.second - ends.first);
    whole[object] += size;
    const Ends opposite{ends.second, ends.first};
    const auto neighbour = waiting_.lower_bound(opposite);
    if (neighbour == waiting_.end() || neighbour->first != opposite) {
      waiting_.emplace(ends, object);
      loose[object] += size;
      return;
    }
    bodies.join(object, neighbour->second);
    loose[neighbour->second] -= size;
    waiting_.erase(neighbour);
  }

  /// Each edge that is left takes the nearest one that runs the other way past its middle.
  void join_across_cracks() {
    if (waiting_.empty()) return;
    const std::vector<std::pair<Ends, std::uint32_t>> edges(waiting_.begin(), waiting_.end());
    std::vector<BoundingBall> balls;
    balls.reserve(edges.size());
    for (const auto& [ends, object] : edges)
      balls.push_back({(ends.first + ends.second) / 2, length(ends.second - ends.first) / 2});
    const BallTree tree(balls);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const std::uint32_t object = edges[i].second;
      const Point &middle = balls[i].center, way = normalised(middle - edges[i].first.first);
      double reach = widest_face_crack * sizes_[object];
      std::uint32_t neighbour = object;
      const auto gap_to = [&](const BoundingBall& ball) {
        return length(ball.center - middle) - ball.radius;
      };
      tree.search(gap_to, reach, [&](std::uint32_t k) {
        const Point along = normalised(balls[k].center - edges[k].first.first);
        const Point offset = middle - balls[k].center;
        const double half = balls[k].radius;
        const double gap = length(offset - std::clamp(dot(offset, along), -half, half) * along);
        if (edges[k].second != object && dot(way, along) < opposite_cosine && gap < reach) {
          reach = gap;
          neighbour = edges[k].second;
        }
        return false;
      });
      if (neighbour == object) continue;
      bodies.join(object, neighbour);
      loose[object] -= 2 * balls[i].radius;
    }
  }

  std::vector<double> sizes_;
  std::multimap<Ends, std::uint32_t> waiting_;
};

/// The walls of a room face inwards, and the two sides of a sheet hold no volume.
bool faces_outwards(const TriangleMesh& mesh) {
  const Point apex = to_point(mesh.vertices[mesh.triangles[0][0]]);
  double volume = 0, area = 0;
  for (const auto& corners : mesh.triangles) {
    const auto arm = [&](int i) { return to_point(mesh.vertices[corners[i]]) - apex; };
    const Point normal = cross(arm(1) - arm(0), arm(2) - arm(0));
    volume += dot(arm(0), normal) / 6;
    area += length(normal) / 2;
  }
  return volume > 1e-9 * area * std::sqrt(area);
}

/// The body that some objects bound, if they close up and need each other for that.
std::optional<MeshPart> body_of_faces(const std::vector<MeshPart>& objects,
                                      const std::vector<std::uint32_t>& faces,
                                      const FaceRims& rims) {
  double whole = 0, loose = 0;
  for (const std::uint32_t face : faces) {
    whole += rims.whole[face];
    loose += rims.loose[face];
  }
  const auto stands_alone = [&](std::uint32_t i) { return summarize(objects[i].mesh).has_inside; };
  if (faces.size() < 2 || loose > most_loose_rim * whole ||
      std::ranges::all_of(faces, stands_alone))
    return std::nullopt;

  TriangleMesh mesh;
  for (const std::uint32_t face : faces) {
    const TriangleMesh& own = objects[face].mesh;
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), own.vertices.begin(), own.vertices.end());
    for (const auto& [a, b, c] : own.triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
  }
  if (!faces_outwards(mesh) || !summarize(mesh).has_inside) return std::nullopt;
  return MeshPart{objects[faces.front()].name + ".." + objects[faces.back()].name, std::move(mesh)};
}

}  // namespace
}  // namespace detail

std::vector<MeshPart> join_faces(std::vector<MeshPart> objects) {
  if (objects.size() < 2) return objects;
  detail::FaceRims rims(objects);
  std::vector<std::vector<std::uint32_t>> faces(objects.size());
  for (std::uint32_t i = 0; i < objects.size(); ++i) faces[rims.bodies.least(i)].push_back(i);

  std::vector<MeshPart> parts;
  std::vector<bool> is_joined(objects.size());
  for (std::uint32_t i = 0; i < objects.size(); ++i) {
    if (std::optional<MeshPart> body = detail::body_of_faces(objects, faces[i], rims)) {
      parts.push_back(std::move(*body));
      is_joined[i] = true;
    } else if (!is_joined[rims.bodies.least(i)]) {
      parts.push_back(std::move(objects[i]));
    }
  }
  return parts;
}

}  // namespace graze
