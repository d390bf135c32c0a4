#include "dynamics/body/rigid_body.hpp"

#include "base/public_types.hpp"

namespace graze::detail {
namespace {

// However fast a body spins, its momentum is kept, and only its energy suffers beyond this.
constexpr double most_pieces = 256;

Pose pose_from(const Matrix& rotation, const Point& origin) {
  Pose result = Pose::Identity();
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result(i, j) = rotation[i][j];
    result(i, 3) = origin[i];
  }
  return result;
}

/// A symmetric top turns about its momentum, and about its own axis besides. `angles` is its
/// angular velocity times the duration.
[[gnu::flatten]] Frame coasted_rod(const RigidBody::Rod& rod, const Frame& start,
                                   const Point& center, const Point& angles) {
  const Point local = transposed_times(start.rotation, angles);
  if (rod.half_length == 0) {
    Frame later = start;
    later.center = center;
    later.twist = (Quaternion::by(local) * start.twist).renormalised();
    return later;
  }
  const double with_momentum = rod.inertia_ratio * local.z;
  const Quaternion swung = start.turn * Quaternion::by({local.x, local.y, with_momentum});
  return Frame({center, swung.after_turn_about_z(-with_momentum).renormalised()},
               start.twist.after_turn_about_z(local.z).renormalised());
}

}  // namespace

Transform transform_of(const Pose& pose, const char* what) {
  const Placement placement = checked_placement(pose, what);
  const Eigen::Quaterniond q(pose.linear());
  return {placement.translation, Quaternion{q.w(), {q.x(), q.y(), q.z()}}.unit()};
}

Pose pose_of(const Transform& transform) {
  return pose_from(transform.turn.matrix(), transform.center);
}

Pose RigidBody::pose() const { return pose_of(Transform{origin, frame.whole().turn}); }

Placement RigidBody::placement_at(const Frame& place) const {
  if (type == BodyType::fixed) return {frame.rotation, origin, 8 * epsilon};
  return {place.rotation, place.center - times(place.rotation, to_point(mass.center)), 8 * epsilon};
}

Pose RigidBody::pose_at(const Frame& place) const {
  const Placement placement = placement_at(place);
  return pose_from(placement.rotation, placement.translation);
}

Matrix RigidBody::inertia_root(const Frame& place) const {
  if (is_isotropic) return scaled(inverse_roots.x, identity_placement.rotation);
  if (rod) {
    const Matrix& m = place.rotation;
    const double along = rod->inertia_ratio < 1 ? inverse_roots.x : inverse_roots.z;
    return {inverse_roots.y * Point{m[0].x, m[1].x, m[2].x},
            inverse_roots.y * Point{m[0].y, m[1].y, m[2].y}, along * place.axis()};
  }
  Matrix root;
  for (int i = 0; i < 3; ++i) root[i] = inverse_roots[i] * times(place.rotation, principal_axes[i]);
  return root;
}

Symmetric RigidBody::inertia_at(const Frame& place) const {
  const double middle = 1 / inverse_moments.y;
  if (rod) {
    const Symmetric along = Symmetric::square((rod->inertia_ratio - 1) * middle, place.axis());
    return {along.diagonal + Point{middle, middle, middle}, along.lower};
  }
  Symmetric inertia = Symmetric::uniform(middle);
  for (const int i : {0, 2}) {
    if (inverse_moments[i] == inverse_moments.y) continue;
    inertia = inertia + Symmetric::square(1 / inverse_moments[i] - middle,
                                          times(place.rotation, principal_axes[i]));
  }
  return inertia;
}

double RigidBody::trace_over_inertia(const Frame& place, const Symmetric& matrix) const {
  double trace = inverse_moments.y * matrix.trace();
  const auto add = [&](double excess, const Point& axis) {
    trace += excess * dot(axis, times(matrix, axis));
  };
  if (rod) {
    add((inverse_moments.x - inverse_moments.y) + (inverse_moments.z - inverse_moments.y),
        place.axis());
  } else if (!is_isotropic) {
    for (const int i : {0, 2})
      add(inverse_moments[i] - inverse_moments.y, times(place.rotation, principal_axes[i]));
  }
  return trace;
}

Point RigidBody::momentum_of(const Frame& place, const Point& angular_velocity) const {
  Point along_axes = times(principal_axes, transposed_times(place.rotation, angular_velocity));
  for (int i = 0; i < 3; ++i) along_axes[i] /= inverse_moments[i];
  return times(place.rotation, transposed_times(principal_axes, along_axes));
}

double RigidBody::kinetic_energy(const Frame& place, const Velocity& of) const {
  const double along = dot(of.angular, place.axis());
  const double turning =
      rod ? (squared(of.angular) + (rod->inertia_ratio - 1) * along * along) / inverse_moments.y
          : dot(of.angular, momentum_of(place, of.angular));
  return (mass.mass * squared(of.linear) + turning) / 2;
}

Point RigidBody::angular_velocity_of(const Frame& place, const Point& momentum) const {
  const Point along_axes = times(principal_axes, transposed_times(place.rotation, momentum));
  return times(place.rotation,
               transposed_times(principal_axes, product(inverse_moments, along_axes)));
}

Point RigidBody::precession_of(const Frame& place, const Point& angular_velocity) const {
  if (is_isotropic) return {};
  if (!rod)
    return angular_velocity_of(place,
                               cross(momentum_of(place, angular_velocity), angular_velocity));
  return ((rod->inertia_ratio - 1) * dot(angular_velocity, place.axis())) *
         cross(place.axis(), angular_velocity);
}

Point RigidBody::spin_at(const Frame& later, const Frame& place,
                         const Point& angular_velocity) const {
  if (is_isotropic) return angular_velocity;
  if (!rod) return angular_velocity_of(later, momentum_of(place, angular_velocity));
  const auto stretched = [](const Point& v, double factor, const Point& axis) {
    return v + ((factor - 1) * dot(v, axis)) * axis;
  };
  return stretched(stretched(angular_velocity, rod->inertia_ratio, place.axis()),
                   1 / rod->inertia_ratio, later.axis());
}

// Free rotation splits into a turn about the angular momentum and turns about two principal axes.
// Each keeps the momentum exactly, and their symmetric product keeps the energy from drifting.
Frame RigidBody::coasted(const Frame& start, const Velocity& at_start, double duration,
                         double piece) const {
  const Point center = start.center + duration * at_start.linear;
  if (rod) return coasted_rod(*rod, start, center, duration * at_start.angular);
  if (is_isotropic || !is_dynamic()) {
    return Frame(
        {center, (Quaternion::by(duration * at_start.angular) * start.turn).renormalised()});
  }
  const Point momentum = momentum_of(start, at_start.angular);
  const double pieces =
      std::clamp(std::ceil(duration * length(at_start.angular) / piece), 1.0, most_pieces);
  Quaternion turn = start.turn;
  Point local = transposed_times(start.rotation, momentum);
  for (int i = 0; i < pieces; ++i) {
    for (const auto& [axis, share] : {std::pair(0, 0.5), std::pair(2, 1.0), std::pair(0, 0.5)}) {
      if (inverse_moments[axis] == inverse_moments[1]) continue;
      const double rate =
          (inverse_moments[axis] - inverse_moments[1]) * dot(principal_axes[axis], local);
      const Quaternion part =
          Quaternion::by((share * duration / pieces * rate) * principal_axes[axis]);
      turn = turn * part;
      local = part.inverse().applied_to(local);
    }
    if (pieces > 1) turn = turn.renormalised();
  }
  return Frame(
      {center, (Quaternion::by((duration * inverse_moments[1]) * momentum) * turn).renormalised()});
}

void RigidBody::move_to(const Frame& place) {
  frame = place;
  origin = frame.center - times(frame.rotation, to_point(mass.center));
}

}  // namespace graze::detail
