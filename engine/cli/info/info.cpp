#include <memory>
#include <optional>
#include <vector>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/mesh_file.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/parallel_map.hpp"
#include "common/text.hpp"
#include "graze/collision.hpp"
#include "graze/io.hpp"
#include "graze/mass.hpp"
#include "graze/tessellate.hpp"
#include "info/sensor_info.hpp"

namespace graze::cli {
namespace {

constexpr const char* info_notes = R"(
A mesh is an OBJ, STL, PLY, OFF, glTF, COLLADA or 3MF file. A point cloud is a PCD or XYZ
file, or a PLY file with no faces. An OctoMap is a .bt or .ot file.

Vertices at one position count as one. A mesh is closed if every edge has an even number
of triangles. A self-intersection is a pair of triangles that meet anywhere but in a
corner or an edge that both have. The volume is 0 for a mesh that encloses nothing, whose
centre of mass is that of its surface.

Examples:
  graze info part.stl
  graze info scan.ply --json --cap 1000000
  graze info frame.pcd --voxel-size 0.01)";

struct InfoOptions {
  std::string path;
  std::uint64_t cap = 10'000;
  PointOptions points;
  bool json = false;
};

/// What is told of a whole file, and of each part of it.
struct Measures {
  explicit Measures(const Model& model) : summary(summarize(model.mesh())) {
    if (summary.area == 0) return;
    // A mass counts a sheet as a thin shell, but a volume should not.
    const bool may_have_sheets = summary.has_inside && !summary.closed;
    const MassProperties at_unit_density =
        mass_properties(may_have_sheets ? Model(enclosing_surface(model), {.solid = true}) : model);
    if (summary.has_inside) volume = at_unit_density.mass;
    center_of_mass = at_unit_density.center;
  }

  MeshSummary summary;
  double volume = 0;
  std::optional<Vec3> center_of_mass;  ///< A mesh with no area has none.
};

struct MeshInfo {
  Measures whole;
  std::vector<std::string> part_names;
  std::vector<Measures> parts;
  std::size_t self_intersections;
  bool is_capped;
};

TriangleMesh joined(const std::vector<MeshPart>& parts) {
  TriangleMesh whole;
  for (const MeshPart& part : parts) append_mesh(whole, part.mesh, Pose::Identity());
  return whole;
}

MeshInfo measure_file(const InfoOptions& options) {
  const std::vector<MeshPart> parts = load_parts(options.path);
  const Model model = build_model(joined(parts), options.path, {});
  const std::size_t count = count_self_intersections(model, options.cap);
  MeshInfo info{Measures(model), {}, {}, count, count == options.cap};
  for (const MeshPart& part : parts) info.part_names.push_back(part.name);
  if (parts.size() == 1) {
    info.parts.push_back(info.whole);
    return info;
  }
  info.parts = parallel_map(parts.size(), [&](std::size_t i) {
    return Measures(build_part(parts[i].mesh, options.path));
  });
  return info;
}

Json measures_json(const Measures& measures) {
  const MeshSummary& summary = measures.summary;
  return {{"triangles", summary.triangles},
          {"vertices", summary.vertices},
          {"area", summary.area},
          {"volume", measures.volume},
          {"center_of_mass", measures.center_of_mass ? json_of(*measures.center_of_mass) : Json()},
          {"min", json_of(summary.min)},
          {"max", json_of(summary.max)},
          {"closed", summary.closed},
          {"open_edges", summary.open_edges}};
}

Json info_json(const MeshInfo& info) {
  Json result = measures_json(info.whole), parts = Json::array();
  for (std::size_t i = 0; i < info.parts.size(); ++i) {
    parts.push_back({{"name", info.part_names[i]}});
    parts.back().update(measures_json(info.parts[i]));
  }
  result["self_intersections"] = info.self_intersections;
  result["self_intersections_capped"] = info.is_capped;
  result["parts"] = std::move(parts);
  return result;
}

double radius_of(const MeshSummary& summary) { return (summary.max - summary.min).norm() / 2; }

std::string describe_volume(const Measures& measures) {
  return measures.summary.has_inside ? fmt::format("{:.6g}", measures.volume) : "0 (no inside)";
}

std::string describe_center(const Measures& measures) {
  if (!measures.center_of_mass) return "none";
  return format_point(*measures.center_of_mass, radius_of(measures.summary));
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

void print_parts(const MeshInfo& info) {
  Table table{{"part", "triangles", "closed", "volume", "centre of mass"}};
  for (std::size_t i = 0; i < info.parts.size(); ++i) {
    const Measures& part = info.parts[i];
    table.push_back({printable(info.part_names[i]), format_count(part.summary.triangles),
                     part.summary.closed ? "yes" : "no", describe_volume(part),
                     describe_center(part)});
  }
  print("\n");
  print_table(table);
}

void print_info(const std::string& path, const MeshInfo& info) {
  const MeshSummary& summary = info.whole.summary;
  const double radius = radius_of(summary);
  print_line("{}", printable(path));
  print_line("  triangles           {}", format_count(summary.triangles));
  print_line("  vertices            {}", format_count(summary.vertices));
  print_line("  area                {:.6g}", summary.area);
  print_line("  volume              {}", describe_volume(info.whole));
  print_line("  centre of mass      {}", describe_center(info.whole));
  print_line("  min                 {}", format_point(summary.min, radius));
  print_line("  max                 {}", format_point(summary.max, radius));
  print_line("  size                {}", format_point(summary.max - summary.min, radius));
  print_line("  closed              {}", describe_closure(summary));
  print_line("  self-intersections  {}", describe_self_intersections(info));
  print_line("  parts               {}", format_count(info.parts.size()));
  if (info.parts.size() > 1) print_parts(info);
}

int run_info(const InfoOptions& options) {
  check_point_options(options.points, {options.path});
  if (content_of(options.path) != FileContent::mesh) {
    print_sensor_info({options.path, {}, options.points}, options.json);
    return 0;
  }
  const MeshInfo info = measure_file(options);
  if (options.json) {
    print_json(info_json(info));
  } else {
    print_info(options.path, info);
  }
  return 0;
}

}  // namespace

void define_info(Command& command) {
  const auto options = std::make_shared<InfoOptions>();
  command.add_argument("FILE", options->path, "A mesh, a point cloud or an OctoMap");
  command.add_option("--cap", "N",
                     fmt::format("Count at most N self-intersections (default: {})", options->cap),
                     [options](const std::string& text) { options->cap = parse_count(text, 1); });
  add_point_options(command, options->points);
  add_json_flag(command, options->json);
  command.set_notes(info_notes);
  command.on_run([options] { return run_info(*options); });
}

}  // namespace graze::cli
