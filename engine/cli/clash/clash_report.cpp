#include "clash/clash_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "common/output.hpp"
#include "common/text.hpp"

namespace graze::cli {
namespace {

std::vector<std::string> surface_names(const ClashCheck& check) {
  std::vector<std::string> names;
  for (const AssemblyPart& part : check.parts) {
    if (part.is_surface()) names.push_back(part.name);
  }
  return names;
}

/// No move parts two crossing half-spaces, and neither JSON nor a spreadsheet has infinity.
double finite_distance(const ListedPair& pair) {
  return std::max(pair.clash.distance, std::numeric_limits<double>::lowest());
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
std::string csv_text(std::string_view name) {
  std::string cell = printable(name);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && cell.find_first_of("=+-@") == first) cell.insert(0, "'");
  if (cell.find_first_of("\",;") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char character : cell) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

}  // namespace

std::string clash_summary(const ClashCheck& check) {
  if (check.parts.size() == 1) return "There is only one part, so nothing can clash.";
  std::vector<std::string> counts;
  for (const Verdict verdict :
       {Verdict::duplicate, Verdict::contained, Verdict::penetrating, Verdict::too_close}) {
    const std::size_t count = check.count_of(verdict);
    if (count > 0) counts.push_back(format_count(count) + " " + name_of(verdict));
  }
  const std::size_t clashes = check.clash_count(), touches = check.count_of(Verdict::touching);
  std::string summary = clashes == 0 ? "No clashes."
                                     : fmt::format("{} clash{}: {}.", format_count(clashes),
                                                   clashes == 1 ? "" : "es", format_list(counts));
  if (touches > 0) summary += " " + format_count(touches, "touching pair") + ".";
  return summary;
}

std::string clash_settings(const ClashCheck& check) {
  return fmt::format("{}, tolerance {:.3g}, clearance {:.6g}",
                     format_count(check.parts.size(), "part"), check.tolerance, check.clearance);
}

std::string surfaces_note(const ClashCheck& check) {
  const std::vector<std::string> names = surface_names(check);
  if (names.empty()) return "";
  return printable(fmt::format("Open, so checked as {}: {}",
                               names.size() == 1 ? "a surface" : "surfaces", format_list(names)));
}

std::string distance_text(const ListedPair& pair) {
  return fmt::format("{:.4g}", pair.clash.distance);
}

std::string place_text(const ClashCheck& check, const ListedPair& pair) {
  return format_point(pair.clash.point, check.bounds.size().norm());
}

void print_clashes(const ClashCheck& check) {
  print_line("{}", clash_settings(check));
  if (const std::string note = surfaces_note(check); !note.empty()) print_line("{}", note);
  if (!check.pairs.empty()) {
    Table table{{"verdict", "a", "b", "distance", "at"}};
    for (const ListedPair& pair : check.pairs) {
      table.push_back({name_of(pair.clash.verdict), printable(check.parts[pair.a].name),
                       printable(check.parts[pair.b].name), distance_text(pair),
                       place_text(check, pair)});
    }
    print("\n");
    print_table(table, 3);
  }
  print_line("\n{}", clash_summary(check));
}

Json clashes_json(const ClashCheck& check) {
  Json pairs = Json::array(), parts = Json::array();
  for (const ListedPair& pair : check.pairs) {
    pairs.push_back({{"a", check.parts[pair.a].name},
                     {"b", check.parts[pair.b].name},
                     {"verdict", name_of(pair.clash.verdict)},
                     {"distance", finite_distance(pair)},
                     {"point", json_of(pair.clash.point)}});
  }
  for (const AssemblyPart& part : check.parts) {
    parts.push_back({{"name", part.name}, {"file", part.file}});
  }
  return {{"clashes", check.clash_count()}, {"tolerance", check.tolerance},
          {"clearance", check.clearance},   {"pairs", std::move(pairs)},
          {"parts", std::move(parts)},      {"surfaces", surface_names(check)}};
}

std::string clashes_csv(const ClashCheck& check) {
  std::string csv = "a,b,verdict,distance,x,y,z\n";
  for (const ListedPair& pair : check.pairs) {
    const Vec3& point = pair.clash.point;
    csv += fmt::format("{},{},{},{},{},{},{}\n", csv_text(check.parts[pair.a].name),
                       csv_text(check.parts[pair.b].name), name_of(pair.clash.verdict),
                       finite_distance(pair), point.x(), point.y(), point.z());
  }
  return csv;
}

}  // namespace graze::cli
