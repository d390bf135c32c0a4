#include <memory>
#include <optional>

#include "clash/clash_page.hpp"
#include "clash/clash_report.hpp"
#include "commands.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "graze/error.hpp"

namespace graze::cli {
namespace {

constexpr const char* clash_notes = R"(
Each file is a part. A file with several named objects, or a scene (.json), gives one part
each. A part that encloses something is a solid, and any other a surface. A pair gets the
first verdict that applies, or is not listed:

  duplicate    the same surface in the same place, within the tolerance
  contained    the first part lies wholly inside the second
  penetrating  a point of one lies more than the tolerance inside the other
  touching     they meet, or the gap is within the tolerance
  too_close    a wider gap that is less than the clearance

The interference is how far the deepest point of one part lies inside the other. The
distance is the gap, or minus the shortest move that frees the parts. The exit status is 1
if any pair is more than touching and is not accepted, 2 for an error, and otherwise 0.

Examples:
  graze clash parts/*.stl
  graze clash gearbox.glb --clearance 0.5 --html clashes.html
  graze clash pipes.obj --against trays.obj walls.obj --csv clashes.csv
  graze clash scene.json --json > known.json; graze clash scene.json --accept known.json)";

struct ClashArguments {
  std::vector<std::string> paths, against;
  AssemblyOptions lengths;
  std::string accepted_path, html_path, csv_path;
  bool json = false;
};

double parse_length(const std::string& text) {
  const double length = parse_number(text);
  if (length >= 0 && length <= max_coordinate) return std::abs(length);
  throw Error(ErrorCode::invalid_argument,
              fmt::format("expected a length from 0 to {}, not '{}'", max_coordinate, text));
}

int run_clash(const ClashArguments& arguments) {
  check_output_paths({arguments.html_path, arguments.csv_path}, arguments.paths);
  check_output_paths({arguments.html_path, arguments.csv_path}, arguments.against);
  std::optional<std::vector<AcceptedClash>> accepted;
  if (!arguments.accepted_path.empty()) {
    check_output_paths({arguments.html_path, arguments.csv_path}, {arguments.accepted_path});
    accepted = load_accepted_clashes(arguments.accepted_path);
  }
  const Assembly assembly = load_assembly(arguments.paths, arguments.against);
  for (const std::string& fault : assembly.faults) print_error(fault);
  if (!assembly.faults.empty()) return 2;
  check_output_paths({arguments.html_path, arguments.csv_path}, assembly.mesh_paths);

  ClashCheck check(assembly.parts, arguments.lengths);
  if (accepted) check.accept(*accepted);
  if (!arguments.html_path.empty()) write_file(arguments.html_path, clash_page(check));
  if (!arguments.csv_path.empty()) write_file(arguments.csv_path, clashes_csv(check));
  if (arguments.json) {
    print_json(clashes_json(check));
  } else {
    print_clashes(check);
  }
  return check.clash_count() > 0 ? 1 : 0;
}

}  // namespace

void define_clash(Command& command) {
  const auto arguments = std::make_shared<ClashArguments>();
  AssemblyOptions& lengths = arguments->lengths;
  command.add_arguments("FILE", arguments->paths, "Mesh files, or scenes in JSON");
  command.add_list_option("--against", "FILE", arguments->against,
                          "Check only the pairs that have one part from these files");
  add_file_option(command, "--accept", arguments->accepted_path,
                  "Pass the clashes of an earlier --json report, unless they have grown");
  command.add_option(
      "--tolerance", "LENGTH",
      "A gap or overlap that is a touch (default: about 1e-6 of the assembly)",
      [&lengths](const std::string& text) { lengths.tolerance = parse_length(text); });
  command.add_option(
      "--clearance", "LENGTH", "The least gap between parts that do not touch",
      [&lengths](const std::string& text) { lengths.clearance = parse_length(text); });
  add_file_option(command, "--html", arguments->html_path,
                  "Write the list beside a 3D view of the assembly");
  add_file_option(command, "--csv", arguments->csv_path, "Write the list as a table");
  add_json_flag(command, arguments->json);
  command.set_notes(clash_notes);
  command.on_run([arguments] { return run_clash(*arguments); });
}

}  // namespace graze::cli
