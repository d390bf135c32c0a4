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

std::string surfaces_note(const ClashCheck& check) {
  constexpr std::size_t most_names = 5;
  const std::vector<std::string> names = surface_names(check);
  if (names.empty()) return "";
  if (names.size() > most_names) {
    return format_count(names.size(), "part") +
           " are open, so checked as surfaces; --json names them.";
  }
  return printable(fmt::format("Open, so checked as {}: {}",
                               names.size() == 1 ? "a surface" : "surfaces", format_list(names)));
}

std::string accepted_summary(const ClashCheck& check) {
  std::string summary = fmt::format(" {}", format_count(check.accepted, "accepted pair"));
  if (check.outgrown > 0) summary += ", " + format_count(check.outgrown) + " worse than accepted";
  if (check.stale > 0) summary += ", " + format_count(check.stale) + " no longer found";
  return summary + ".";
}

/// No move parts two crossing half-spaces, and neither JSON nor a spreadsheet has infinity.
double finite_distance(const ListedPair& pair) {
  return std::max(pair.clash.distance, std::numeric_limits<double>::lowest());
}

double finite_interference(const ListedPair& pair) {
  return std::min(pair.clash.interference, std::numeric_limits<double>::max());
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
std::string csv_text(std::string_view name) {
  std::string cell = printable(name);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && cell.find_first_of("=+-@") == first)
    cell.insert(cell.begin(), '\'');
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
  const char* kind = check.has_accepted_list ? "new clash" : "clash";
  std::string summary = clashes == 0 ? fmt::format("No {}es.", kind)
                                     : fmt::format("{} {}{}: {}.", format_count(clashes), kind,
                                                   clashes == 1 ? "" : "es", format_list(counts));
  if (check.has_accepted_list) summary += accepted_summary(check);
  if (touches > 0) summary += fmt::format(" {}.", format_count(touches, "touching pair"));
  return summary;
}

std::string clash_settings(const ClashCheck& check) {
  std::size_t checked = 0, against = 0;
  for (const AssemblyPart& part : check.parts) {
    checked += part.is_checked ? 1 : 0;
    against += part.is_against ? 1 : 0;
  }
  std::string parts = format_count(checked, "part");
  if (against > 0) parts += " against " + format_count(against);
  return fmt::format("{}, tolerance {:.3g}, clearance {:.6g}", parts, check.tolerance,
                     check.clearance);
}

std::string verdict_text(const ListedPair& pair) {
  const std::string verdict = name_of(pair.clash.verdict);
  if (pair.is_outgrown) return verdict + " (worse)";
  return pair.is_accepted ? verdict + " (accepted)" : verdict;
}

std::string interference_text(const ListedPair& pair) {
  return fmt::format("{:.3g}", pair.clash.interference);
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
    Table table{{"verdict", "a", "b", "interference", "distance", "at"}};
    for (const ListedPair& pair : check.pairs) {
      table.push_back({verdict_text(pair), printable(check.parts[pair.a].name),
                       printable(check.parts[pair.b].name), interference_text(pair),
                       distance_text(pair), place_text(check, pair)});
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
                     {"interference", finite_interference(pair)},
                     {"distance", finite_distance(pair)},
                     {"point", json_of(pair.clash.point)}});
    if (check.has_accepted_list) pairs.back()["accepted"] = pair.is_accepted;
  }
  for (const AssemblyPart& part : check.parts) {
    parts.push_back({{"name", part.name}, {"file", part.file}});
  }
  return {{"clashes", check.clash_count()}, {"tolerance", check.tolerance},
          {"clearance", check.clearance},   {"pairs", std::move(pairs)},
          {"parts", std::move(parts)},      {"surfaces", surface_names(check)}};
}

std::string clashes_csv(const ClashCheck& check) {
  std::string csv = "a,b,verdict,distance,x,y,z,";
  csv += check.has_accepted_list ? "accepted,interference\n" : "interference\n";
  for (const ListedPair& pair : check.pairs) {
    const Vec3& point = pair.clash.point;
    csv += fmt::format("{},{},{},{},{},{},{},", csv_text(check.parts[pair.a].name),
                       csv_text(check.parts[pair.b].name), name_of(pair.clash.verdict),
                       finite_distance(pair), point.x(), point.y(), point.z());
    if (check.has_accepted_list) csv += pair.is_accepted ? "true," : "false,";
    csv += fmt::format("{}\n", finite_interference(pair));
  }
  return csv;
}

}  // namespace graze::cli
