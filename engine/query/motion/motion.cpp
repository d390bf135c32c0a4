#include "query/motion/motion.hpp"

#include <cmath>
#include <sstream>

#include "base/public_types.hpp"
#include "graze/error.hpp"
#include "tree/relative_frames.hpp"

namespace graze {
namespace detail {
namespace {

/// The axis of a rotation, times its angle, which is at most a half turn.
Point rotation_vector(const std::array<Point, 3>& r) {
  // Each row is the quaternion times four times one of its own entries. The largest is accurate.
  const Point skew{r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1]};
  const double trace = r[0][0] + r[1][1] + r[2][2];
  double largest = 1 + trace;
  double real = largest;
  Point imaginary = skew;
  for (int i = 0; i < 3; ++i) {
    const double own = 1 + 2 * r[i][i] - trace;
    if (own <= largest) continue;
    largest = own;
    real = skew[i];
    imaginary = r[i] + Point{r[0][i], r[1][i], r[2][i]};
    imaginary[i] = own;
  }
  const double sine = length(imaginary);
  if (sine == 0) return {};
  return ((real < 0 ? -2 : 2) * std::atan2(sine, std::abs(real)) / sine) * imaginary;
}

Point spin_between(const Placement& start, const Placement& end) {
  if (start.rotation == end.rotation) return {};
  const Placement back{true_inverse(start.rotation), {}};
  return rotation_vector(composed(end, back).rotation);
}

[[noreturn]] void refuse_motion(const char* name, double value, double limit) {
  std::ostringstream message;
  message << "a motion's " << name;
  if (std::isfinite(value)) {
    message << " is beyond " << limit << " (" << value << ")";
  } else {
    message << " is not finite";
  }
  throw Error(ErrorCode::invalid_argument, message.str());
}

Vec3 checked_motion_vector(const Vec3& vector, const char* name, double limit) {
  for (const double value : {vector[0], vector[1], vector[2]}) {
    if (!(std::abs(value) <= limit)) refuse_motion(name, value, limit);
  }
  return vector;
}

}  // namespace

Trajectory trajectory_of(const Motion& motion) {
  const Placement start = checked_placement(Pose(motion.start()), "a motion's start pose");
  return {start, start.to_world(to_point(motion.pivot())), to_point(motion.linear_velocity()),
          to_point(motion.angular_velocity())};
}

}  // namespace detail

using namespace detail;

Motion::Motion(const Pose& pose) : start_(own_pose(pose)) {
  checked_placement(pose, "a motion's start pose");
}

Motion::Motion(const Pose& start, const Pose& end, const Vec3& pivot)
    : start_(own_pose(start)), pivot_(checked_motion_vector(pivot, "pivot", max_coordinate)) {
  const Placement first = checked_placement(start, "a motion's start pose");
  const Placement last = checked_placement(end, "a motion's end pose");
  linear_ = to_vec3(last.to_world(to_point(pivot)) - first.to_world(to_point(pivot)));
  angular_ = to_vec3(spin_between(first, last));
}

Motion Motion::from_velocities(const Pose& start, const Vec3& linear, const Vec3& angular,
                               const Vec3& pivot) {
  Motion motion(start);
  motion.linear_ = checked_motion_vector(linear, "linear velocity", max_coordinate);
  motion.angular_ = checked_motion_vector(angular, "angular velocity", max_turn);
  motion.pivot_ = checked_motion_vector(pivot, "pivot", max_coordinate);
  if (const double turn = length(to_point(angular)); turn > max_turn)
    refuse_motion("angular velocity", turn, max_turn);
  return motion;
}

StoredPose Motion::stored_at(double time) const {
  if (!(std::abs(time) <= max_coordinate)) refuse_motion("time", time, max_coordinate);
  const Placement now = trajectory_of(*this).at(time);
  StoredPose pose = start_;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) pose(i, j) = now.rotation[i][j];
    pose(i, 3) = now.translation[i];
  }
  return pose;
}

}  // namespace graze
