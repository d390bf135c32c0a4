// Prints the stored results as Markdown: bench_report WORKLOADS RESULTS FILTER [BASELINE]
// BASELINE holds the results of another build of Graze. The exit status is 1 if Graze gave an
// answer that no rival gave.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <stdexcept>

#include "harness/markdown.hpp"
#include "harness/program.hpp"
#include "report/baseline_table.hpp"
#include "report/comparison.hpp"
#include "report/step_table.hpp"

namespace graze::bench {
namespace {

struct Row {
  const WorkloadEntry* workload;
  Comparison comparison;
};

struct Table {
  Measure measure;
  std::vector<Row> rows;
};

template <class Figure>
std::string geometric_mean(const std::vector<Row>& rows, Figure figure) {
  double sum = 0;
  int count = 0;
  for (const Row& row : rows) {
    if (!row.workload->is_in_means) continue;
    sum += std::log(figure(row.comparison));
    ++count;
  }
  return count == 0 ? "-" : rounded(std::exp(sum / count));
}

std::string ratio_cell(const Comparison& comparison) {
  if (comparison.rivals.empty()) return "-";
  return rounded(comparison.ratio()) + (comparison.ratio() < 1 ? " (lost)" : "");
}

std::string triangles_cell(const WorkloadEntry& workload) {
  Cells counts;
  std::size_t total = 0;
  for (const std::size_t count : workload.triangles) {
    counts.push_back(grouped(count));
    total += count;
  }
  if (counts.size() > 2) return grouped(total);
  return counts.empty() ? "-" : fmt::to_string(fmt::join(counts, " + "));
}

std::string rival_cell(const Row& row, const std::string& contender, double scale) {
  const auto rival = std::ranges::find(row.comparison.rivals, contender, &Result::contender);
  if (rival == row.comparison.rivals.end()) return "-";
  const std::string figure = rounded((*rival)->figure * scale);
  return (*rival)->setting.empty() ? figure : fmt::format("{} ({})", figure, (*rival)->setting);
}

std::string mean_answer_cell(const std::vector<Answer>& answers) {
  double sum = 0;
  for (const Answer& answer : answers) sum += answer.value;
  return rounded(sum / answers.size());
}

std::string figures(const Table& table) {
  const Measure& measure = table.measure;
  std::set<std::string> contenders;
  for (const Row& row : table.rows) {
    for (const Result* rival : row.comparison.rivals) contenders.insert(rival->contender);
  }
  const bool has_answers = !table.rows[0].comparison.subject->answers.empty();
  std::vector<Cells> lines{{"workload", "triangles"}};
  if (has_answers) lines[0].insert(lines[0].end(), {"queries", "mean answer"});
  lines[0].emplace_back(measure.subject);
  lines[0].insert(lines[0].end(), contenders.begin(), contenders.end());
  lines[0].emplace_back("ratio");
  for (const Row& row : table.rows) {
    const Result& subject = *row.comparison.subject;
    const std::string name =
        row.workload->name + (row.workload->is_in_means ? "" : " (not in means)");
    Cells& line = lines.emplace_back(Cells{name, triangles_cell(*row.workload)});
    if (has_answers) {
      line.insert(line.end(), {grouped(subject.answers.size()), mean_answer_cell(subject.answers)});
    }
    line.push_back(rounded(subject.figure * measure.scale));
    for (const auto& contender : contenders)
      line.push_back(rival_cell(row, contender, measure.scale));
    line.push_back(ratio_cell(row.comparison));
  }
  return markdown_table(lines);
}

std::string disagreements(const Table& table) {
  std::string list;
  bool were_compared = false;
  for (const auto& [workload, comparison] : table.rows) {
    were_compared |= !comparison.rivals.empty() && !comparison.subject->answers.empty();
    for (const Disagreement& found : comparison.disagreements) {
      const std::string item = fmt::format(
          "- {}: {} answers higher on {} queries, lower on {}, and with another set on {}; the "
          "first is query {}.\n",
          workload->name, found.result->contender, found.higher, found.lower, found.other_set,
          found.first_query);
      // A peer's settings mostly differ from Graze in the same way.
      if (list.find(item) == std::string::npos) list += item;
    }
  }
  if (!were_compared) return "";
  return list.empty() ? "\nAll answers agree.\n" : "\nAnswers that differ:\n\n" + list;
}

std::size_t unconfirmed(const Table& table) {
  std::size_t count = 0;
  for (const Row& row : table.rows) count += row.comparison.unconfirmed;
  return count;
}

Cells summary_line(const Table& table) {
  const Measure& measure = table.measure;
  std::vector<Row> rows = table.rows;
  const auto figure = [&](const Comparison& c) { return c.subject->figure * measure.scale; };
  Cells line{std::string(measure.title),
             fmt::format("{} {}", geometric_mean(rows, figure), measure.unit)};
  std::erase_if(rows, [](const Row& row) { return row.comparison.rivals.empty(); });
  if (rows.empty()) return line;
  const Row worst =
      std::ranges::min(rows, {}, [](const Row& row) { return row.comparison.ratio(); });
  line.push_back(geometric_mean(rows, [](const Comparison& c) { return c.ratio(); }));
  line.push_back(fmt::format("{}, {}", ratio_cell(worst.comparison), worst.workload->name));
  return line;
}

/// The tables point into `workloads`, and into `cells`, to which each row's results are added.
std::vector<Table> select_tables(const std::vector<WorkloadEntry>& workloads,
                                 const ResultStore& store, const std::string& filter,
                                 std::deque<std::vector<Result>>& cells) {
  std::vector<Table> tables;
  for (const Measure& measure : measures) {
    Table table{measure, {}};
    const std::string name(measure.name);
    for (const WorkloadEntry& workload : workloads) {
      if (!is_selected(filter, name, workload.name)) continue;
      const Comparison comparison =
          compare(measure, cells.emplace_back(store.results(name, workload.name)));
      if (comparison.subject != nullptr) table.rows.push_back({&workload, comparison});
    }
    if (!table.rows.empty()) tables.push_back(table);
  }
  return tables;
}

std::set<std::string> libraries_in(const std::vector<Table>& tables) {
  std::set<std::string> libraries;
  for (const Table& table : tables) {
    for (const Row& row : table.rows) {
      libraries.insert(row.comparison.subject->library);
      for (const Result* rival : row.comparison.rivals) libraries.insert(rival->library);
    }
  }
  return libraries;
}

int print_tables(const std::vector<Table>& tables) {
  fmt::print("{} on {}.\nA ratio is the best other column's figure over Graze's.\n",
             fmt::join(libraries_in(tables), ", "), processor_name());
  std::vector<Cells> summary{{"measure", "Graze", "ratio", "lowest ratio"}};
  std::size_t alone = 0;
  for (const Table& table : tables) {
    fmt::print("\n### {}, {}\n\n{}{}", table.measure.title, table.measure.unit, figures(table),
               disagreements(table));
    summary.push_back(summary_line(table));
    alone += unconfirmed(table);
  }
  fmt::print("\n### Geometric means\n\n{}", markdown_table(summary));
  if (alone > 0) fmt::print("\n**{} of Graze's answers match no other column's.**\n", alone);
  return alone > 0 ? 1 : 0;
}

int report(const WorkloadStore& store, const ResultStore& results, const std::string& filter) {
  const std::vector<WorkloadEntry> workloads = store.entries();
  std::deque<std::vector<Result>> cells;
  const std::vector<Table> tables = select_tables(workloads, results, filter, cells);
  const std::string steps = step_table(store, results, filter);
  if (tables.empty() && steps.empty()) {
    throw std::runtime_error("no measure/workload matches " + filter);
  }
  const int status = tables.empty() ? 0 : print_tables(tables);
  fmt::print("{}", steps);
  return status;
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  return exit_status_of([&] {
    if (argc != 4 && argc != 5)
      throw std::runtime_error("expected WORKLOADS RESULTS FILTER [BASELINE]");
    const WorkloadStore workloads(argv[1]);
    const ResultStore results(argv[2]);
    const int status = report(workloads, results, argv[3]);
    if (argc == 5)
      fmt::print("{}", baseline_table(workloads, results, ResultStore(argv[4]), argv[3]));
    return status;
  });
}
