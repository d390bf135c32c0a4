#include "geometry/trajectory.hpp"

namespace graze::detail {

Turn::Turn(const Point& spin, double time) {
  const double rate = length(spin);
  if (rate == 0) return;
  const double half_angle = 0.5 * rate * time;
  const auto [x, y, z] = (std::sin(half_angle) / rate) * spin;
  const double w = std::cos(half_angle);
  rows_ = {2 * Point{-(y * y + z * z), x * y - w * z, x * z + w * y},
           2 * Point{x * y + w * z, -(x * x + z * z), y * z - w * x},
           2 * Point{x * z - w * y, y * z + w * x, -(x * x + y * y)}};
}

Placement Trajectory::at(double time, const Turn& turn) const {
  Placement now = start;
  for (int i = 0; i < 3; ++i) now.rotation[i] = start.rotation[i] + start.unrotated(turn.row(i));
  now.translation = start.translation + (time * velocity + turn.shift(start.translation - pivot));
  now.skew = start.skew + (turns() ? 0x1p-49 : 0);
  return now;
}

Extent Extent::placed(const Placement& placement) const {
  Extent result{placement.to_world(center), half};
  const auto& [x, y, z] = placement.rotation;
  for (int i = 0; i < 3; ++i) result.axes[i] = {dot(x, axes[i]), dot(y, axes[i]), dot(z, axes[i])};
  return result;
}

RelativeMotion::RelativeMotion(const Trajectory& observer, const Trajectory& body, double time)
    : observer_spin_(observer.spin),
      spin_(body.spin - observer.spin),
      pivot_(body.pivot_at(time)),
      pivots_parting_(body.velocity - observer.velocity) {
  const Point between = (body.pivot - observer.pivot) + time * pivots_parting_;
  velocity_ = pivots_parting_ - cross(observer_spin_, between);
}

AccelerationBound RelativeMotion::acceleration(const Extent& extent, double duration) const {
  AccelerationBound bound{observer_spin_, spin_, length(spin_), 0, 0, 0, 0};
  if (const double observer_rate = length(observer_spin_); observer_rate > 0) {
    bound.swing = length(cross(observer_spin_, velocity_ + pivots_parting_)) / observer_rate +
                  duration * length(cross(observer_spin_, pivots_parting_));
  }
  if (bound.spin_rate == 0) return bound;

  const Point offset = extent.center - pivot_;
  double arm = length(offset);
  double speed = length(cross(spin_, offset));
  for (int i = 0; i < 3; ++i) {
    arm += extent.half[i] * length(extent.axes[i]);
    speed += extent.half[i] * length(cross(spin_, extent.axes[i]));
  }
  const double twist = length(cross(observer_spin_, spin_));
  bound.wander = twist * duration;
  bound.wobble = twist * arm;
  bound.turning_speed = std::min(speed + bound.wander * arm, bound.spin_rate * arm);
  return bound;
}

}  // namespace graze::detail
