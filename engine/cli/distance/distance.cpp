#include "graze/distance.hpp"

#include <memory>
#include <string>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "common/shape_file.hpp"
#include "common/text.hpp"
#include "distance/distance_page.hpp"

namespace graze::cli {
namespace {

constexpr const char* distance_notes = R"(
For meshes that overlap the distance is minus their depth: how far B must move, along the
normal, until they at most touch. That move always works. It is the shortest for convex
solids, and otherwise the shortest that a search finds. Without --solid meshes are surfaces,
so one may leave the other inwards. The exit status is 0 whether they meet or not.

Either file may be a point cloud (PCD, XYZ, or PLY with no faces) or an OctoMap (.bt, .ot).

Examples:
  graze distance part.stl fixture.obj --position 0,0,2
  graze distance part.stl housing.stl --solid --json
  graze distance part.stl housing.stl --solid --starts 2000 --html view.html)";

constexpr std::uint32_t most_starts = 10'000'000;

struct DistanceArguments {
  PairOptions meshes;
  ModelOptions model;
  PointOptions points;
  DepthOptions depth;
  std::string html_path;
  bool json = false;
};

Json gap_json(const ShapeFile& a, const ShapeFile& b, const Separation& gap) {
  Json result{{"intersects", gap.distance <= 0}};
  result.update(json_of(gap));
  a.add_keys(gap.triangle_a, gap.part_a, "_a", result);
  b.add_keys(gap.triangle_b, gap.part_b, "_b", result);
  return result;
}

void print_gap(const ShapeFile& a, const ShapeFile& b, const Separation& gap) {
  print_pair(a, b);
  print_line("\n{}\n", gap_verdict(a, b, gap));
  const double size = smaller_radius(a, b);
  const char* place = gap.distance < 0 ? "deepest" : "nearest";
  print_line("  {} on A  {}, on {}", place, format_point(gap.point_a, size),
             a.describe(gap.triangle_a, gap.part_a));
  print_line("  {} on B  {}, on {}", place, format_point(gap.point_b, size),
             b.describe(gap.triangle_b, gap.part_b));
  print_line("  from A to B   {}", format_point(gap.normal, 1));
  if (gap.distance < 0) print_line("  move B by     {}", format_escape(gap));
}

int run_distance(const DistanceArguments& arguments) {
  const auto& [meshes, model, points, depth, html_path, json] = arguments;
  check_output_paths({html_path}, {meshes.path_a, meshes.path_b});
  check_point_options(points, {meshes.path_a, meshes.path_b});
  const ShapeFile a(meshes.path_a, model, points), b(meshes.path_b, model, points);
  const Separation gap = signed_distance(a.shape, Pose::Identity(), b.shape, meshes.pose_b, depth);
  if (!html_path.empty()) write_file(html_path, distance_page(a, b, meshes.pose_b, gap));
  if (json) {
    print_json(gap_json(a, b, gap));
  } else {
    print_gap(a, b, gap);
  }
  return 0;
}

}  // namespace

void define_distance(Command& command) {
  const auto arguments = std::make_shared<DistanceArguments>();
  add_pair_options(command, arguments->meshes);
  add_solid_flag(command, arguments->model.solid);
  add_point_options(command, arguments->points);
  command.add_option("--starts", "N",
                     fmt::format("Places to try for a shorter way out of an overlap (default: {})",
                                 arguments->depth.starts),
                     [arguments](const std::string& text) {
                       arguments->depth.starts =
                           static_cast<std::uint32_t>(parse_count(text, 0, most_starts));
                     });
  add_file_option(command, "--html", arguments->html_path,
                  "Write a 3D view of the gap, or of the move that parts the meshes");
  add_json_flag(command, arguments->json);
  command.set_notes(distance_notes);
  command.on_run([arguments] { return run_distance(*arguments); });
}

}  // namespace graze::cli
