#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "compare/compare_page.hpp"
#include "compare/comparison_report.hpp"
#include "graze/error.hpp"

namespace graze::cli {
namespace {

constexpr const char* compare_notes = R"(
Builds trees of oriented boxes (OBB) and of axis-aligned boxes (AABB), and finds all the
triangles that meet with each. With --position or --quaternion it measures that one pose.
Otherwise B comes in from random sides, from far apart through first contact.

Examples:
  graze compare part.stl fixture.obj
  graze compare part.stl fixture.obj --layout binary --csv rows.csv --html report.html
  graze compare part.stl fixture.obj --position 0,0,0.1 --json)";

constexpr std::uint64_t most_approaches = 100'000;

struct CompareOptions {
  PairOptions meshes;
  Layout layout = Layout::wide;
  std::uint64_t approaches = 100;
  std::uint64_t seed = 1;
  std::string sweep_option;  ///< The last one given of those that shape the sweep.
  std::string csv_path, html_path;
  bool json = false;
};

Layout parse_layout(const std::string& text) {
  for (const Layout layout : {Layout::wide, Layout::binary}) {
    if (text == name_of(layout)) return layout;
  }
  throw Error(ErrorCode::invalid_argument, "expected wide or binary, not '" + text + "'");
}

/// The user's pose, or one at first contact.
Pose pose_to_show(const std::vector<SweepRow>& sweep) {
  const auto is_shown = [](const SweepRow& row) { return row.gap.value_or(0) == 0; };
  return std::ranges::find_if(sweep, is_shown)->poses.front();
}

int run_compare(const CompareOptions& options) {
  const PairOptions& meshes = options.meshes;
  if (meshes.has_pose && !options.sweep_option.empty()) {
    throw Error(ErrorCode::invalid_argument,
                options.sweep_option +
                    " shapes the sweep, and with --position or --quaternion there is none");
  }
  check_output_paths({options.csv_path, options.html_path}, {meshes.path_a, meshes.path_b});
  const MeshFile a = load_mesh_file(meshes.path_a);
  const MeshFile b = load_mesh_file(meshes.path_b);
  const std::vector<SweepRow> sweep =
      meshes.has_pose ? std::vector{SweepRow{std::nullopt, {meshes.pose_b}}}
                      : sweep_through_contact(a, b, options.approaches, options.seed);
  const bool has_page = !options.html_path.empty();
  const Comparison comparison = compare_trees(a, b, sweep, options.layout, has_page);

  if (!options.csv_path.empty()) write_file(options.csv_path, comparison_csv(comparison));
  if (has_page) write_file(options.html_path, compare_page(a, b, pose_to_show(sweep), comparison));
  if (options.json) {
    print_json(comparison_json(comparison));
  } else {
    print_pair(a, b);
    print_comparison(comparison);
  }
  return 0;
}

}  // namespace

void define_compare(Command& command) {
  const auto options = std::make_shared<CompareOptions>();
  add_pair_options(command, options->meshes);
  command.add_option("--layout", "NAME", "wide (the default), or binary as in RAPID",
                     [options](const std::string& text) { options->layout = parse_layout(text); });
  command.add_option(
      "--poses", "N",
      fmt::format("Poses at each gap of the sweep (default: {})", options->approaches),
      [options](const std::string& text) {
        options->approaches = parse_count(text, 1, most_approaches);
        options->sweep_option = "--poses";
      });
  command.add_option("--seed", "N",
                     fmt::format("Chooses the sweep's poses (default: {})", options->seed),
                     [options](const std::string& text) {
                       options->seed = parse_count(text, 0);
                       options->sweep_option = "--seed";
                     });
  add_file_option(command, "--csv", options->csv_path, "Write the rows as a table");
  add_file_option(command, "--html", options->html_path,
                  "Write a report with plots and a 3D view of the trees");
  add_json_flag(command, options->json);
  command.set_notes(compare_notes);
  command.on_run([options] { return run_compare(*options); });
}

}  // namespace graze::cli
