#include "query/clash/flat_overlap.hpp"

#include "base/own_pose.hpp"
#include "graze/distance.hpp"

namespace graze::detail::clash {
namespace {

/// The convex hull of the vertices, at the cost of a scan for each use and with nothing to build.
SupportShape scanned_hull(const std::vector<Point>& vertices) {
  return SupportShape([&vertices](const Vec3& direction) {
    const Point along = to_point(direction);
    const Point* farthest = vertices.data();
    double greatest = -unlimited;
    for (const Point& vertex : vertices) {
      const double height = dot(along, vertex);
      if (height <= greatest) continue;
      greatest = height;
      farthest = &vertex;
    }
    return to_vec3(*farthest);
  });
}

}  // namespace

double flat_overlap(const Part& a, const Part& b) {
  const auto *model_a = a.shape.get_if<Model>(), *model_b = b.shape.get_if<Model>();
  if (model_a == nullptr || model_b == nullptr) return unlimited;
  const std::vector<Point>& vertices_a = ModelData::of(*model_a).mesh.vertices;
  const std::vector<Point>& vertices_b = ModelData::of(*model_b).mesh.vertices;
  const auto [fewer, more] = std::minmax({vertices_a.size(), vertices_b.size()});
  if (more > 16 * fewer + 4096) return unlimited;

  // Drawn a little apart, hulls that barely overlapped have a gap, whose normal is the plane's.
  const SupportShape hull_a = scanned_hull(vertices_a), hull_b = scanned_hull(vertices_b);
  Pose drawn_apart = own_pose(b.pose);
  drawn_apart.translation() += to_vec3(0x1p-8 * (b.bounds.center - a.bounds.center));
  const Separation gap = distance(hull_a, a.pose, hull_b, drawn_apart);
  if (gap.distance == 0) return unlimited;
  const Point normal = to_point(gap.normal);
  return dot(normal, support(Convex(hull_a), a.placement, normal) -
                         support(Convex(hull_b), b.placement, -1.0 * normal));
}

}  // namespace graze::detail::clash
