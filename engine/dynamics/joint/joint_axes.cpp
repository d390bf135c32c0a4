#include <numbers>

#include "base/public_types.hpp"
#include "dynamics/joint/joint.hpp"

namespace graze::detail {
namespace {

/// As `std::atan2`, whose last bit may differ between processors.
double angle_of(double y, double x) {
  if (x < 0) return std::copysign(std::numbers::pi, y) - angle_of(y, -x);
  if (y == 0) return 0;
  double factor = 1;
  for (; 8 * std::abs(y) > x; factor *= 2) x += std::sqrt(x * x + y * y);
  const double tangent = y / x;
  double series = 0;
  for (const double term :
       {1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1.0})
    series = term - tangent * tangent * series;
  return factor * tangent * series;
}

/// The x, y and z axes of a joint's frame on a body, in the world frame.
Matrix axes_of(const Transform& on_body, const Frame& at) {
  return (at.turn * on_body.turn).inverse().matrix();
}

}  // namespace

JointAxes::JointAxes(const Joint& joint, const RigidBody& a, const Frame& at_a, const RigidBody& b,
                     const Frame& at_b, double expected, double size)
    : arm_a(times(at_a.rotation, joint.frames[0].center - to_point(a.mass.center))),
      arm_b(times(at_b.rotation, joint.frames[1].center - to_point(b.mass.center))) {
  const Matrix of_a = axes_of(joint.frames[0], at_a);
  const Matrix of_b = axes_of(joint.frames[1], at_b);
  const Point apart = (at_b.center - at_a.center) + (arm_b - arm_a);
  direction = of_a[2];
  const auto shift_along = [&](const Point& unit) -> Coordinate {
    return {dot(apart, unit), Axis::along(unit, arm_a + apart, arm_b)};
  };
  const auto lock_shifts = [&](std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) locks[lock_count++] = shift_along(of_a[i]);
  };
  const auto keep_square = [&](const Point& on_a, const Point& on_b) {
    locks[lock_count++] = {size * dot(on_a, on_b), Axis::about(size * cross(on_b, on_a))};
  };
  const auto lock_turns = [&](bool locks_twist) {
    keep_square(of_a[0], of_b[2]);
    keep_square(of_a[1], of_b[2]);
    if (locks_twist) keep_square(of_a[1], of_b[0]);
  };

  switch (joint.options.type) {
    case JointType::fixed:
      lock_shifts(3);
      lock_turns(true);
      break;
    case JointType::hinge: {
      lock_shifts(3);
      lock_turns(false);
      constexpr double turn = 2 * std::numbers::pi;
      const double angle = angle_of(dot(of_b[0], of_a[1]), dot(of_b[0], of_a[0]));
      position = {angle + turn * std::round((expected - angle) / turn), Axis::about(direction)};
      break;
    }
    case JointType::slider:
      lock_shifts(2);
      lock_turns(true);
      position = shift_along(direction);
      break;
    case JointType::ball: {
      lock_shifts(3);
      const Point about = cross(of_a[2], of_b[2]);
      position = {angle_of(length(about), dot(of_a[2], of_b[2])), Axis::about(normalised(about))};
      break;
    }
    case JointType::distance:
      position = shift_along(unit_or_x(apart));
      break;
  }
}

}  // namespace graze::detail
