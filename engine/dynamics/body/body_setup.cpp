// From the caller's options to a body that is known to be possible.

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>

#include "dynamics/body/rigid_body.hpp"
#include "graze/error.hpp"
#include "shape/composite/composite.hpp"
#include "shape/insides.hpp"
#include "shape/mass.hpp"

namespace graze::detail {
namespace {

// Beyond these, the inverse of a mass or the product of two leaves the range of doubles.
constexpr double least_inertial = 1e-140;
constexpr double most_inertial = 1e140;

[[noreturn]] void refuse_body(const std::string& fault) {
  throw Error(ErrorCode::invalid_argument, fault);
}

double checked_amount(double value, const std::string& what, double most = max_coordinate) {
  if (!std::isfinite(value)) refuse_body("its " + what + " is not finite");
  if (value < 0) refuse_body("its " + what + " is negative");
  if (value > most) refuse_body("its " + what + (most == 1 ? " is above 1" : " is too large"));
  return value;
}

double checked_inertial(double value, const std::string& what) {
  if (checked_amount(value, what, most_inertial) < least_inertial)
    refuse_body("its " + what + (value == 0 ? " is zero" : " is too small"));
  return value;
}

MassProperties mass_of(const VolumeMoments& moments, const BodyOptions& options) {
  if (options.mass) checked_inertial(*options.mass, "mass");
  if (!options.mass) checked_inertial(options.density, "density");
  if (options.inertia && !options.inertia->allFinite()) refuse_body("its inertia is not finite");
  MassProperties properties = with_mass(moments, 0);
  if (options.type == BodyType::dynamic) {
    if (moments.volume == 0 && !(options.mass && options.inertia))
      refuse_body("its shape has no area, so its inertia is not known");
    properties = with_mass(
        moments, checked_inertial(options.mass.value_or(options.density * moments.volume), "mass"));
    if (options.inertia) properties.inertia = *options.inertia;
  }
  if (options.center_of_mass)
    properties.center = to_vec3(checked_vector(*options.center_of_mass, "its centre of mass"));
  return properties;
}

bool has_curves(const ShapeView& shape) {
  return shape.convex() != nullptr && !shape.convex()->is_polytope();
}

bool lacks_inside(const ShapeView& shape) {
  return shape.model() != nullptr && !shape.model()->is_all_solid();
}

/// The farthest corner of the bounds serves every shape. Meshes and spheres have a tighter radius.
double radius_about(const Point& center, const ShapeView& shape, const Bounds& bounds) {
  if (const ModelData* model = shape.model()) {
    double radius = 0;
    for (const auto& triangle : model->mesh.triangles) {
      for (const std::uint32_t vertex : triangle)
        radius = std::max(radius, length(model->mesh.vertices[vertex] - center));
    }
    return radius;
  }
  if (const Convex* ball = shape.convex(); ball != nullptr && ball->kind == CoreKind::point)
    return ball->rounding + length(center);
  return length(greater(bounds.max - center, center - bounds.min));
}

}  // namespace

Point checked_vector(const Vec3& vector, const char* what) {
  if (!vector.allFinite()) refuse_body(std::string(what) + " is not finite");
  if (vector.cwiseAbs().maxCoeff() > max_coordinate)
    refuse_body(std::string(what) + " is too large");
  return to_point(vector);
}

RigidBody::RigidBody(const Shape& body_shape, const BodyOptions& options)
    : velocity{checked_vector(options.velocity, "its velocity"),
               checked_vector(options.angular_velocity, "its angular velocity")},
      is_round(any_leaf(body_shape, &has_curves)),
      type(options.type),
      friction(checked_amount(options.friction, "friction")),
      restitution(checked_amount(options.restitution, "restitution", 1)),
      linear_damping(checked_amount(options.linear_damping, "linear damping")),
      angular_damping(checked_amount(options.angular_damping, "angular damping")),
      given_shape(body_shape),
      shape(is_dynamic() ? with_insides(body_shape) : body_shape),
      name(options.name),
      user_id(options.id) {
  if (type < BodyType::dynamic || type > BodyType::fixed) refuse_body("its type is unknown");
  if (type == BodyType::fixed && norm1(velocity.linear) + norm1(velocity.angular) > 0)
    refuse_body("it is static, yet has a velocity");
  is_hollow = any_leaf(shape, &lacks_inside);
  const std::optional<Bounds> bounds = local_bounds(shape);
  if (is_dynamic() && !bounds) refuse_body("a half-space cannot be dynamic");

  const VolumeMoments moments = volume_moments_of(shape);
  mass = mass_of(moments, options);
  thickness = moments.thickness;
  radius = tolerance = std::numeric_limits<double>::infinity();
  if (bounds) {
    const double size = length(bounds->size());
    if (size == 0 && is_dynamic()) refuse_body("its shape is a single point");
    radius = lever = radius_about(to_point(mass.center), shape, *bounds);
    if (size > 0) tolerance = std::clamp(thickness, size / 30, size / 6) / 50;
  }
  if (is_dynamic()) set_inertia();
  place(Pose(options.pose));
}

void RigidBody::set_inertia() {
  const double largest = checked_inertial(mass.inertia.cwiseAbs().maxCoeff(), "inertia");
  const Eigen::Matrix3d relative = mass.inertia / largest;
  if ((relative - relative.transpose()).cwiseAbs().maxCoeff() > 1e-6)
    refuse_body("its inertia is not symmetric");
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal(relative);
  const Vec3& moments = principal.eigenvalues();
  if (moments[0] <= 1e-14) refuse_body("its inertia is not positive about every axis");
  if (moments[0] + moments[1] < (1 - 1e-6) * moments[2])
    refuse_body("its inertia is impossible: one principal moment exceeds the sum of the others");
  inverse_mass = 1 / mass.mass;
  for (int i = 0; i < 3; ++i) {
    principal_axes[i] = to_point(principal.eigenvectors().col(i));
    inverse_moments[i] = 1 / (largest * moments[i]);
  }
}

}  // namespace graze::detail
