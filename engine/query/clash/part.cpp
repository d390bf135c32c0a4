#include "query/clash/part.hpp"

#include "base/public_types.hpp"
#include "graze/tessellate.hpp"
#include "query/clash/exposed.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail::clash {
namespace {

using Core = std::optional<Compound::Part>;

/// A cone shrinks about the centre of its inscribed ball.
Core cone_core(double radius, double height, double depth) {
  const double ball = radius * height / (radius + length({radius, height, 0}));
  if (!(ball > depth)) return std::nullopt;
  const double shrink = depth / ball;
  return {{Cone((1 - shrink) * radius, (1 - shrink) * height),
           StoredPose(Eigen::Translation3d(0, 0, shrink * (ball - height / 2)))}};
}

/// Exact while the depth is below the least radius of curvature, and a little too large beyond.
Core ellipsoid_core(const Convex& ellipsoid, double depth) {
  const Vec3 radii = to_vec3(ellipsoid.half_size);
  if (radii.minCoeff() <= depth) return std::nullopt;
  if (depth * radii.maxCoeff() > radii.minCoeff() * radii.minCoeff()) {
    return {{Ellipsoid(radii - Vec3::Constant(depth))}};
  }
  return {{SupportShape([whole = ellipsoid, depth](const Vec3& direction) {
    return to_vec3(whole.support(to_point(direction)) - depth * to_point(direction));
  })}};
}

Core half_space_core(const HalfSpace& half_space, double depth) {
  const double size = half_space.normal().stableNorm();
  return {{HalfSpace(half_space.normal() / size, half_space.offset() / size - depth)}};
}

Core convex_core(const Convex& shape, double depth) {
  if (shape.kind == CoreKind::cone)
    return cone_core(shape.half_size.x, 2 * shape.half_size.z, depth);
  if (shape.kind == CoreKind::ellipsoid) return ellipsoid_core(shape, depth);
  const Point half = shape.bounds().max - Point{depth, depth, depth};
  if (greatest_coordinate(-half) >= 0) return std::nullopt;
  if (shape.kind == CoreKind::point) return {{Sphere(half.x)}};
  if (shape.kind == CoreKind::segment) return {{Capsule(half.x, 2 * shape.corners[1].z)}};
  if (shape.kind == CoreKind::cylinder) return {{Cylinder(half.x, 2 * half.z)}};
  return {{Box(to_vec3(2 * half))}};
}

}  // namespace

Part::Part(ShapeRef any_shape, const Pose& shape_pose, std::string_view pose_name)
    : shape(any_shape),
      view(shape),
      pose(shape_pose),
      placement(checked_placement(pose, pose_name)) {
  const Bounds own =
      view.visit(Overloads{[](const Convex& convex) { return convex.bounds(); },
                           [](const HalfSpace&) { return Bounds::around({}, {}); },
                           [](const ModelData& model) { return *local_bounds(model); },
                           // A composite's own bounds are those of balls around its parts.
                           [&](const Composite&) { return *local_bounds(facets()); }});
  if (is_half_space()) {
    bounds.center = PlacedHalfSpace(*view.half_space(), placement).anchor();
    return;
  }
  bounds.center = placement.to_world(own.center());
  bounds.half = 0.5 * own.size();
  for (int i = 0; i < 3; ++i) bounds.axes[i] = to_point(pose.linear().col(i));
}

bool Part::is_primitive() const {
  const Convex* convex = view.convex();
  if (convex == nullptr) return is_half_space();
  return convex->kind != CoreKind::hull && convex->kind != CoreKind::custom;
}

bool Part::is_curved() const { return view.convex() != nullptr && !view.convex()->is_polytope(); }

bool Part::is_solid() const { return is_primitive() || facets().options.solid; }

bool Part::is_open() const {
  if (view.convex() != nullptr || is_half_space()) return false;
  return !is_solid() || !facets().seal.empty();
}

Point Part::support(const Point& direction) const {
  return detail::support(*view.convex(), placement, direction);
}

std::optional<Compound::Part> Part::core(double depth) const {
  Core result = is_half_space() ? half_space_core(*view.half_space(), depth)
                                : convex_core(*view.convex(), depth);
  if (result) result->pose = own_pose(pose) * result->pose;
  return result;
}

Surface Part::boundary(const Point& origin) const {
  if (view.convex() != nullptr || !is_solid()) return surface(origin);
  const Model* exposed = exposed_surface(model());
  if (exposed == nullptr) return surface(origin);
  return {ModelData::of(*exposed), facets(), placement, origin};
}

const Model& Part::model() const {
  if (const auto* own = shape.get_if<Model>()) return *own;
  if (!tessellated_) {
    const TriangleMesh mesh = tessellate(shape);
    tessellated_.emplace(mesh, ModelOptions{.solid = summarize(mesh).has_inside});
  }
  return *tessellated_;
}

}  // namespace graze::detail::clash
