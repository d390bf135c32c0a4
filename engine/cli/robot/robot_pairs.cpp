#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "robot/robot_cell.hpp"

namespace graze::cli {
namespace {

constexpr const char* robot_pairs_notes = R"(
It disables the links on either side of each joint, those that touch in every sample, and
those that neither the samples nor a search along their distance can bring near each other,
within the joints' limits. The groups and poses of --srdf are kept. A scene plays no part.

Examples:
  graze robot pairs arm.urdf > arm.srdf
  graze robot pairs arm.urdf --srdf old.srdf --samples 100000 --output new.srdf)";

struct RobotPairsArguments {
  RobotArguments robot;
  PairSearchOptions search;
  std::string output_path;
};

int run_robot_pairs(RobotPairsArguments arguments) {
  const RobotCell cell(arguments.robot, arguments.output_path);
  arguments.search.clearance = arguments.robot.checker.clearance;
  const std::vector<DisabledPair> pairs = find_disabled_pairs(cell.robot, arguments.search);
  const std::string srdf = srdf_text(cell.robot, pairs);
  if (!arguments.output_path.empty()) write_file(arguments.output_path, srdf);
  if (arguments.robot.json) {
    Json list = Json::array();
    for (const auto& [a, b, reason] : pairs)
      list.push_back({{"names", Json::array({a, b})}, {"reason", reason}});
    print_json({{"disabled", list}});
  } else if (arguments.output_path.empty()) {
    print(srdf);
  } else {
    const auto count = [&](const char* reason) {
      return std::ranges::count(pairs, reason, &DisabledPair::reason);
    };
    print_line("Disabled pairs: {} adjacent, {} that always touch, and {} that never do.",
               count("Adjacent"), count("Always"), count("Never"));
  }
  return 0;
}

}  // namespace

void define_robot_pairs(Command& command) {
  const auto arguments = std::make_shared<RobotPairsArguments>();
  add_robot_options(command, arguments->robot);
  command.add_option("--samples", "N",
                     fmt::format("Random configurations (default: {})", arguments->search.samples),
                     [arguments](const std::string& text) {
                       arguments->search.samples = parse_count(text, 1, 10'000'000);
                     });
  add_file_option(command, "--output", arguments->output_path,
                  "Write the SRDF here (default: standard output)");
  command.set_notes(robot_pairs_notes);
  command.on_run([arguments] { return run_robot_pairs(*arguments); });
}

}  // namespace graze::cli
