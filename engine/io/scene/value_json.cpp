#include "io/scene/value_json.hpp"

#include <cmath>
#include <vector>

#include "graze/collision.hpp"
#include "graze/scene_file.hpp"

namespace graze::detail::scene_json {
namespace {

Vec3 read_three(const Field& field, double (*read)(const Field&)) {
  field.expect_list_of(3, "numbers");
  return Vec3{read(field.item(0)), read(field.item(1)), read(field.item(2))};
}

Eigen::Matrix3d read_rotation(const Field& rows) {
  Pose pose = Pose::Identity();
  pose.linear() = read_matrix(rows);
  // Any query checks its poses, so what counts as a rotation is decided in one place.
  rows.blame([&] { return intersects(Sphere(0), pose, Sphere(0), pose); });
  return pose.linear();
}

}  // namespace

double read_coordinate(const Field& field) {
  const double value = field.number();
  if (std::abs(value) > max_coordinate) {
    field.fail_expecting("a magnitude of at most " + json_text(max_coordinate));
  }
  return value;
}

double read_length(const Field& field) {
  if (field.number() < 0) field.fail_expecting("a length of at least 0");
  return read_coordinate(field);
}

Vec3 read_coordinates(const Field& field) { return read_three(field, read_coordinate); }

Vec3 read_lengths(const Field& field) { return read_three(field, read_length); }

double read_positive(const Field& field) {
  if (field.number() <= 0) field.fail_expecting("a number above 0");
  return read_coordinate(field);
}

double read_amount(const Field& field) {
  if (field.number() < 0) field.fail_expecting("a number of at least 0");
  return read_coordinate(field);
}

double read_fraction(const Field& field) {
  if (field.number() < 0 || field.number() > 1) field.fail_expecting("a number from 0 to 1");
  return field.number();
}

Eigen::Matrix3d read_matrix(const Field& rows) {
  rows.expect_list_of(3, "rows");
  Eigen::Matrix3d matrix;
  for (int i = 0; i < 3; ++i) matrix.row(i) = rows.item(i).vector();
  return matrix;
}

StoredPose read_pose(const Field& pose) {
  pose.allow_only({"position", "quaternion", "rotation"});
  StoredPose result = StoredPose::Identity();
  if (const auto position = pose.find("position")) {
    result.translation() = read_coordinates(*position);
  }
  if (const auto quaternion = pose.find("quaternion")) {
    if (pose.find("rotation")) pose.fail("a pose takes a quaternion or a rotation, not both");
    const std::vector<double> q = quaternion->numbers(4);
    result.linear() =
        quaternion->blame([&] { return rotation_of_quaternion(q[0], q[1], q[2], q[3]); });
  }
  if (const auto rotation = pose.find("rotation")) result.linear() = read_rotation(*rotation);
  return result;
}

Json vector_json(const Vec3& vector) { return Json::array_t{vector.x(), vector.y(), vector.z()}; }

Json matrix_json(const Eigen::Matrix3d& matrix) {
  Json rows = Json::array();
  for (int i = 0; i < 3; ++i) rows.push_back(vector_json(matrix.row(i)));
  return rows;
}

Json pose_json(const StoredPose& pose) {
  const Json position = vector_json(pose.translation()), rotation = matrix_json(pose.linear());
  Json result = Json::object();
  if (!is_same_json(position, vector_json(Vec3::Zero()))) result["position"] = position;
  if (!is_same_json(rotation, matrix_json(Eigen::Matrix3d::Identity()))) {
    result["rotation"] = rotation;
  }
  return result;
}

}  // namespace graze::detail::scene_json
