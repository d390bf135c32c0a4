#include "common/quaternion.hpp"

#include "graze/error.hpp"

namespace graze::cli {

Eigen::Matrix3d rotation_of_quaternion(std::span<const double> wxyz) {
  Eigen::Quaterniond turn(wxyz[0], wxyz[1], wxyz[2], wxyz[3]);
  const double largest = turn.coeffs().cwiseAbs().maxCoeff();
  if (largest == 0) throw Error(ErrorCode::invalid_pose, "a zero quaternion is not a rotation");
  turn.coeffs() /= largest;
  // Dividing by the squared norm takes no root, so quarter turns come out exact, and faces that
  // should be flush are.
  const Eigen::Matrix3d identity = Eigen::Matrix3d::Identity();
  return identity + (turn.toRotationMatrix() - identity) / turn.squaredNorm();
}

}  // namespace graze::cli
