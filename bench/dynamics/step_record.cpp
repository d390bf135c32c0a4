#include "dynamics/step_record.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <tuple>

#include "dynamics/engine.hpp"
#include "harness/markdown.hpp"

namespace graze::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepRecord, engine, rings, step_seconds, overlap, late_speed)

namespace {

constexpr const char* steps_folder = "steps";

bool is_of_graze(const StepRecord& record) { return record.engine.starts_with("Graze"); }

double seconds_of_first(std::size_t steps, const StepRecord& record) {
  return std::accumulate(record.step_seconds.data(), record.step_seconds.data() + steps, 0.0);
}

// A pile costs more as it forms, so only the steps that both ran are compared.
std::string ratio_to_graze(const StepRecord& peer, const std::vector<StepRecord>& records) {
  const auto ours = std::ranges::find_if(records, [&](const StepRecord& record) {
    return is_of_graze(record) && record.rings == peer.rings;
  });
  if (ours == records.end() || is_of_graze(peer)) return "-";
  const std::size_t steps = std::min(peer.step_seconds.size(), ours->step_seconds.size());
  const double ratio = seconds_of_first(steps, peer) / seconds_of_first(steps, *ours);
  return rounded(ratio) + (ratio < 1 ? " (lost)" : "");
}

std::vector<StepRecord> selected_step_records(const std::filesystem::path& folder,
                                              const std::string& filter) {
  std::vector<StepRecord> records;
  if (!std::filesystem::exists(folder)) return records;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    if (path.extension() != ".json") continue;
    const StepRecord record = nlohmann::json::parse(read_file(path));
    if (is_pile_selected(filter, record.rings)) records.push_back(record);
  }
  std::ranges::sort(records, {}, [](const StepRecord& record) {
    return std::tuple(record.rings, !is_of_graze(record), record.engine);
  });
  return records;
}

}  // namespace

bool is_pile_selected(const std::string& filter, int rings) {
  return is_selected(filter, "step", std::to_string(rings) + " rings");
}

void store_step_record(const std::filesystem::path& store, const StepRecord& record) {
  const std::string name = record.engine.substr(0, record.engine.find(' '));
  write_file(store / steps_folder / (name + "." + std::to_string(record.rings) + ".json"),
             nlohmann::json(record).dump());
}

std::string step_table(const std::filesystem::path& store, const std::string& filter) {
  const std::vector<StepRecord> records = selected_step_records(store / steps_folder, filter);
  if (records.empty()) return "";
  std::vector<Cells> lines{{"engine", "rings", "seconds run", "ms a step", "ratio",
                            "worst overlap, mm", "fastest after 9 s, m/s"}};
  for (const StepRecord& record : records) {
    const std::size_t steps = record.step_seconds.size();
    lines.push_back({record.engine, grouped(record.rings), rounded(Pile::time_step * steps),
                     rounded(1e3 * seconds_of_first(steps, record) / steps),
                     ratio_to_graze(record, records), rounded(1e3 * record.overlap),
                     record.late_speed < 0 ? "-" : rounded(record.late_speed)});
  }
  return "\n### `World::step`, rings in a bowl\n\n" + markdown_table(lines) +
         "\nA ratio is the engine's time over Graze's, on the steps that both ran. The targets, on "
         "100 rings,\nare 5 for Bullet and 1 for Jolt.\n";
}

}  // namespace graze::bench
