#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "distance/graze_meshes.hpp"
#include "graze/motion.hpp"

namespace graze::bench {

/// An answer is the time of impact, or this.
inline constexpr double no_impact = 2;

/// Whether the meshes are apart at many times before `time`, and all but touch then.
inline bool sampling_confirms(const std::vector<Shape>& pair, const Motion& motion, double time) {
  constexpr int samples = 200;
  const Pose still = Pose::Identity();
  for (int i = 0; i <= samples; ++i) {
    const double before = std::min(time - 1e-9, 1.0) * i / samples;
    if (intersects(pair[0], still, pair[1], motion.at(before))) return false;
  }
  const double path = motion.linear_velocity().norm();
  return time == no_impact ||
         within_distance(pair[0], still, pair[1], motion.at(time), 1e-7 * path);
}

/// No peer can confirm the answers, so they are checked here, outside the timing.
inline Trial graze_impact_trial(const Workload& workload) {
  const std::vector<Shape> pair = GrazeMesh::bodies(workload);
  Trial trial = pose_trial<GrazeConvex>(workload, [pair](const Pose& start, const Pose& end) {
    const auto impact = time_of_impact(pair[0], Pose::Identity(), pair[1], {start, end});
    return impact ? impact->time : no_impact;
  });
  trial.answers = [pair, workload, timed = trial.answers] {
    std::vector<Answer> answers = timed();
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const Motion motion(GrazeConvex::placement(workload.poses_a[i]),
                          GrazeConvex::placement(workload.poses_b[i]));
      if (!sampling_confirms(pair, motion, answers[i].value))
        throw std::runtime_error(workload.name + ": sampling refutes query " + std::to_string(i));
    }
    return answers;
  };
  return trial;
}

/// What a program does without a time of impact: it tries even steps until the meshes meet.
inline Trial sampled_impact_trial(const Workload& workload) {
  constexpr int samples = 100;
  const std::vector<Shape> pair = GrazeMesh::bodies(workload);
  return pose_trial<GrazeConvex>(workload, [pair](const Pose& start, const Pose& end) {
    const Motion motion(start, end);
    for (int i = 1; i <= samples; ++i) {
      const double time = 1.0 * i / samples;
      if (intersects(pair[0], Pose::Identity(), pair[1], motion.at(time))) return time;
    }
    return no_impact;
  });
}

inline void add_impact_cases(std::vector<Case>& cases) {
  constexpr WorkloadKind kind = WorkloadKind::mesh_motion;
  cases.push_back({"mesh_impact", "Graze", "", kind, graze_impact_trial});
  cases.push_back({"mesh_impact", "100 samples", "", kind, sampled_impact_trial});
}

}  // namespace graze::bench
