#include "report/step_table.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "dynamics/graze_types.hpp"
#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "harness/markdown.hpp"
#include "report/comparison.hpp"

namespace graze::bench {
namespace {

/// The greatest depth between two bodies in any snapshot. It is taken on the true shapes, so that
/// every engine is judged alike.
double worst_overlap(const Pile& pile, const std::vector<Shape>& shapes, const StepRecord& record) {
  double worst = 0;
  std::vector<Pose> poses(pile.bodies.size());
  for (const std::vector<BodyPose>& snapshot : record.snapshots) {
    std::ranges::transform(snapshot, poses.begin(), graze_pose);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (pile.bodies[i].mass == 0 && pile.bodies[j].mass == 0) continue;
        const Shape &a = shapes[pile.bodies[j].shape], &b = shapes[pile.bodies[i].shape];
        if (intersects(a, poses[j], b, poses[i]))
          worst = std::max(worst, -signed_distance(a, poses[j], b, poses[i]).distance);
      }
    }
  }
  return worst;
}

// A pile costs more as it forms, so only the steps that both ran are compared.
std::string ratio_to_graze(const StepRecord& peer, const std::vector<StepRecord>& records) {
  const auto ours = std::ranges::find(records, "Graze", &StepRecord::contender);
  if (ours == records.end() || peer.contender == "Graze") return "-";
  const double ratio = change_between(peer, *ours).time_ratio;
  return rounded(ratio) + (ratio < 1 ? " (lost)" : "");
}

}  // namespace

std::string step_table(const WorkloadStore& workloads, const ResultStore& results,
                       const std::string& filter) {
  std::vector<Cells> lines{{"pile", "engine", "seconds run", "ms a step", "ratio",
                            "worst overlap, mm", "fastest after 9 s, m/s"}};
  for (const WorkloadEntry& entry : workloads.entries()) {
    if (entry.kind != WorkloadKind::pile || !is_selected(filter, "step", entry.name)) continue;
    const Pile pile = workloads.read(entry).pile;
    const std::vector<Shape> shapes = graze_shapes(pile);
    const std::vector<StepRecord> records = results.step_records(entry.name);
    for (const StepRecord& record : records) {
      const std::vector<double>& steps = record.step_seconds;
      lines.push_back(
          {entry.name, record.library, rounded(Pile::time_step * steps.size()),
           rounded(1e3 * std::accumulate(steps.begin(), steps.end(), 0.0) / steps.size()),
           ratio_to_graze(record, records), rounded(1e3 * worst_overlap(pile, shapes, record)),
           record.late_speed < 0 ? "-" : rounded(record.late_speed)});
    }
  }
  if (lines.size() == 1) return "";
  return "\n### `World::step`\n\n" + markdown_table(lines) +
         "\nA ratio is the engine's time over Graze's, on the steps that both ran.\n";
}

}  // namespace graze::bench
