// Tables of configurations, as planners and spreadsheets save them.

#include <algorithm>
#include <charconv>
#include <sstream>

#include "graze/robot_file.hpp"
#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/file_bytes.hpp"
#include "robot/model/robot_data.hpp"

namespace graze {
namespace detail {
namespace {

// How far a mimic joint's column may be from what its leader implies: in radians, or as a share of
// the robot's reach. Recorded joint states differ by a little.
constexpr double mimic_play = 0.002;

std::string bare_cell(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return std::string(cell.substr(first, cell.find_last_not_of(" \t") + 1 - first));
}

/// Without quotes, the blanks around them, and the empty ones at the end. A blank as `separator`
/// stands for any number of them.
std::vector<std::string> cells_in(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') {
      if (!is_quoted && i > 0 && line[i - 1] == '"') cells.back() += '"';
      is_quoted = !is_quoted;
    } else if (line[i] != separator || is_quoted) {
      cells.back() += line[i];
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = bare_cell(cell);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

double position_in(const std::string& cell) {
  if (cell.empty()) refuse("the value is missing");
  std::string digits = cell.substr(cell[0] == '+' ? 1 : 0);
  if (digits.starts_with("\u2212")) digits.replace(0, std::string_view("\u2212").size(), "-");
  if (std::ranges::count(digits, ',') == 1 && digits.find('.') == std::string::npos)
    digits[digits.find(',')] = '.';
  double value = 0;
  const char* end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, value);
  if (read.ptr != end || read.ec != std::errc() || !std::isfinite(value))
    refuse(excerpt(cell) + " is not a finite number");
  if (std::abs(value) > max_coordinate) refuse(excerpt(cell) + " is too large");
  return value;
}

class ConfigurationTable {
 public:
  explicit ConfigurationTable(const Robot& robot)
      : robot_(robot), tree_(RobotData::of(robot).tree), usual_(robot.configuration()) {}

  bool has_header() const { return !columns_.empty(); }

  std::vector<std::size_t> omitted() const {
    std::vector<std::size_t> places;
    for (std::uint32_t i = 0; i < usual_.size(); ++i) {
      if (std::ranges::count(columns_, i, &Column::variable) == 0) places.push_back(i);
    }
    return places;
  }

  /// Takes the line as the header if it names a joint.
  void seek_header(std::string_view line) {
    if (line.starts_with('#')) line.remove_prefix(1);
    std::ptrdiff_t most = 0;
    for (const char separator : {',', '\t', ';', '|', ' '}) {
      const std::vector<std::string> names = cells_in(line, separator);
      const auto known = std::ranges::count_if(names, [&](const std::string& name) {
        return tree_.variable_places.contains(name) || tree_.joint_places.contains(name);
      });
      // A title may mention a joint.
      if (known <= most || (separator == ' ' && 2 * known < std::ssize(names))) continue;
      most = known;
      separator_ = separator;
    }
    if (most == 0) return;
    for (const std::string& name : cells_in(line, separator_)) add_column(name);
  }

  void read_row(std::string_view line, std::vector<Configuration>& rows) const {
    std::vector<std::string> cells = cells_in(line, separator_);
    // A spreadsheet's #N/A is no comment.
    if (cells.empty() || line == "#" || line.starts_with("# ")) return;
    if (cells.size() > columns_.size()) {
      refuse("it has " + std::to_string(cells.size()) + " values, and the header " +
             std::to_string(columns_.size()) + " names");
    }
    cells.resize(columns_.size());
    Configuration& row = rows.emplace_back(usual_);
    const auto for_each_column = [&](const auto& read) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        with_place([&] { return columns_[i].name; }, [&] { read(columns_[i], cells[i]); });
    };
    for_each_column([&](const Column& column, const std::string& cell) {
      if (column.variable != no_index) row[column.variable] = position_in(cell);
    });
    for_each_column([&](const Column& column, const std::string& cell) {
      if (column.mimic != nullptr) check_mimic(*column.mimic, position_in(cell), row);
    });
  }

 private:
  struct Column {
    std::string name;
    std::uint32_t variable = no_index;
    const robot::JointMotion* mimic = nullptr;
  };

  void add_column(const std::string& name) {
    if (!name.empty() && std::ranges::count(columns_, name, &Column::name) > 0)
      refuse("the header names " + excerpt(name) + " twice");
    Column& column = columns_.emplace_back(Column{name});
    if (const auto joint = tree_.joint_places.find(name);
        joint != tree_.joint_places.end() && !tree_.variable_places.contains(name)) {
      const std::vector<robot::JointMotion>& motions = tree_.joints[joint->second].motions;
      if (motions.size() == 1) column.mimic = motions.data();
      if (motions.size() <= 1) return;
    }
    // A column with no name, or a time, only labels the rows.
    const bool is_label = name.empty() || is_keyword(name, "time") || is_keyword(name, "t");
    if (!is_label || tree_.variable_places.contains(name))
      column.variable = static_cast<std::uint32_t>(robot_.variable_index(name));
  }

  void check_mimic(const robot::JointMotion& motion, double given, const Configuration& row) const {
    const double leader = motion.variable != no_index ? row[motion.variable] : 0;
    const double implied = motion.ratio * leader + motion.offset;
    if (std::abs(given - implied) <= mimic_play * (motion.slides ? robot_.reach() : 1)) return;
    std::ostringstream message;
    message << "it is " << given << ", but the joint that it mimics puts it at " << implied;
    refuse(message.str());
  }

  const Robot& robot_;
  const robot::RobotTree& tree_;
  Configuration usual_;
  char separator_ = ',';
  std::vector<Column> columns_;
};

ConfigurationFile read_configurations(const std::string& text, const Robot& robot) {
  ConfigurationTable table(robot);
  std::vector<Configuration> rows;
  std::size_t number = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    if (text.compare(end, 2, "\r\n") == 0) ++end;
    ++number;
    with_place([&] { return "line " + std::to_string(number); },
               [&] { table.has_header() ? table.read_row(line, rows) : table.seek_header(line); });
  }
  if (!table.has_header()) {
    refuse("it has no header that names the robot's joints" +
           (robot.variables().empty() ? "" : ", such as " + robot.variables()[0].name));
  }
  return {std::move(rows), table.omitted()};
}

}  // namespace
}  // namespace detail

std::vector<Configuration> load_configurations(const std::filesystem::path& path,
                                               const Robot& robot) {
  return load_configuration_file(path, robot).rows;
}

ConfigurationFile load_configuration_file(const std::filesystem::path& path, const Robot& robot) {
  return detail::with_place([&] { return path.string(); },
                            [&] {
                              return detail::read_configurations(
                                  detail::utf8_text(detail::file_bytes(path)), robot);
                            });
}

}  // namespace graze
