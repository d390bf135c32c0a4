#include <algorithm>
#include <chrono>
#include <memory>

#include "commands.hpp"
#include "common/numbers.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "robot/robot_page.hpp"

namespace graze::cli {
namespace {

constexpr const char* robot_path_notes = R"(
From each row to the next, every joint moves evenly. An edge that is called free is proved
so, all the way. A free one is refused only if it comes within the tolerance of meeting.
The exit status is 0 if every edge is free, and 1 if any is not.

Examples:
  graze robot path arm.urdf path.csv --srdf arm.srdf --scene cell.json
  graze robot path arm.urdf path.csv --scene cell.json --clearance 0.01 --html path.html)";

Json edges_json(const RobotCell& cell, const EdgeBlocks& blocks) {
  Json edges = Json::array();
  for (const std::optional<EdgeBlock>& block : blocks) {
    Json& edge = edges.emplace_back(Json{{"free", !block}});
    if (!block) continue;
    edge["fraction"] = block->fraction;
    edge["names"] = cell.names_json(*block);
  }
  return edges;
}

void print_blocked_edges(const RobotCell& cell, const EdgeBlocks& blocks) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!blocks[i] || ++count > most_listed_blocks) continue;
    print_line("  {}: {}", place_on_edge(i, blocks[i]->fraction), cell.meeting(*blocks[i]));
  }
  if (count > most_listed_blocks)
    print_line("  and {} more, which --json lists", format_count(count - most_listed_blocks));
}

int run_robot_path(const RobotArguments& arguments) {
  const RobotCell cell(arguments, arguments.html_path);
  const RobotRows rows(arguments.rows_path, cell.robot, 2);
  const auto start = std::chrono::steady_clock::now();
  const EdgeBlocks blocks = cell.checker.path_blocks(rows.joined, rows.rows.size());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  const std::size_t blocked =
      std::ranges::count_if(blocks, [](const auto& block) { return block.has_value(); });
  const std::string edges = format_count(blocks.size(), "edge");
  const std::string verdict =
      blocked == 0 ? fmt::format("The path is free: {} proved.", edges)
                   : fmt::format("The path is blocked on {} of {}.", format_count(blocked), edges);
  if (!arguments.html_path.empty())
    write_file(arguments.html_path, path_page(cell, arguments, rows, blocks, verdict));
  if (arguments.json) {
    print_json({{"edges", edges_json(cell, blocks)},
                {"within_limits", rows.within_limits},
                {"tolerance", *cell.checker.options().tolerance},
                {"check_seconds", seconds.count()}});
  } else {
    print_line("{} Checked in {}.", verdict, format_seconds(seconds.count()));
    print_blocked_edges(cell, blocks);
    rows.print_notes(cell.robot);
    cell.print_notes();
  }
  return blocked > 0 ? 1 : 0;
}

}  // namespace

void define_robot_path(Command& command) {
  const auto arguments = std::make_shared<RobotArguments>();
  add_row_options(command, *arguments);
  command.add_option(
      "--tolerance", "LENGTH",
      "How near a refused edge must come (default: 4e-5 of the robot's reach)",
      [arguments](const std::string& text) { arguments->checker.tolerance = parse_number(text); });
  command.set_notes(robot_path_notes);
  command.on_run([arguments] { return run_robot_path(*arguments); });
}

}  // namespace graze::cli
