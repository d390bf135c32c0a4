#pragma once

// Numbers, vectors and poses in JSON. Each reader throws `Error` with the key's path.

#include "graze/pose.hpp"
#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// One number, or three, of magnitude at most `max_coordinate`.
double read_coordinate(const Field& field);
Vec3 read_coordinates(const Field& field);
/// The same, and not negative.
double read_length(const Field& field);
Vec3 read_lengths(const Field& field);

/// One number that `read_coordinate` takes, and that is above 0, at least 0, or from 0 to 1.
double read_positive(const Field& field);
double read_amount(const Field& field);
double read_fraction(const Field& field);

inline std::string read_text(const Field& field) { return field.text(); }
inline const std::string& read_file_name(const Field& field) {
  const std::string& name = field.text();
  if (name.empty() || name.find('\0') != std::string::npos) field.fail_expecting("a file's name");
  return name;
}
inline bool read_boolean(const Field& field) { return field.boolean(); }

/// Three rows of three numbers.
Eigen::Matrix3d read_matrix(const Field& rows);
StoredPose read_pose(const Field& pose);

Json vector_json(const Vec3& vector);
Json matrix_json(const Eigen::Matrix3d& matrix);
/// It leaves out what is the identity. No quaternion would give the same matrix back.
Json pose_json(const StoredPose& pose);

/// Whether two values would be written alike. Unlike `==`, it tells 0 from -0.
inline bool is_same_json(const Json& a, const Json& b) { return json_text(a) == json_text(b); }

}  // namespace graze::detail::scene_json
