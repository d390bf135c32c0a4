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
  return (at.whole().turn * on_body.turn).inverse().matrix();
}

}  // namespace

void JointAxes::measure(const Joint& joint, const Side& a, const Side& b, double expected,
                        double size) {
  measure_anchors(joint, a, b);
  const Matrix of_a = axes_of(joint.frames[0], a.at);
  const Matrix of_b = axes_of(joint.frames[1], b.at);
  direction = of_a[2];
  const auto lock_turns = [&](std::uint32_t count) {
    const auto keep_square = [&](const Point& on_a, const Point& on_b) -> Turn {
      return {size * dot(on_a, on_b), size * cross(on_b, on_a)};
    };
    turn_count = count;
    turns[0] = keep_square(of_a[0], of_b[2]);
    turns[1] = keep_square(of_a[1], of_b[2]);
    if (count == 3) turns[2] = keep_square(of_a[1], of_b[0]);
  };

  switch (joint.options.type) {
    case JointType::fixed:
      lock_turns(3);
      break;
    case JointType::hinge: {
      lock_turns(2);
      constexpr double turn = 2 * std::numbers::pi;
      const double angle = angle_of(dot(of_b[0], of_a[1]), dot(of_b[0], of_a[0]));
      position = {angle + turn * std::round((expected - angle) / turn), Axis::about(direction)};
      break;
    }
    case JointType::slider:
      shift_count = 2;
      across = {of_a[0], of_a[1]};
      lock_turns(3);
      position = shift_along(direction);
      break;
    case JointType::ball: {
      const Point about = cross(of_a[2], of_b[2]);
      position = {angle_of(length(about), dot(of_a[2], of_b[2])), Axis::about(normalised(about))};
      break;
    }
    case JointType::distance:
      shift_count = 0;
      position = shift_along(unit_or_x(apart));
      across = tangents(position.axis.linear);
      break;
  }
}

void JointAxes::measure_anchors(const Joint& joint, const Side& a, const Side& b) {
  const auto arm_of = [](const Transform& on_body, const Side& side) {
    const Point local = on_body.center - to_point(side.body.mass.center);
    return times(side.at.rotation, side.body.rod ? side.at.twist.applied_to(local) : local);
  };
  arm_a = arm_of(joint.frames[0], a);
  arm_b = arm_of(joint.frames[1], b);
  apart = (b.at.center - a.at.center) + (arm_b - arm_a);
  shift_count = 3;
}

}  // namespace graze::detail
