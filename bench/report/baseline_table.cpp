#include "report/baseline_table.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "harness/markdown.hpp"
#include "report/comparison.hpp"

namespace graze::bench {
namespace {

struct RowChange {
  std::string workload;
  Change change;
};

/// Adds a row if both builds have run it.
template <class Record>
void add_change(std::vector<RowChange>& rows, std::string_view subject,
                const std::vector<Record>& ours, const std::vector<Record>& baseline) {
  const auto one = std::ranges::find(ours, subject, &Record::contender);
  const auto other = std::ranges::find(baseline, subject, &Record::contender);
  if (one != ours.end() && other != baseline.end())
    rows.push_back({one->workload, change_between(*one, *other)});
}

Cells change_line(const std::string& measure, const std::vector<RowChange>& rows) {
  double logarithms = 0, answers = 0, different = 0;
  for (const auto& [workload, change] : rows) {
    logarithms += std::log(change.time_ratio);
    answers += change.answers;
    different += change.different_answers;
  }
  const auto [least, most] =
      std::ranges::minmax(rows, {}, [](const RowChange& row) { return row.change.time_ratio; });
  return {measure,
          grouped(rows.size()),
          rounded(std::exp(logarithms / rows.size())),
          rounded(least.change.time_ratio),
          rounded(most.change.time_ratio) + ", " + most.workload,
          grouped(different) + " of " + grouped(answers)};
}

}  // namespace

std::string baseline_table(const WorkloadStore& workloads, const ResultStore& ours,
                           const ResultStore& baseline, const std::string& filter) {
  std::vector<Cells> lines{
      {"measure", "rows", "geometric mean", "lowest", "highest", "answers that differ"}};
  const std::vector<WorkloadEntry> entries = workloads.entries();
  const auto add_line = [&](const std::string& measure, const auto& add_row) {
    std::vector<RowChange> rows;
    for (const WorkloadEntry& entry : entries) {
      if (is_selected(filter, measure, entry.name)) add_row(rows, entry.name);
    }
    if (!rows.empty()) lines.push_back(change_line(measure, rows));
  };
  for (const Measure& measure : measures) {
    const std::string name(measure.name);
    add_line(name, [&](std::vector<RowChange>& rows, const std::string& workload) {
      add_change(rows, measure.subject, ours.results(name, workload),
                 baseline.results(name, workload));
    });
  }
  add_line("step", [&](std::vector<RowChange>& rows, const std::string& workload) {
    add_change(rows, "Graze", ours.step_records(workload), baseline.step_records(workload));
  });
  return "\n### Against the other build of Graze\n\n" + markdown_table(lines) +
         "\nEach figure is this build's over the other's, so above 1 this one is slower or "
         "larger.\n";
}

}  // namespace graze::bench
