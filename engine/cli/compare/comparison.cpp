#include "compare/comparison.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace graze::cli {
namespace {

/// Each time is the least of this many, since other programs can only ever add to it.
constexpr int timing_rounds = 3;
constexpr double shortest_timing_seconds = 1e-3;
constexpr double unmeasured = std::numeric_limits<double>::infinity();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The processor time of this thread, which stands still while other programs have its core.
double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The trees of both meshes, as a `Model` or a `BinaryModel`.
template <class Tree>
struct TreePair {
  Tree a, b;

  std::vector<TrianglePair> query(const Pose& pose_b, QueryCounters& counters) const {
    return intersecting_triangles(a, Pose::Identity(), b, pose_b, counters);
  }

  /// Without counters, where the layout allows it.
  void query(const Pose& pose_b) const {
    if constexpr (std::is_same_v<Tree, Model>) {
      intersecting_triangles(a, Pose::Identity(), b, pose_b);
    } else {
      QueryCounters ignored;
      query(pose_b, ignored);
    }
  }
};

template <class Tree>
TreePair<Tree> build_trees(TriangleMesh a, TriangleMesh b, BoxType box_type,
                           double& least_seconds) {
  const auto build = [box_type](TriangleMesh& mesh) {
    if constexpr (std::is_same_v<Tree, Model>) {
      return Model(std::move(mesh), {.box_type = box_type});
    } else {
      return BinaryModel(std::move(mesh), box_type);
    }
  };
  const Stopwatch stopwatch;
  TreePair<Tree> trees{build(a), build(b)};
  least_seconds = std::min(least_seconds, stopwatch.seconds());
  return trees;
}

template <class Tree>
TreePair<Tree> measure_build(const MeshFile& a, const MeshFile& b, BoxType box_type,
                             TreeCost& cost) {
  cost.build_seconds = unmeasured;
  for (int round = 1; round < timing_rounds; ++round) {
    build_trees<Tree>(a.mesh, b.mesh, box_type, cost.build_seconds);
  }
  TreePair<Tree> trees = build_trees<Tree>(a.mesh, b.mesh, box_type, cost.build_seconds);
  cost.bytes = trees.a.bytes() + trees.b.bytes();
  return trees;
}

template <class Tree>
std::vector<TrianglePair> count_query(const TreePair<Tree>& trees, const Pose& pose, Work& work) {
  QueryCounters counters;
  std::vector<TrianglePair> pairs = trees.query(pose, counters);
  ++work.poses;
  work.box_tests += counters.box_tests;
  work.triangle_tests += counters.triangle_tests;
  work.pair_count += pairs.size();
  return pairs;
}

/// The time of one pass over the poses, from enough passes to hide the clock's own cost.
template <class Tree>
double time_queries(const TreePair<Tree>& trees, const std::vector<Pose>& poses) {
  for (int passes = 1;; passes *= 2) {
    const double start = thread_seconds();
    for (int pass = 0; pass < passes; ++pass) {
      for (const Pose& pose : poses) trees.query(pose);
    }
    const double seconds = thread_seconds() - start;
    if (seconds >= shortest_timing_seconds) return seconds / passes;
  }
}

template <class Tree>
ComparisonRow measure_row(const std::array<TreePair<Tree>, 2>& trees, const SweepRow& row) {
  std::array<Work, 2> work{Work{.seconds = unmeasured}, Work{.seconds = unmeasured}};
  for (const Pose& pose : row.poses) {
    if (count_query(trees[0], pose, work[0]) != count_query(trees[1], pose, work[1])) {
      throw std::logic_error("the two kinds of tree found different pairs: a fault in Graze");
    }
  }
  // The two take turns, so that a busy moment does not fall on only one.
  for (int round = 0; round < timing_rounds; ++round) {
    for (std::size_t tree = 0; tree < 2; ++tree) {
      work[tree].seconds = std::min(work[tree].seconds, time_queries(trees[tree], row.poses));
    }
  }
  return {row.gap, work};
}

template <class Tree>
Comparison compare_as(const MeshFile& a, const MeshFile& b, const std::vector<SweepRow>& sweep,
                      Layout layout, bool with_boxes) {
  Comparison result{layout, {}, {}};
  const std::array trees{measure_build<Tree>(a, b, BoxType::obb, result.trees[0]),
                         measure_build<Tree>(a, b, BoxType::aabb, result.trees[1])};
  for (const SweepRow& row : sweep) result.rows.push_back(measure_row(trees, row));
  for (std::size_t tree = 0; with_boxes && tree < 2; ++tree) {
    result.trees[tree].boxes = {tree_boxes(trees[tree].a), tree_boxes(trees[tree].b)};
  }
  return result;
}

}  // namespace

Work Comparison::total(std::size_t tree) const {
  Work sum;
  for (const ComparisonRow& row : rows) {
    const Work& work = row.work[tree];
    sum.poses += work.poses;
    sum.box_tests += work.box_tests;
    sum.triangle_tests += work.triangle_tests;
    sum.pair_count += work.pair_count;
    sum.seconds += work.seconds;
  }
  return sum;
}

Comparison compare_trees(const MeshFile& a, const MeshFile& b, const std::vector<SweepRow>& sweep,
                         Layout layout, bool with_boxes) {
  return layout == Layout::wide ? compare_as<Model>(a, b, sweep, layout, with_boxes)
                                : compare_as<BinaryModel>(a, b, sweep, layout, with_boxes);
}

}  // namespace graze::cli
