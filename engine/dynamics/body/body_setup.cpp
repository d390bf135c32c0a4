// From the caller's options to a body that is known to be possible.

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "dynamics/body/rigid_body.hpp"
#include "dynamics/contact/material.hpp"
#include "dynamics/tuning.hpp"
#include "graze/error.hpp"
#include "graze/tessellate.hpp"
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

bool is_no_polytope(const ShapeView& shape) {
  const Convex* convex = shape.convex();
  return convex == nullptr || (convex->kind != CoreKind::box && convex->kind != CoreKind::hull);
}

bool is_mesh(const ShapeView& shape) { return shape.model() != nullptr; }

bool is_users_own(const ShapeView& shape) {
  return shape.convex() != nullptr && shape.convex()->kind == CoreKind::custom;
}

bool prepare_for_contacts(const ShapeView& shape) {
  if (const ModelData* model = shape.model()) {
    model->feature_groups();
    model->pieces();
  }
  return false;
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

double checked_amount(double value, const std::string& what, double most) {
  if (!std::isfinite(value)) refuse_body("its " + what + " is not finite");
  if (value < 0) refuse_body("its " + what + " is negative");
  if (value > most) refuse_body("its " + what + (most == 1 ? " is above 1" : " is too large"));
  return value;
}

void check_allowed_overlap(const std::optional<double>& overlap) {
  if (overlap && !(*overlap > 0 && *overlap <= max_coordinate))
    refuse_body("the allowed overlap is not a positive length");
}

RigidBody::RigidBody(const std::optional<Shape>& body_shape, const BodyOptions& body_options)
    : velocity{checked_vector(body_options.velocity, "its velocity"),
               checked_vector(body_options.angular_velocity, "its angular velocity")},
      force(checked_vector(body_options.force, "its force")),
      torque(checked_vector(body_options.torque, "its torque")),
      type(body_options.type),
      has_shape(body_shape.has_value()),
      shape(body_shape.value_or(Sphere(0))),
      given_shape(body_shape),
      options(body_options) {
  check_material(material_of(options));
  checked_amount(options.linear_damping, "linear damping");
  checked_amount(options.angular_damping, "angular damping");
  is_damped = options.linear_damping + options.angular_damping > 0;
  checked_vector(options.surface_velocity, "its surface velocity");
  check_allowed_overlap(options.allowed_overlap);
  if (type < BodyType::dynamic || type > BodyType::fixed) refuse_body("its type is unknown");
  if (type == BodyType::fixed && !velocity.is_zero())
    refuse_body("it is static, yet has a velocity");
  if (is_dynamic() && !given_shape && !(options.mass && options.inertia))
    refuse_body("it has no shape, so it needs a mass and an inertia");
  shape = without_cracks(shape, !is_dynamic());
  if (is_dynamic()) shape = with_insides(shape);
  steady_spin = velocity.angular;
  measure_shape();
  // What contacts need of a mesh is made now, so that no step waits for it.
  any_leaf(ShapeView(shape), &prepare_for_contacts);
  place(Pose(options.pose));
}

const RigidBody& RigidBody::ground() {
  static const RigidBody body(std::nullopt, {.type = BodyType::fixed});
  return body;
}

void RigidBody::measure_shape() {
  const ShapeView view(shape);
  is_round = any_leaf(view, &has_curves);
  is_hollow = any_leaf(view, &lacks_inside);
  has_mesh = any_leaf(view, &is_mesh) || holds_sampled(view);
  if (view.model() != nullptr) triangles = view.model()->mesh.triangles.size();
  calls_back = any_leaf(view, &is_users_own);
  const std::optional<Bounds> bounds = local_bounds(view);
  if (is_dynamic() && !bounds)
    refuse_body(std::string(holds_sampled(view) ? "a height field" : "a half-space") +
                " cannot be dynamic");

  const VolumeMoments moments = volume_moments_of(view);
  mass = mass_of(moments, options);
  thickness = moments.thickness;
  is_of_polytopes = thickness > 0 && !holds_sampled(view) && !any_leaf(view, &is_no_polytope);
  may_hang = view.convex() == nullptr || options.center_of_mass.has_value();
  if (is_dynamic()) set_inertia();
  radius = natural_tolerance = infinity;
  if (!bounds) return;
  double size = length(bounds->size());
  if (size == 0 && is_dynamic() && given_shape) refuse_body("its shape is a single point");
  radius = radius_about(to_point(mass.center), view, *bounds);
  find_rod();
  lever = is_ball ? 0 : radius;
  if (!given_shape && is_dynamic()) {
    // The diagonal of a box of this mass and inertia.
    size = std::sqrt(6 * mass.inertia.trace() / mass.mass);
    radius = size / 2;
  }
  if (size == 0) return;
  natural_tolerance =
      std::clamp(tuning::overlap_by_thickness * thickness, tuning::least_overlap_by_size * size,
                 tuning::most_overlap_by_size * size);
}

void RigidBody::find_rod() {
  const auto* capsule = shape.get_if<Capsule>();
  const auto* cylinder = shape.get_if<Cylinder>();
  if (capsule != nullptr) shaft = {capsule->radius(), capsule->length() / 2};
  if (cylinder != nullptr && cylinder->length() > 2 * cylinder->radius())
    shaft = {cylinder->radius(), cylinder->length() / 2 - cylinder->radius()};
  if ((capsule == nullptr && shape.type() != ShapeType::sphere) || !mass.center.isZero(0)) return;
  Rod found =
      capsule != nullptr ? Rod{capsule->radius(), capsule->length() / 2, 1} : Rod{radius, 0, 1};
  if (is_dynamic()) {
    const double across = mass.inertia(0, 0);
    if (found.half_length > 0) found.inertia_ratio = mass.inertia(2, 2) / across;
    const Eigen::Matrix3d symmetric = Vec3(1, 1, found.inertia_ratio).asDiagonal();
    if (!(mass.inertia / across - symmetric).isZero(64 * epsilon)) return;
  }
  rod = found;
  is_ball = found.half_length == 0;
}

void RigidBody::prepare_to_meet(const RigidBody& other) {
  if (other.triangles > tuning::fine_mesh && !as_mesh && is_of_polytopes)
    as_mesh = with_insides(Model(tessellate(shape)));
  if (triangles > tuning::fine_mesh && !floor_tile && other.shape.type() == ShapeType::half_space) {
    const double far = 8 * radius;
    floor_tile.emplace(TriangleMesh{{{far, 0, 0}, {-far, far, 0}, {-far, -far, 0}}, {{0, 1, 2}}});
  }
}

void RigidBody::choose_tolerance(const WorldOptions& world) {
  tolerance = options.allowed_overlap.value_or(world.allowed_overlap.value_or(natural_tolerance));
}

void RigidBody::place(const Pose& new_pose) {
  frame = Frame(transform_of(new_pose, "its pose"));
  origin = frame.center;
  frame.center = origin + times(frame.rotation, to_point(mass.center));
  was_placed = true;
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
  // Moments that differ by rounding are made equal, which spares `coasted` a turn for each.
  for (const int i : {0, 2}) {
    if (std::abs(moments[i] - moments[1]) <= 16 * epsilon) inverse_moments[i] = inverse_moments[1];
  }
  for (int i = 0; i < 3; ++i) inverse_roots[i] = std::sqrt(inverse_moments[i]);
  is_isotropic = inverse_moments.x == inverse_moments.z;
}

}  // namespace graze::detail
