#include <numbers>

#include "base/public_types.hpp"
#include "dynamics/joint/joint.hpp"

namespace graze::detail {
namespace {

/// As `std::atan2`, whose last bit may differ between processors.
double angle_of(double y, double x) {
  const double less = std::min(std::abs(x), std::abs(y));
  const double more = std::max(std::abs(x), std::abs(y));
  if (!(more > 0)) return 0;
  // The angle is taken from the nearest of those whose tangents are quarters.
  static constexpr std::array known{0.0, 0.24497866312686414, 0.46364760900080609,
                                    0.64350110879328437, std::numbers::pi / 4};
  const auto quarters = static_cast<std::size_t>(std::min(4.0, 4 * less / more + 0.5));
  const double slope = static_cast<double>(quarters) / 4;
  const double tangent = (less - slope * more) / (more + slope * less);
  const double square = tangent * tangent;
  const double fourth = square * square;
  const auto terms = [&](double power) { return 1 / power - square * (1 / (power + 2)); };
  const double series =
      (terms(1) + fourth * terms(5)) + (fourth * fourth) * (terms(9) + fourth * terms(13));
  // The octants are told apart by signs, as a branch would often be mispredicted.
  constexpr double eighth = std::numbers::pi / 4;
  const double flat = std::copysign(1.0, std::abs(x) - std::abs(y));
  const double in_quadrant = (eighth - flat * eighth) + flat * (known[quarters] + tangent * series);
  const double forward = std::copysign(1.0, x);
  return std::copysign(2 * (eighth - forward * eighth) + forward * in_quadrant, y);
}

}  // namespace

void JointAxes::measure(const Joint& joint, const Side& a, const Side& b, double expected,
                        double size) {
  measure_anchors(joint, a, b);
  direction = a.at.with_matter(joint.frames[0].axes[2]);
  const Point z_of_b = b.at.with_matter(joint.frames[1].axes[2]);
  Point x_of_b{};
  const auto lock_turns = [&](std::uint32_t count) {
    const auto keep_square = [&](const Point& on_a, const Point& on_b) -> Turn {
      return {size * dot(on_a, on_b), size * cross(on_b, on_a)};
    };
    turn_count = count;
    across[0] = a.at.with_matter(joint.frames[0].axes[0]);
    across[1] = cross(direction, across[0]);
    x_of_b = b.at.with_matter(joint.frames[1].axes[0]);
    turns[0] = keep_square(across[0], z_of_b);
    turns[1] = keep_square(across[1], z_of_b);
    if (count == 3) turns[2] = keep_square(across[1], x_of_b);
  };

  switch (joint.type) {
    case JointType::fixed:
      lock_turns(3);
      break;
    case JointType::hinge: {
      lock_turns(2);
      constexpr double turn = 2 * std::numbers::pi;
      const double angle = angle_of(dot(x_of_b, across[1]), dot(x_of_b, across[0]));
      const double turns_off = (expected - angle) / turn;
      position = {std::abs(turns_off) < 0.5 ? angle : angle + turn * std::round(turns_off),
                  Axis::about(direction)};
      break;
    }
    case JointType::slider:
      shift_count = 2;
      lock_turns(3);
      position = shift_along(direction);
      break;
    case JointType::ball: {
      const Point about = cross(direction, z_of_b);
      const double sine = length(about);
      position = {angle_of(sine, dot(direction, z_of_b)),
                  Axis::about(sine > epsilon ? (1 / sine) * about : normalised(about))};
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
  arm_a = a.at.with_matter(joint.frames[0].anchor - to_point(a.body.mass.center));
  arm_b = b.at.with_matter(joint.frames[1].anchor - to_point(b.body.mass.center));
  apart = (b.at.center - a.at.center) + (arm_b - arm_a);
  shift_count = 3;
}

}  // namespace graze::detail
