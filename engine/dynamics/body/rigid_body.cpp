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

}  // namespace

Pose RigidBody::pose() const { return pose_from(frame.rotation, origin); }

Placement RigidBody::placement_at(const Frame& place) const {
  if (type == BodyType::fixed) return {frame.rotation, origin, 8 * epsilon};
  return {place.rotation, place.center - times(place.rotation, to_point(mass.center)), 8 * epsilon};
}

Pose RigidBody::pose_at(const Frame& place) const {
  const Placement placement = placement_at(place);
  return pose_from(placement.rotation, placement.translation);
}

Matrix RigidBody::inertia_root(const Frame& place) const {
  if (is_isotropic) return scaled(std::sqrt(inverse_moments.x), Frame().rotation);
  Matrix root;
  for (int i = 0; i < 3; ++i)
    root[i] = std::sqrt(inverse_moments[i]) * times(place.rotation, principal_axes[i]);
  return root;
}

Point RigidBody::momentum_of(const Frame& place, const Point& angular_velocity) const {
  Point along_axes = times(principal_axes, transposed_times(place.rotation, angular_velocity));
  for (int i = 0; i < 3; ++i) along_axes[i] /= inverse_moments[i];
  return times(place.rotation, transposed_times(principal_axes, along_axes));
}

Point RigidBody::angular_velocity_of(const Frame& place, const Point& momentum) const {
  const Point along_axes = times(principal_axes, transposed_times(place.rotation, momentum));
  return times(place.rotation,
               transposed_times(principal_axes, product(inverse_moments, along_axes)));
}

// Free rotation splits into a turn about the angular momentum and turns about two principal axes.
// Each keeps the momentum exactly, and their symmetric product keeps the energy from drifting.
Frame RigidBody::coasted(const Frame& start, const Velocity& at_start, double duration,
                         double piece) const {
  const Point center = start.center + duration * at_start.linear;
  if (is_isotropic || !is_dynamic())
    return Frame({center, (Quaternion::by(duration * at_start.angular) * start.turn).unit()});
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
    if (pieces > 1) turn = turn.unit();
  }
  return Frame(
      {center, (Quaternion::by((duration * inverse_moments[1]) * momentum) * turn).unit()});
}

void RigidBody::move_to(const Frame& place) {
  frame = place;
  origin = frame.center - times(frame.rotation, to_point(mass.center));
}

}  // namespace graze::detail
