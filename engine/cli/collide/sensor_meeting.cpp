#include "collide/sensor_meeting.hpp"

#include "common/output.hpp"
#include "common/page.hpp"
#include "common/text.hpp"

namespace graze::cli {

SensorMeeting::SensorMeeting(const ShapeFile& a, const ShapeFile& b, const Pose& pose_b)
    : a_(a),
      b_(b),
      pose_b_(pose_b),
      nearest_(distance(a.shape, Pose::Identity(), b.shape, pose_b)) {}

Json SensorMeeting::json() const {
  Json result{{"intersects", intersects()}};
  if (!intersects()) return result;
  result["point"] = json_of(nearest_.point_a);
  a_.add_keys(nearest_.triangle_a, nearest_.part_a, "_a", result);
  b_.add_keys(nearest_.triangle_b, nearest_.part_b, "_b", result);
  return result;
}

std::string SensorMeeting::whereabouts() const {
  if (!intersects()) return fmt::format("They are {:.6g} apart.", nearest_.distance);
  const auto place = [](const ShapeFile& file, std::uint32_t triangle, std::uint32_t part) {
    return file.is_mesh() && triangle == no_index ? "the inside" : file.describe(triangle, part);
  };
  return fmt::format("One point that they share is {}, at {} of A and {} of B.",
                     format_point(nearest_.point_a, smaller_radius(a_, b_)),
                     place(a_, nearest_.triangle_a, nearest_.part_a),
                     place(b_, nearest_.triangle_b, nearest_.part_b));
}

void SensorMeeting::print() const {
  print_pair(a_, b_);
  print_line("\n{}\n{}", verdict(), whereabouts());
}

std::string SensorMeeting::page() const {
  Json data{{"verdict", verdict()},
            {"whereabouts", whereabouts()},
            {"parts", Json::array({a_.part_json(Pose::Identity()), b_.part_json(pose_b_)})}};
  if (intersects()) {
    // Three crossed lines mark the point.
    const Vec3& point = nearest_.point_a;
    const double arm = smaller_radius(a_, b_) / 8;
    PackedPoints ends({point - Vec3::Constant(arm), point + Vec3::Constant(arm)});
    for (int end = 0; end < 6; ++end) ends.add_vector((end % 2 ? arm : -arm) * Vec3::Unit(end / 2));
    data["curve"] = ends.json();
  }
  return render_page("collide", data);
}

}  // namespace graze::cli
