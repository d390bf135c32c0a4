#include "distance/distance_page.hpp"

#include <fmt/format.h>

#include "common/page.hpp"
#include "common/text.hpp"

namespace graze::cli {

std::string gap_verdict(const ShapeFile& a, const ShapeFile& b, const Separation& gap) {
  const char* things = a.is_mesh() && b.is_mesh() ? "meshes" : "shapes";
  if (gap.distance == 0) return fmt::format("The {} touch, and do not overlap.", things);
  if (gap.distance < 0) return fmt::format("The {} overlap by {:.6g}.", things, -gap.distance);
  return fmt::format("The {} are {:.6g} apart.", things, gap.distance);
}

std::string format_escape(const Separation& gap) {
  return format_point(-gap.distance * gap.normal, -gap.distance);
}

std::string distance_page(const ShapeFile& a, const ShapeFile& b, const Pose& pose_b,
                          const Separation& gap) {
  const double size = smaller_radius(a, b);
  const std::string on_a = format_point(gap.point_a, size), on_b = format_point(gap.point_b, size);
  return render_page(
      "distance",
      {{"verdict", gap_verdict(a, b, gap)},
       {"explanation",
        gap.distance < 0 ? fmt::format("Moving B by {} parts them: its point {} comes to {} on A.",
                                       format_escape(gap), on_b, on_a)
                         : fmt::format("The nearest points are {} on A and {} on B.", on_a, on_b)},
       {"gap", json_of(gap)},
       {"parts", Json::array({a.part_json(Pose::Identity()), b.part_json(pose_b)})}});
}

}  // namespace graze::cli
