#include "collide/collide_page.hpp"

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

}  // namespace

std::string collide_page(const Meeting& meeting) {
  Json data{
      {"verdict", meeting.verdict()},
      {"whereabouts", meeting.whereabouts()},
      {"parts",
       Json::array({marked_part_json(meeting.a, Pose::Identity(), meeting, &TrianglePair::a),
                    marked_part_json(meeting.b, meeting.pose_b, meeting, &TrianglePair::b)})}};
  if (meeting.pairs.size() > most_pairs_with_curve) {
    data["curve"] = PackedPoints(meeting.region).json();
  } else if (!meeting.pairs.empty()) {
    data["curve"] = meeting.crossing().curve_json(meeting.pairs, meeting.region);
  }
  return render_page("collide", data);
}

}  // namespace graze::cli
