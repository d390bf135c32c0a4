#include "report/step_table.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "dynamics/graze_types.hpp"
#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "harness/markdown.hpp"
#include "report/comparison.hpp"
#include "report/joint_errors.hpp"

namespace graze::bench {
namespace {

/// The greatest depth in any snapshot between two bodies that are not joined. It is taken on the
/// true shapes, so that every engine is judged alike.
double worst_overlap(const Pile& pile, const std::vector<Shape>& shapes, const StepRecord& record) {
  std::set<std::pair<std::size_t, std::size_t>> joined;
  for (const PileJoint& joint : pile.joints) joined.emplace(joint.a, joint.b);
  double worst = 0;
  std::vector<Pose> poses(pile.bodies.size());
  for (const std::vector<BodyPose>& snapshot : record.snapshots) {
    std::ranges::transform(snapshot, poses.begin(), graze_pose);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (pile.bodies[i].mass == 0 && pile.bodies[j].mass == 0) continue;
        const Shape &a = shapes[pile.bodies[j].shape], &b = shapes[pile.bodies[i].shape];
        if (intersects(a, poses[j], b, poses[i]) && !joined.contains({j, i}))
          worst = std::max(worst, -signed_distance(a, poses[j], b, poses[i]).distance);
      }
    }
  }
  return worst;
}

// A pile costs more as it forms, so only the steps that both ran are compared.
std::string ratio_to_graze(const StepRecord& peer, const std::vector<StepRecord>& records) {
  const auto ours = std::ranges::find(records, "Graze", &StepRecord::contender);
  if (ours == records.end() || peer.contender == "Graze" || peer.has_diverged) return "-";
  const double ratio = change_between(peer, *ours).time_ratio;
  return rounded(ratio) + (ratio < 1 ? " (lost)" : "");
}

Cells common_cells(const Pile& pile, const std::vector<Shape>& shapes, const StepRecord& record,
                   const std::vector<StepRecord>& records) {
  const std::vector<double>& steps = record.step_seconds;
  return {record.workload,
          record.library,
          rounded(Pile::time_step * steps.size()) + (record.has_diverged ? " (diverged)" : ""),
          rounded(1e3 * std::accumulate(steps.begin(), steps.end(), 0.0) / steps.size()),
          ratio_to_graze(record, records),
          rounded(1e3 * worst_overlap(pile, shapes, record))};
}

/// To a micrometre, below which there is only rounding.
std::string gap_cell(double gap) { return gap < 1e-6 ? "< 0.001" : rounded(1e3 * gap); }

std::string section(const std::string& title, const Cells& last_headings,
                    std::vector<Cells> lines) {
  if (lines.empty()) return "";
  Cells heading{"pile", "engine", "seconds run", "ms a step", "ratio", "worst overlap, mm"};
  heading.insert(heading.end(), last_headings.begin(), last_headings.end());
  lines.insert(lines.begin(), heading);
  return "\n### " + title + "\n\n" + markdown_table(lines) +
         "\nA ratio is the engine's time over Graze's, on the steps that both ran.\n";
}

}  // namespace

std::string step_table(const WorkloadStore& workloads, const ResultStore& results,
                       const std::string& filter) {
  std::vector<Cells> loose, jointed;
  for (const WorkloadEntry& entry : workloads.entries()) {
    if (entry.kind != WorkloadKind::pile || !is_selected(filter, "step", entry.name)) continue;
    const Pile pile = workloads.read(entry).pile;
    const std::vector<Shape> shapes = graze_shapes(pile);
    const std::vector<StepRecord> records = results.step_records(entry.name);
    for (const StepRecord& record : records) {
      Cells& line = (pile.joints.empty() ? loose : jointed)
                        .emplace_back(common_cells(pile, shapes, record, records));
      if (pile.joints.empty()) {
        line.push_back(record.late_speed < 0 ? "-" : rounded(record.late_speed));
        continue;
      }
      const JointErrors errors = joint_errors(pile, record.trajectory);
      const bool has_limits = std::ranges::any_of(pile.joints, &PileJoint::has_limit);
      line.push_back(gap_cell(errors.gap));
      line.push_back(has_limits ? rounded(errors.past_limit * 180 / std::numbers::pi) : "-");
    }
  }
  return section("`World::step`", {"fastest after 9 s, m/s"}, loose) +
         section("`World::step` with joints", {"worst joint gap, mm", "past a limit, degrees"},
                 jointed);
}

}  // namespace graze::bench
