#include "query/motion/shells.hpp"

#include <algorithm>
#include <limits>

#include "convex/hull/hull.hpp"

namespace graze::detail {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr Shell empty_shell{endless, -endless};

void widen(Shell& shell, const Shell& other) {
  shell = {std::min(shell.inner, other.inner), std::max(shell.outer, other.outer)};
}

Shell gather_shells(const Tree& tree, BoxIndex box, MeshShells& shells) {
  const auto child_of = [&](BoxIndex index) {
    return tree.is_oriented() ? tree.obb_nodes[index / lane_count].child[index % lane_count]
                              : tree.aabb_nodes[index / lane_count].child[index % lane_count];
  };
  const Child child = child_of(box);
  Shell shell = empty_shell;
  for (int lane = 0; lane < lane_count; ++lane) {
    if (child.is_leaf()) {
      widen(shell, shells.of_triangle[tree.packets[child.packet()].triangle[lane]]);
    } else if (const BoxIndex inner = child.node() * lane_count + lane;
               !child_of(inner).is_empty()) {
      widen(shell, gather_shells(tree, inner, shells));
    }
  }
  return shells.of_box[box] = shell;
}

}  // namespace

std::optional<Hub> Hub::between(const Trajectory& a, const MovingMesh& b, Kind kind,
                                const Point& normal, const ImpactTolerance& tolerance) {
  const RelativeMotion motion(a, b.path, 0);
  const double rate = length(motion.spin());
  if (kind == Kind::plane ? normal == Point{} : rate == 0) return std::nullopt;

  const ModelFrame& frame = b.data.trees.whole.frame;
  const Extent bounds =
      Extent{frame.origin + frame.bounds_center, frame.bounds_half}.placed(b.path.start);
  Hub hub;
  hub.is_plane_ = kind == Kind::plane;
  const Point pivot = length(a.spin) > length(b.path.spin) ? a.pivot : b.path.pivot;
  hub.center_ = hub.is_plane_ ? bounds.center : pivot;
  const double reach = length(bounds.center - hub.center_) + 2 * length(bounds.half);
  const Point velocity = motion.velocity_of(hub.center_);
  if (hub.is_plane_) {
    hub.axis_ = normal;
    hub.drift_speed_ =
        std::abs(dot(normal, velocity)) + length(cross(normal, motion.spin())) * reach;
    hub.drift_acceleration_ = motion.acceleration(bounds, 1).along(normal);
  } else {
    // Seen from `a`, the points of `b`'s own copy of the hub leave `a`'s no faster than this.
    if (kind == Kind::axis) hub.axis_ = (1 / rate) * motion.spin();
    hub.drift_speed_ = length(velocity - dot(velocity, hub.axis_) * hub.axis_);
    hub.drift_acceleration_ =
        motion.acceleration({hub.center_, {reach, 0, 0}, {hub.axis_}}, 1).overall();
  }
  hub.margin_ = tolerance.clearance + 16 * tolerance.noise + 0x1p-46 * rate * reach;
  if (16 * hub.drift_speed_ > rate * reach + length(velocity)) return std::nullopt;
  return hub;
}

Point Hub::away(const Point& point) const {
  const Point offset = point - center_;
  return offset - dot(offset, axis_) * axis_;
}

Shell Hub::shell_of(const Triangle& triangle) const {
  const auto heights = [](const Point& normal, const Triangle& t) {
    const auto [low, high] = std::minmax({dot(normal, t[0]), dot(normal, t[1]), dot(normal, t[2])});
    return Shell{low, high};
  };
  const auto& [p, q, r] = triangle;
  if (is_plane_) return heights(axis_, {p - center_, q - center_, r - center_});
  const Triangle seen{away(p), away(q), away(r)};
  // The least height along any unit vector is a true bound, however rough the vector.
  const Point normal =
      distance(Convex(Point{}), identity_placement, Convex(seen), identity_placement).normal;
  return {heights(normal, seen).inner,
          std::max({length(seen[0]), length(seen[1]), length(seen[2])})};
}

MeshShells Hub::shells_of(const MovingMesh& mesh) const {
  const Tree& tree = mesh.searched;
  MeshShells shells{
      std::vector<Shell>(mesh.data.mesh.triangles.size()),
      std::vector<Shell>((tree.obb_nodes.size() + tree.aabb_nodes.size()) * lane_count)};
  for (std::uint32_t i = 0; i < shells.of_triangle.size(); ++i)
    shells.of_triangle[i] = shell_of(mesh.path.start.to_world(mesh.data.mesh.triangle(i)));
  gather_shells(tree, 0, shells);
  return shells;
}

Shell Hub::shell_of(const MovingPiece& piece) const {
  if (piece.outward) return {-endless, endless};
  const Placement& start = piece.path.start;
  if (is_plane_) {
    const auto height = [&](double sign) {
      return dot(axis_, support(piece.core, start, sign * axis_) - center_) + sign * piece.rounding;
    };
    return {height(-1), height(1)};
  }
  const Extent box = piece.extent.placed(start);
  const bool has_rim = piece.core.kind == CoreKind::cylinder || piece.core.kind == CoreKind::cone;
  double outer = 0;
  const auto reach = [&](const Point& point) { outer = std::max(outer, length(away(point))); };
  if (piece.core.kind == CoreKind::hull) {
    for (const Point& point : piece.core.hull->points) reach(start.to_world(point));
  } else if (has_rim) {
    for (const double z : {-box.half[2], box.half[2]}) reach(box.center + z * box.axes[2]);
    outer += box.half[0] * (1 + 2 * start.skew);
  } else {
    for (int corner = 0; corner < 8; ++corner) {
      Point point = box.center;
      for (int i = 0; i < 3; ++i)
        point = point + ((corner >> i & 1) != 0 ? box.half[i] : -box.half[i]) * box.axes[i];
      reach(point);
    }
  }
  return {0, outer + piece.rounding};
}

double Hub::clear_until(const Shell& a, const Shell& b) const {
  const double gap = std::max(a.inner - b.outer, b.inner - a.outer) - margin_;
  return gap > 0 ? closing_time(gap, -drift_speed_, drift_acceleration_) : 0;
}

}  // namespace graze::detail
