#include <algorithm>
#include <chrono>
#include <memory>

#include "commands.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "robot/robot_page.hpp"

namespace graze::cli {
namespace {

constexpr const char* robot_check_notes = R"(
A joint that the header leaves out is at 0, or at its nearer limit. Angles are in radians.
The exit status is 0 if every row is free, and 1 if any is not.

Examples:
  graze robot check arm.urdf rows.csv --srdf arm.srdf --scene cell.json
  graze robot check arm.urdf rows.csv --scene cell.json --allow base,table --json)";

void print_blocked_rows(const RobotCell& cell, const RobotRows& rows,
                        const std::vector<bool>& is_free) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < is_free.size(); ++i) {
    if (is_free[i] || ++count > most_listed_blocks) continue;
    std::vector<std::string> meetings;
    for (const RobotPair& pair : cell.checker.colliding_pairs(rows.rows[i]))
      meetings.push_back(cell.meeting(pair));
    print_line("  row {}: {}", i + 1, format_list(meetings));
  }
  if (count > most_listed_blocks)
    print_line("  and {} more, which --json lists", format_count(count - most_listed_blocks));
}

Json row_names_json(const RobotCell& cell, const RobotRows& rows,
                    const std::vector<bool>& is_free) {
  Json all = Json::array();
  for (std::size_t i = 0; i < is_free.size(); ++i) {
    Json& pairs = all.emplace_back(Json::array());
    if (is_free[i]) continue;
    for (const RobotPair& pair : cell.checker.colliding_pairs(rows.rows[i]))
      pairs.push_back(cell.names_json(pair));
  }
  return all;
}

int run_robot_check(const RobotArguments& arguments) {
  const RobotCell cell(arguments, arguments.html_path);
  const RobotRows rows(arguments.rows_path, cell.robot, 1);
  const auto start = std::chrono::steady_clock::now();
  const std::vector<bool> is_free = cell.checker.is_free_batch(rows.joined, rows.rows.size());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  const std::size_t blocked = std::count(is_free.begin(), is_free.end(), false);
  const std::string verdict =
      fmt::format("{}: {} free, {} blocked.", format_count(is_free.size(), "row"),
                  format_count(is_free.size() - blocked), format_count(blocked));
  if (!arguments.html_path.empty())
    write_file(arguments.html_path, rows_page(cell, arguments, rows, is_free, verdict));
  if (arguments.json) {
    print_json({{"free", is_free},
                {"pairs", row_names_json(cell, rows, is_free)},
                {"within_limits", rows.within_limits},
                {"check_seconds", seconds.count()}});
  } else {
    print_line("{} Checked in {}.", verdict, format_seconds(seconds.count()));
    print_blocked_rows(cell, rows, is_free);
    rows.print_notes(cell.robot);
    cell.print_notes();
  }
  return blocked > 0 ? 1 : 0;
}

}  // namespace

void define_robot_check(Command& command) {
  const auto arguments = std::make_shared<RobotArguments>();
  add_row_options(command, *arguments);
  command.set_notes(robot_check_notes);
  command.on_run([arguments] { return run_robot_check(*arguments); });
}

}  // namespace graze::cli
