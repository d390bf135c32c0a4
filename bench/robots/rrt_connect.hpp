#pragma once

// One planner for every library, so that only the check of an edge differs: RRT-Connect with
// balanced trees and dynamic domains, and the numbers that VAMP uses for the Panda.

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <random>
#include <vector>

#include "robots/checkers.hpp"

namespace graze::bench {

class RrtConnect {
 public:
  static constexpr std::size_t dimension = 7;
  using State = std::array<float, 8>;

  explicit RrtConnect(const StoredRobot& robot) : lower_(robot.lower), upper_(robot.upper) {}

  /// The path, or nothing. `is_free(from, to)` checks an edge.
  template <class IsFree>
  std::vector<State> solve(const State& start, const State& goal, const IsFree& is_free) {
    if (is_free(start, goal)) return {start, goal};
    trees_[0].assign(1, {start});
    trees_[1].assign(1, {goal});
    std::minstd_rand engine;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const std::size_t side = trees_[0].size() <= trees_[1].size() ? 0 : 1;
      Tree &grown = trees_[side], &other = trees_[1 - side];
      const State target = draw(engine);
      const auto [near, distance] = nearest(grown, target);
      if (distance > grown[near].domain) continue;
      const State next = towards(grown[near].state, target, std::min(range / distance, 1.0F));
      if (!is_free(grown[near].state, next)) {
        grown[near].domain = std::min(grown[near].domain, blocked_domain);
        continue;
      }
      grown.push_back({next, near});

      const auto [meeting, gap] = nearest(other, next);
      int steps = static_cast<int>(std::ceil(gap / range));
      for (; steps > 0; --steps) {
        const State from = grown.back().state;
        const State to =
            steps == 1 ? other[meeting].state
                       : towards(from, other[meeting].state, 1.0F / static_cast<float>(steps));
        if (!is_free(from, to)) break;
        grown.push_back({to, grown.size() - 1});
      }
      if (steps == 0) return joined(grown, other, meeting);
    }
    return {};
  }

 private:
  static constexpr int most_iterations = 20'000;
  static constexpr float range = 1, blocked_domain = 4;

  struct Node {
    State state;
    std::size_t parent = 0;
    float domain = std::numeric_limits<float>::max();
  };
  using Tree = std::vector<Node>;

  State draw(std::minstd_rand& engine) const {
    State state{};
    for (std::size_t i = 0; i < dimension; ++i) {
      const double share = 0x1p-31 * static_cast<double>(engine());
      state[i] = static_cast<float>(lower_[i] + share * (upper_[i] - lower_[i]));
    }
    return state;
  }

  static State towards(State from, const State& to, float share) {
    for (std::size_t i = 0; i < from.size(); ++i) from[i] += share * (to[i] - from[i]);
    return from;
  }

  static std::pair<std::size_t, float> nearest(const Tree& tree, const State& target) {
    using Vector = Eigen::Map<const Eigen::Matrix<float, 8, 1>>;
    std::pair<std::size_t, float> best{0, std::numeric_limits<float>::max()};
    for (std::size_t i = 0; i < tree.size(); ++i) {
      const float square = (Vector(tree[i].state.data()) - Vector(target.data())).squaredNorm();
      if (square < best.second) best = {i, square};
    }
    return {best.first, std::sqrt(best.second)};
  }

  /// From one root to the other. The last node of `grown` is where `meeting` is.
  static std::vector<State> joined(const Tree& grown, const Tree& other, std::size_t meeting) {
    std::vector<State> path;
    const auto add_up_from = [&](const Tree& tree, std::size_t node) {
      for (; node != 0; node = tree[node].parent) path.push_back(tree[node].state);
      path.push_back(tree[0].state);
    };
    add_up_from(grown, grown.size() - 1);
    std::ranges::reverse(path);
    path.pop_back();
    add_up_from(other, meeting);
    return path;
  }

  std::vector<double> lower_, upper_;
  std::array<Tree, 2> trees_;
};

/// Whether 1,000 configurations to the radian are all free, on the true meshes.
inline bool samples_are_free(const RobotChecker& checker, std::span<const RrtConnect::State> path) {
  using Vector = Eigen::Matrix<float, RrtConnect::dimension, 1>;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const auto from = Vector(path[i - 1].data()).cast<double>().eval();
    const auto way = (Vector(path[i].data()).cast<double>() - from).eval();
    const double steps = std::ceil(1000 * way.norm()) + 1;
    for (double step = 0; step <= steps; ++step) {
      if (!checker.is_free((from + step / steps * way).eval())) return false;
    }
  }
  return true;
}

/// `Edges` is built from a workload, and has `is_free(scene, from, to)`. The figure is the median
/// of the problems that are solved. An answer is 1 for a free path, 0 for one that collides, and 2
/// if none was found.
template <class Edges>
Case plan_case(const std::string& contender) {
  struct Run {
    std::vector<std::vector<RrtConnect::State>> paths;
    std::vector<double> seconds;
  };
  const auto prepare = [](const Workload& workload) {
    const auto run = std::make_shared<Run>();
    const auto pass = [run, &workload, edges = std::make_shared<const Edges>(workload)] {
      using Clock = std::chrono::steady_clock;
      RrtConnect planner(workload.robot);
      for (std::size_t i = 0; i < workload.query_count; ++i) {
        std::array<RrtConnect::State, 2> ends{};
        for (std::size_t k = 0; k < 2 * RrtConnect::dimension; ++k) {
          ends[k / RrtConnect::dimension][k % RrtConnect::dimension] =
              static_cast<float>(workload.robot.queries[i * 2 * RrtConnect::dimension + k]);
        }
        const auto is_free = [&](const auto& from, const auto& to) {
          return edges->is_free(i, from, to);
        };
        run->paths.emplace_back();
        if (!is_free(ends[0], ends[0]) || !is_free(ends[1], ends[1])) continue;
        const Clock::time_point start = Clock::now();
        run->paths.back() = planner.solve(ends[0], ends[1], is_free);
        const std::chrono::duration<double> taken = Clock::now() - start;
        if (!run->paths.back().empty()) run->seconds.push_back(taken.count());
      }
    };
    const auto answers = [run, &workload] {
      const Checkers exact(workload);
      std::vector<Answer> all;
      for (const auto& path : run->paths)
        all.push_back({path.empty() ? 2.0 : samples_are_free(exact[all.size()], path) ? 1.0 : 0.0});
      return all;
    };
    Trial trial{workload.query_count, pass, answers, {}};
    trial.median_seconds = [run] {
      std::ranges::sort(run->seconds);
      return run->seconds.at(run->seconds.size() / 2);
    };
    return trial;
  };
  return {"robot_plans", contender, "", WorkloadKind::robot_plans, prepare};
}

}  // namespace graze::bench
