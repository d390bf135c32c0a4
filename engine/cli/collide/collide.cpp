#include <algorithm>
#include <memory>

#include "collide/collide_page.hpp"
#include "collide/meeting.hpp"
#include "collide/sensor_meeting.hpp"
#include "commands.hpp"
#include "common/json.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "graze/io.hpp"

namespace graze::cli {
namespace {

constexpr const char* collide_notes = R"(
The answer is exact, and touching counts. Without --solid meshes are surfaces, so one that
lies wholly inside the other does not meet it. Triangles are numbered from 0, in the file's
order. The exit status is 0 whether they meet or not.

Either file may be a point cloud (PCD, XYZ, or PLY with no faces) or an OctoMap (.bt, .ot).
The answer then names one point that both hold.

Examples:
  graze collide part.stl fixture.obj
  graze collide part.stl fixture.obj --position -0.5,0,2 --quaternion 1,0,0,1
  graze collide part.stl fixture.obj --json --pairs
  graze collide part.stl fixture.obj --html view.html)";

constexpr std::size_t pairs_shown_by_default = 5;

struct CollideOptions {
  PairOptions meshes;
  ModelOptions model;
  PointOptions points;
  std::string html_path;
  bool pairs = false;
  bool json = false;
};

Json meeting_json(const Meeting& meeting, bool with_pairs) {
  Json result{{"intersects", meeting.intersects()}, {"pair_count", meeting.pairs.size()}};
  if (meeting.inner != Inner::neither) result["inside"] = meeting.inner == Inner::a ? "a" : "b";
  if (!meeting.pairs.empty()) {
    result["region"] = {{"min", json_of(meeting.region.min())},
                        {"max", json_of(meeting.region.max())}};
  }
  if (with_pairs) {
    Json& pairs = result["pairs"] = Json::array();
    for (const TrianglePair& pair : meeting.pairs) pairs.push_back({pair.a, pair.b});
  }
  return result;
}

void print_meeting(const Meeting& meeting, bool with_all_pairs) {
  print_pair(meeting.a, meeting.b);
  print_line("\n{}\n{}", meeting.verdict(), meeting.whereabouts());
  if (meeting.pairs.empty()) return;

  const double size = smaller_radius(meeting.a, meeting.b);
  const std::size_t count = meeting.pairs.size();
  const std::size_t shown = with_all_pairs ? count : std::min(count, pairs_shown_by_default);
  print_line("\n  triangle of A  triangle of B  meet at");
  for (const TrianglePair& pair : std::span(meeting.pairs).first(shown)) {
    print_line("  {:13}  {:13}  {}", pair.a, pair.b,
               format_point(meeting.shared_point(pair), size));
  }
  if (shown < count) print_line("  and {} more; --pairs lists all", format_count(count - shown));
}

void collide_sensed(const CollideOptions& options) {
  if (options.pairs)
    throw Error(ErrorCode::invalid_argument, "--pairs lists triangles, so it needs two meshes");
  const ShapeFile a(options.meshes.path_a, options.model, options.points);
  const ShapeFile b(options.meshes.path_b, options.model, options.points);
  const SensorMeeting meeting(a, b, options.meshes.pose_b);
  if (!options.html_path.empty()) write_file(options.html_path, meeting.page());
  if (options.json) return print_json(meeting.json());
  meeting.print();
}

int run_collide(const CollideOptions& options) {
  check_output_paths({options.html_path}, {options.meshes.path_a, options.meshes.path_b});
  check_point_options(options.points, {options.meshes.path_a, options.meshes.path_b});
  if (content_of(options.meshes.path_a) != FileContent::mesh ||
      content_of(options.meshes.path_b) != FileContent::mesh) {
    collide_sensed(options);
    return 0;
  }
  const MeshFile a = load_mesh_file(options.meshes.path_a, options.model);
  const MeshFile b = load_mesh_file(options.meshes.path_b, options.model);
  const Meeting meeting(a, b, options.meshes.pose_b);
  if (!options.html_path.empty()) write_file(options.html_path, collide_page(meeting));
  if (options.json) {
    print_json(meeting_json(meeting, options.pairs));
  } else {
    print_meeting(meeting, options.pairs);
  }
  return 0;
}

}  // namespace

void define_collide(Command& command) {
  const auto options = std::make_shared<CollideOptions>();
  add_pair_options(command, options->meshes);
  add_solid_flag(command, options->model.solid);
  add_point_options(command, options->points);
  command.add_flag("--pairs", options->pairs, "List every pair of triangles that meet");
  add_file_option(command, "--html", options->html_path,
                  "Write a 3D view with the triangles that meet marked");
  add_json_flag(command, options->json);
  command.set_notes(collide_notes);
  command.on_run([options] { return run_collide(*options); });
}

}  // namespace graze::cli
