#include "query/clash/part.hpp"

#include "base/own_pose.hpp"
#include "graze/tessellate.hpp"
#include "shape/compound.hpp"

namespace graze::detail::clash {
namespace {

using Core = std::optional<Compound::Part>;

/// A cone shrinks about the centre of its inscribed ball.
Core cone_core(const Cone& cone, double depth) {
  const double radius = cone.radius(), height = cone.length();
  const double ball = radius * height / (radius + length({radius, height, 0}));
  if (!(ball > depth)) return std::nullopt;
  const double shrink = depth / ball;
  return {{Cone((1 - shrink) * radius, (1 - shrink) * height),
           StoredPose(Eigen::Translation3d(0, 0, shrink * (ball - height / 2)))}};
}

/// Exact while the depth is below the least radius of curvature, and a little too large beyond.
Core ellipsoid_core(const Ellipsoid& ellipsoid, double depth) {
  const Vec3& radii = ellipsoid.radii();
  if (radii.minCoeff() <= depth) return std::nullopt;
  if (depth * radii.maxCoeff() > radii.minCoeff() * radii.minCoeff()) {
    return {{Ellipsoid(radii - Vec3::Constant(depth))}};
  }
  return {{SupportShape([whole = Convex(ellipsoid), depth](const Vec3& direction) {
    return to_vec3(whole.support(to_point(direction)) - depth * to_point(direction));
  })}};
}

Core own_core(ShapeRef shape, double depth) {
  if (const auto* cone = shape.get_if<Cone>()) return cone_core(*cone, depth);
  if (const auto* ellipsoid = shape.get_if<Ellipsoid>()) return ellipsoid_core(*ellipsoid, depth);
  if (const auto* half = shape.get_if<HalfSpace>()) {
    const double size = half->normal().stableNorm();
    return {{HalfSpace(half->normal() / size, half->offset() / size - depth)}};
  }
  const Vec3 half = to_vec3(convex_of(shape).bounds().max) - Vec3::Constant(depth);
  if (half.minCoeff() <= 0) return std::nullopt;
  if (const auto* capsule = shape.get_if<Capsule>())
    return {{Capsule(half.x(), capsule->length())}};
  if (shape.type() == ShapeType::sphere) return {{Sphere(half.x())}};
  if (shape.type() == ShapeType::cylinder) return {{Cylinder(half.x(), 2 * half.z())}};
  return {{Box(2 * half)}};
}

}  // namespace

Part::Part(ShapeRef any_shape, const Pose& shape_pose, std::string_view pose_name)
    : shape(any_shape), pose(shape_pose), placement(checked_placement(pose, pose_name)) {
  if (const auto* half_space = shape.get_if<HalfSpace>()) {
    bounds.center = PlacedHalfSpace(*half_space, placement).anchor();
    return;
  }
  const LocalBounds own = *local_bounds(shape.type() == ShapeType::compound ? facets() : shape);
  bounds.center = placement.to_world(0.5 * (own.min + own.max));
  bounds.half = 0.5 * (own.max - own.min);
  for (int i = 0; i < 3; ++i) bounds.axes[i] = to_point(pose.linear().col(i));
}

bool Part::is_primitive() const { return shape.type() <= ShapeType::ellipsoid || is_half_space(); }

bool Part::is_curved() const {
  return shape.type() <= ShapeType::support_shape && !convex_of(shape).is_polytope();
}

bool Part::is_solid() const { return is_primitive() || facets().options().solid; }

Point Part::support(const Point& direction) const {
  return detail::support(convex_of(shape), placement, direction);
}

std::optional<Compound::Part> Part::core(double depth) const {
  Core result = own_core(shape, depth);
  if (result) result->pose = own_pose(pose) * result->pose;
  return result;
}

const Model& Part::facets() const {
  if (const auto* model = shape.get_if<Model>()) return *model;
  if (!tessellated_) {
    const TriangleMesh mesh = tessellate(shape);
    tessellated_.emplace(mesh, ModelOptions{.solid = summarize(mesh).closed});
  }
  return *tessellated_;
}

}  // namespace graze::detail::clash
