#include "collide/collide_page.hpp"

#include <algorithm>
#include <cstdint>

#include "common/page.hpp"

namespace graze::cli {
namespace {

/// Beyond this the curve would cover the marked triangles, and make the page slow to turn.
constexpr std::size_t most_pairs_with_curve = 100'000;

Json marked_part_json(const MeshFile& file, const Pose& pose, const Meeting& meeting,
                      std::uint32_t TrianglePair::*side) {
  std::vector<std::uint8_t> is_marked(file.mesh.triangles.size());
  for (const TrianglePair& pair : meeting.pairs) is_marked[pair.*side] = 1;
  Json part = part_json(file, pose);
  part["is_marked"] = packed(is_marked);
  return part;
}

std::vector<Vec3> distinct_corners(const std::vector<Vec3>& outline, double resolution) {
  std::vector<Vec3> corners;
  for (const Vec3& corner : outline) {
    const auto is_near = [&](const Vec3& other) { return (other - corner).norm() <= resolution; };
    if (std::ranges::none_of(corners, is_near)) corners.push_back(corner);
  }
  return corners;
}

/// The outlines of what the surfaces share, as segments. A point is one of no length.
Json curve_json(const Meeting& meeting) {
  PackedPoints ends(meeting.region);
  if (meeting.pairs.size() > most_pairs_with_curve) return ends.json();
  const double resolution = 1e-6 * meeting.region.diagonal().norm();
  for (const TrianglePair& pair : meeting.pairs) {
    const std::vector<Vec3> corners = distinct_corners(meeting.shared_outline(pair), resolution);
    const std::size_t segments = corners.size() == 2 ? 1 : corners.size();
    for (std::size_t i = 0; i < segments; ++i) {
      ends.add_point(corners[i]);
      ends.add_point(corners[(i + 1) % corners.size()]);
    }
  }
  return ends.json();
}

}  // namespace

std::string collide_page(const Meeting& meeting) {
  Json data{
      {"verdict", meeting.verdict()},
      {"whereabouts", meeting.whereabouts()},
      {"parts",
       Json::array({marked_part_json(meeting.a, Pose::Identity(), meeting, &TrianglePair::a),
                    marked_part_json(meeting.b, meeting.pose_b, meeting, &TrianglePair::b)})}};
  if (!meeting.pairs.empty()) data["curve"] = curve_json(meeting);
  return render_page("collide", data);
}

}  // namespace graze::cli
