#include <memory>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/mesh_file.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/text.hpp"
#include "graze/collision.hpp"

namespace graze::cli {
namespace {

constexpr const char* info_notes = R"(
Vertices at one position count as one. A mesh is closed if every edge has an even number
of triangles. A self-intersection is a pair of triangles that meet anywhere but in a
corner or an edge that both have.

Examples:
  graze info part.stl
  graze info scan.ply --json --cap 1000000)";

struct InfoOptions {
  std::string path;
  std::uint64_t cap = 10'000;
  bool json = false;
};

struct MeshInfo {
  MeshSummary summary;
  std::size_t self_intersections;
  bool is_capped;
};

Json info_json(const MeshInfo& info) {
  const MeshSummary& summary = info.summary;
  return {{"triangles", summary.triangles},
          {"vertices", summary.vertices},
          {"area", summary.area},
          {"min", json_of(summary.min)},
          {"max", json_of(summary.max)},
          {"closed", summary.closed},
          {"open_edges", summary.open_edges},
          {"self_intersections", info.self_intersections},
          {"self_intersections_capped", info.is_capped}};
}

std::string describe_closure(const MeshSummary& summary) {
  if (summary.closed) return "yes";
  if (summary.open_edges == 0) return "no, it has no area";
  return "no, " + format_count(summary.open_edges, "open edge");
}

std::string describe_self_intersections(const MeshInfo& info) {
  if (info.self_intersections == 0) return "none";
  std::string pairs = format_count(info.self_intersections, "pair") + " of triangles";
  if (info.is_capped) return fmt::format("at least {} (--cap stops the count there)", pairs);
  return pairs;
}

void print_info(const MeshFile& file, const MeshInfo& info) {
  const MeshSummary& summary = info.summary;
  print_line("{}", file.name);
  print_line("  triangles           {}", format_count(summary.triangles));
  print_line("  vertices            {}", format_count(summary.vertices));
  print_line("  area                {:.6g}", summary.area);
  print_line("  min                 {}", format_point(summary.min, file.radius()));
  print_line("  max                 {}", format_point(summary.max, file.radius()));
  print_line("  size                {}", format_point(summary.max - summary.min, file.radius()));
  print_line("  closed              {}", describe_closure(summary));
  print_line("  self-intersections  {}", describe_self_intersections(info));
}

int run_info(const InfoOptions& options) {
  const MeshFile file = load_mesh_file(options.path);
  const std::size_t count = count_self_intersections(file.model, options.cap);
  const MeshInfo info{summarize(file.mesh), count, count == options.cap};
  if (options.json) {
    print_json(info_json(info));
  } else {
    print_info(file, info);
  }
  return 0;
}

}  // namespace

void define_info(Command& command) {
  const auto options = std::make_shared<InfoOptions>();
  command.add_argument("MESH", options->path, "An OBJ, STL, PLY, OFF, glTF, COLLADA or 3MF file");
  command.add_option("--cap", "N",
                     fmt::format("Count at most N self-intersections (default: {})", options->cap),
                     [options](const std::string& text) { options->cap = parse_count(text, 1); });
  add_json_flag(command, options->json);
  command.set_notes(info_notes);
  command.on_run([options] { return run_info(*options); });
}

}  // namespace graze::cli
