#include "query/clash/relations.hpp"

#include "base/public_types.hpp"
#include "query/separation.hpp"

namespace graze::detail::clash {
namespace {

/// The convex hull of the vertices, at the cost of a scan for each use and with nothing to build.
SupportShape scanned_hull(const std::vector<Point>& vertices) {
  return SupportShape([&vertices](const Vec3& direction) {
    const Point along = to_point(direction);
    const Point* farthest = vertices.data();
    double greatest = -infinity;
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
  const ModelData *model_a = a.shape.model(), *model_b = b.shape.model();
  if (model_a == nullptr || model_b == nullptr) return infinity;
  const std::vector<Point>& vertices_a = model_a->mesh.vertices;
  const std::vector<Point>& vertices_b = model_b->mesh.vertices;
  const auto [fewer, more] = std::minmax({vertices_a.size(), vertices_b.size()});
  if (more > 16 * fewer + 4096) return infinity;

  // Drawn a little apart, hulls that barely overlapped have a gap, whose normal is the plane's.
  const SupportShape hull_a = scanned_hull(vertices_a), hull_b = scanned_hull(vertices_b);
  const Placement drawn_apart = shifted(b.placement, 0x1p-8 * (b.bounds.center - a.bounds.center));
  const ConvexSeparation gap =
      separation({Convex(hull_a), a.placement}, {Convex(hull_b), drawn_apart}, {}).separation;
  if (gap.distance == 0) return infinity;
  const Point normal = gap.normal;
  return dot(normal, support(Convex(hull_a), a.placement, normal) -
                         support(Convex(hull_b), b.placement, -1.0 * normal));
}

}  // namespace graze::detail::clash
