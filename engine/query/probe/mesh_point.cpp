#include "query/probe/mesh_point.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>

#include "base/direction.hpp"
#include "geometry/ray_triangle.hpp"
#include "geometry/triangle_intersection.hpp"
#include "query/distance/mesh_nearest.hpp"
#include "tree/point/point_walk.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

/// The way from a point to the nearest of a triangle, and where that ends.
struct Foot {
  Point way, place;
};

/// Triangles give the same bits for a corner or an edge that they share. There is no answer for one
/// that is too thin or small for its normal to be accurate.
std::optional<Foot> foot_on(const Triangle& triangle, const Point& point) {
  const Triangle to{triangle[0] - point, triangle[1] - point, triangle[2] - point};
  const Triangle edges{triangle[1] - triangle[0], triangle[2] - triangle[1],
                       triangle[0] - triangle[2]};
  // How far the point is from each edge's start and end, along it and times its length.
  Point from_start, to_end;
  for (int i = 0; i < 3; ++i) {
    from_start[i] = -dot(to[i], edges[i]);
    to_end[i] = dot(to[(i + 1) % 3], edges[i]);
  }
  const double size = squared(edges[0]) + squared(edges[1]);
  if (size < 0x1p-400) return std::nullopt;
  for (int i = 0; i < 3; ++i) {
    if (std::max(from_start[i], to_end[(i + 2) % 3]) <= 0) return Foot{to[i], triangle[i]};
  }

  const Point normal = cross(edges[0], edges[1]);
  if (squared(normal) <= 0x1p-26 * size * size) return std::nullopt;
  for (int i = 0; i < 3; ++i) {
    if (std::min(from_start[i], to_end[i]) <= 0 || dot(normal, cross(to[i], edges[i])) > 0)
      continue;
    const int j = (i + 1) % 3;
    const Point blend = (to_end[i] * to[i] + from_start[i] * to[j]) / (to_end[i] + from_start[i]);
    const Point way = point_within({to[i], to[j], to[j]}, blend);
    return Foot{way, point_within({triangle[i], triangle[j], triangle[j]}, point + way)};
  }
  const Point way = point_within(to, (dot(normal, to[0]) / squared(normal)) * normal);
  return Foot{way, point_within(triangle, point + way)};
}

/// 0 just where the triangle holds the point.
double gap_to(const Foot& foot, const Triangle& triangle, const Point& point) {
  const double gap = length(foot.way);
  // The thinnest triangle that has a foot multiplies its rounding by 2^13.
  const double noise =
      0x1p-34 * (norm1(triangle[1] - triangle[0]) + norm1(triangle[2] - triangle[0]));
  if (gap > noise) return gap;
  if (segment_meets_triangle(point, point, triangle)) return 0;
  return std::max(gap, std::numeric_limits<double>::min());
}

/// Keeps the nearest of the triangles that walks offer.
class NearestFoot {
 public:
  NearestFoot(const Point& point, const PlacedMesh& mesh) : point_(point), mesh_(mesh) {}

  void take(std::span<const std::uint32_t> triangles) {
    // The walk has not touched the mesh, so these loads miss the cache. Here they overlap.
    for (const std::uint32_t triangle : triangles) {
      for (const std::uint32_t corner : mesh_.mesh.triangles[triangle])
        __builtin_prefetch(&mesh_.mesh.vertices[corner]);
    }
    for (const std::uint32_t triangle : triangles) {
      const Triangle corners = mesh_.triangle(triangle);
      if (const std::optional<Foot> foot = foot_on(corners, point_)) {
        const double gap = gap_to(*foot, corners, point_);
        if (is_better(gap, triangle))
          keep({gap, point_, foot->place, unit_or_x(foot->way)}, triangle);
        continue;
      }
      const ConvexSeparation found =
          distance(Convex(point_), identity_placement, Convex(corners), identity_placement);
      if (is_better(found.distance, triangle)) keep(found, triangle);
    }
  }

  const Nearest& best() const { return best_; }

 private:
  bool is_better(double gap, std::uint32_t triangle) const {
    return std::tie(gap, triangle) < std::tie(best_.separation.distance, best_.triangles[1]);
  }

  void keep(const ConvexSeparation& found, std::uint32_t triangle) {
    best_.separation = found;
    best_.triangles[1] = triangle;
  }

  const Point& point_;
  PlacedMesh mesh_;
  Nearest best_;
};

/// Nothing where floats would leave whole patches of triangles tied: for a point that is far away,
/// or a mesh that rounding blurs.
std::optional<TreePoint> point_in_tree(const Point& point, const PlacedTree& tree, double reach) {
  constexpr double farthest = 256, most_slack = 0x1p-12;
  const ModelFrame& frame = tree.tree.frame;
  const Placement& placement = tree.placement;
  const Point offset = placement.unrotated(point - placement.to_world(frame.origin));
  const double slack =
      2 * world_rounding(frame, placement) + (4 * placement.skew + 0x1p-40) * norm1(offset);
  if (max_norm(offset) > farthest * frame.scale || slack > most_slack * frame.scale)
    return std::nullopt;
  return TreePoint{frame.inverse_scale * offset,
                   static_cast<float>(frame.inverse_scale * slack + 0x1p-36),
                   static_cast<float>(placement.skew),
                   static_cast<float>(std::min(frame.inverse_scale * reach, 4 * farthest))};
}

}  // namespace

Nearest nearest_to_point(const Point& point, const PlacedModel& model) {
  NearestFoot nearest(point, model.mesh());
  const auto take = [&](std::span<const std::uint32_t> triangles) { nearest.take(triangles); };
  for (const Tree& tree : model.data.trees.searched()) {
    const std::optional<TreePoint> local =
        point_in_tree(point, {tree, model.placement}, nearest.best().separation.distance);
    if (!local)
      return nearest_on_surface(PlacedConvex{Convex(point), identity_placement}, model, {});
    walk_to_point(tree, *local, take);
  }
  return nearest.best();
}

}  // namespace graze::detail
