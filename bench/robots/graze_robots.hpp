#pragma once

// `RobotChecker`, beside the same work done by hand on two `Scene`s.

#include <vector>

#include "robots/kinematics.hpp"
#include "robots/rrt_connect.hpp"

namespace graze::bench {

inline constexpr double near_distance = 0.1;

/// Surfaces are quicker, and solids give the checker's answers. A body's id is its link, or follows
/// the links'.
template <bool is_solid>
class SceneCell {
 public:
  explicit SceneCell(const Workload& workload)
      : kinematics_(workload.robot), poses_(workload.robot.parts.size(), Pose::Identity()) {
    const StoredRobot& robot = workload.robot;
    for (const StoredPart& part : robot.parts) {
      const std::uint32_t group = robot.checks_base || part.link != 0 ? 1 : 2;
      handles_.push_back(links_.add(part_shape(workload, part, is_solid), Pose::Identity(),
                                    {.id = part.link, .group = group}));
    }
    for (std::size_t b = 0; b < handles_.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        if (!robot.is_pair(robot.parts[a].link, robot.parts[b].link))
          links_.ignore_pair(handles_[a], handles_[b]);
      }
    }
    for (const std::vector<StoredObstacle>& obstacles : robot.scenes) {
      Scene& scene = scenes_.emplace_back();
      for (const auto& [solid, pose] : obstacles) {
        scene.add(GrazeConvex::solid(solid), GrazeConvex::placement(pose),
                  {robot.joints.size() + 1 + scene.size(), true, robot.clearance, 1, 1});
      }
    }
  }

  bool is_free(std::size_t scene, Values values) {
    place(values);
    return (scenes_[scene].empty() || !links_.any_collision(scenes_[scene])) &&
           !links_.any_collision();
  }

  /// Over the pairs of links, and of a link and an obstacle, that are near.
  double sum_of_distances(std::size_t scene, Values values) {
    place(values);
    double sum = 0;
    for (const auto& pairs :
         {links_.pairs_within(near_distance), links_.pairs_within(scenes_[scene], near_distance)}) {
      // A link may have several bodies.
      for (const Scene::PairDistance& pair : pairs) {
        const bool is_least = std::ranges::none_of(pairs, [&](const Scene::PairDistance& other) {
          return other.a.id == pair.a.id && other.b.id == pair.b.id &&
                 std::pair(other.separation.distance, &other) <
                     std::pair(pair.separation.distance, &pair);
        });
        sum += is_least ? pair.separation.distance : 0;
      }
    }
    return sum;
  }

 private:
  void place(Values values) {
    kinematics_.place_parts(values, [&](std::size_t i, const Pose& pose) { poses_[i] = pose; });
    links_.move_all(handles_, poses_);
  }

  Kinematics kinematics_;
  Scene links_;
  std::vector<Scene> scenes_;
  std::vector<Scene::Handle> handles_;
  std::vector<Pose> poses_;
};

struct ProvedEdges : Checkers {
  using Checkers::Checkers;

  bool is_free(std::size_t scene, const RrtConnect::State& from,
               const RrtConnect::State& to) const {
    std::array<double, RrtConnect::dimension> start, end;
    std::copy_n(from.begin(), start.size(), start.begin());
    std::copy_n(to.begin(), end.size(), end.begin());
    return (*this)[scene].is_free(start, end);
  }
};

template <bool is_solid>
void add_by_hand_cases(std::vector<Case>& cases) {
  using Cell = SceneCell<is_solid>;
  const Setting setting = robot_setting<Cell>(is_solid ? "solids" : "surfaces");
  cases.push_back({"robot", "Scene", setting.name, WorkloadKind::robot, setting.prepare});
  cases.push_back({"robot_distances", "Scene", setting.name, WorkloadKind::robot_distances,
                   [](const Workload& workload) {
                     return cell_trial<Cell>(workload, std::mem_fn(&Cell::sum_of_distances));
                   }});
}

inline void add_robot_cases(std::vector<Case>& cases) {
  cases.push_back(robot_case("Graze", {robot_setting<Checkers>("")}));
  add_by_hand_cases<false>(cases);
  add_by_hand_cases<true>(cases);
  cases.push_back(plan_case<ProvedEdges>("Graze"));

  const auto add = [&](WorkloadKind kind, const char* contender,
                       double (*ask)(Checkers&, std::size_t, Values)) {
    cases.push_back({kind == WorkloadKind::robot_edges ? "robot_edges" : "robot_distances",
                     contender, "", kind, [ask](const Workload& workload) {
                       Trial trial = cell_trial<Checkers>(workload, ask);
                       trial.pass();  // Makes the hulls that distances build on first use.
                       return trial;
                     }});
  };
  add(WorkloadKind::robot_distances, "Graze", [](Checkers& all, std::size_t scene, Values values) {
    double sum = 0;
    for (const RobotDistance& pair : all[scene].distances(values, near_distance))
      sum += pair.separation.distance;
    return sum;
  });
  add(WorkloadKind::robot_edges, "Graze", [](Checkers& all, std::size_t scene, Values ends) {
    return all[scene].is_free(ends.first(ends.size() / 2), ends.last(ends.size() / 2)) ? 1.0 : 0.0;
  });
  add(WorkloadKind::robot_edges, "16 samples", [](Checkers& all, std::size_t scene, Values ends) {
    static std::vector<double> sample;
    sample.resize(ends.size() / 2);
    for (int step = 1; step <= 16; ++step) {
      for (std::size_t i = 0; i < sample.size(); ++i)
        sample[i] = ends[i] + step / 16.0 * (ends[sample.size() + i] - ends[i]);
      if (!all[scene].is_free(sample)) return 0.0;
    }
    return 1.0;
  });
}

}  // namespace graze::bench
