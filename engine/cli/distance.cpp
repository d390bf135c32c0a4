#include "graze/distance.hpp"

#include <memory>

#include "commands.hpp"
#include "json.hpp"
#include "mesh_file.hpp"
#include "options.hpp"
#include "output.hpp"
#include "text.hpp"

namespace graze::cli {
namespace {

constexpr const char* distance_notes = R"(
The normal points from A towards B. For meshes that meet it says only that they do: this
version measures no depth between meshes. The exit status is 0 whether they meet or not.

Examples:
  graze distance part.stl fixture.obj --position 0,0,2
  graze distance part.stl housing.stl --solid --json)";

struct DistanceArguments {
  PairOptions meshes;
  ModelOptions model;
  bool json = false;
};

Json gap_json(const Separation& gap) {
  const bool meet = gap.distance == 0;
  Json measures = json_of(gap);
  measures["triangle_a"] = gap.triangle_a;
  measures["triangle_b"] = gap.triangle_b;
  if (meet) {
    for (Json& value : measures) value = nullptr;
  }
  Json result{{"intersects", meet}};
  result.update(measures);
  return result;
}

void print_gap(const MeshFile& a, const MeshFile& b, const Separation& gap) {
  print_pair(a, b);
  if (gap.distance == 0) {
    print_line("\nThe meshes meet; 'graze collide' shows where.");
    return;
  }
  const double size = smaller_radius(a, b);
  print_line("\nThe meshes are {:.6g} apart.\n", gap.distance);
  print_line("  nearest on A  {}, on triangle {}", format_point(gap.point_a, size), gap.triangle_a);
  print_line("  nearest on B  {}, on triangle {}", format_point(gap.point_b, size), gap.triangle_b);
  print_line("  from A to B   {}", format_point(gap.normal, 1));
}

int run_distance(const DistanceArguments& arguments) {
  const MeshFile a = load_mesh_file(arguments.meshes.path_a, arguments.model);
  const MeshFile b = load_mesh_file(arguments.meshes.path_b, arguments.model);
  const Separation gap = distance(a.model, Pose::Identity(), b.model, arguments.meshes.pose_b);
  if (arguments.json) {
    print_json(gap_json(gap));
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
  add_json_flag(command, arguments->json);
  command.set_notes(distance_notes);
  command.on_run([arguments] { return run_distance(*arguments); });
}

}  // namespace graze::cli
