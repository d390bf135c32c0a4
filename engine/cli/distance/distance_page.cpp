#include "distance/distance_page.hpp"

#include <fmt/format.h>

#include "common/page.hpp"
#include "common/text.hpp"

namespace graze::cli {

std::string gap_verdict(const Separation& gap) {
  if (gap.distance == 0) return "The meshes touch, and do not overlap.";
  if (gap.distance < 0) return fmt::format("The meshes overlap by {:.6g}.", -gap.distance);
  return fmt::format("The meshes are {:.6g} apart.", gap.distance);
}

std::string format_escape(const Separation& gap) {
  return format_point(-gap.distance * gap.normal, -gap.distance);
}

std::string distance_page(const MeshFile& a, const MeshFile& b, const Pose& pose_b,
                          const Separation& gap) {
  const double size = smaller_radius(a, b);
  const std::string on_a = format_point(gap.point_a, size), on_b = format_point(gap.point_b, size);
  return render_page(
      "distance",
      {{"verdict", gap_verdict(gap)},
       {"explanation",
        gap.distance < 0 ? fmt::format("Moving B by {} parts them: its point {} comes to {} on A.",
                                       format_escape(gap), on_b, on_a)
                         : fmt::format("The nearest points are {} on A and {} on B.", on_a, on_b)},
       {"gap", json_of(gap)},
       {"parts", Json::array({part_json(a, Pose::Identity()), part_json(b, pose_b)})}});
}

}  // namespace graze::cli
