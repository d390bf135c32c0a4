#include <tbb/task_arena.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>

#include "convex/cases.hpp"
#include "convex/graze_convex.hpp"
#include "distance/graze_meshes.hpp"
#include "distance/graze_paths.hpp"
#include "graze/collision.hpp"
#include "graze/quick_builds.hpp"
#include "graze/vector_limit.hpp"
#include "graze/version.hpp"
#include "harness/mesh_cases.hpp"
#include "motion/graze_motion.hpp"
#include "one_mesh/graze_one_mesh.hpp"
#include "scenes/graze_scenes.hpp"

// A checkout that serves as the baseline may have no robots.
#if __has_include("graze/robot_checker.hpp")
#include "robots/graze_robots.hpp"
#else
inline void add_robot_cases(std::vector<graze::bench::Case>& /*cases*/) {}
#endif

namespace graze::bench {
namespace {

Answer answer_of(bool meet) { return {meet ? 1.0 : 0.0}; }

Answer answer_of(const std::vector<TrianglePair>& pairs) {
  Answer answer;
  for (const TrianglePair pair : pairs) answer.add_pair(pair.a, pair.b);
  return answer;
}

struct GrazeLibrary {
  using Input = TriangleMesh;
  using Tree = Model;
  using Placement = Pose;

  static TriangleMesh input(const StoredMesh& stored) {
    TriangleMesh mesh{{}, stored.triangles};
    for (const auto& [x, y, z] : stored.vertices) mesh.vertices.emplace_back(x, y, z);
    return mesh;
  }

  static Pose placement(const StoredPose& pose) { return Pose(Eigen::Matrix4d(pose.data())); }

  static Model build(const TriangleMesh& mesh) { return Model(mesh); }

  Answer intersects(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b) const {
    return answer_of(graze::intersects(a, pose_a, b, pose_b));
  }

  Answer intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                const Pose& pose_b) const {
    return answer_of(graze::intersecting_triangles(a, pose_a, b, pose_b));
  }
};

template <class Results, class Operand>
using BatchQuery = Results (*)(Operand, BatchPoses, Operand, BatchPoses);

template <class Results, class Operand>
Trial batch_trial(const Workload& workload, BatchQuery<Results, Operand> query, int threads) {
  const auto pair = std::make_shared<const TreePair<GrazeLibrary>>(workload);
  const auto poses_a = placements<GrazeLibrary>(workload.poses_a);
  const auto poses_b = placements<GrazeLibrary>(workload.poses_b);
  const auto results = std::make_shared<Results>();
  const auto pass = [=, arena = std::make_shared<tbb::task_arena>(threads)] {
    arena->execute([&] { *results = query(pair->a, poses_a, pair->b, poses_b); });
  };
  const auto answers = [results] {
    std::vector<Answer> all;
    std::transform(results->cbegin(), results->cend(), std::back_inserter(all),
                   [](const auto& result) { return answer_of(result); });
    return all;
  };
  return {workload.poses_a.size(), pass, answers, {}, /*is_parallel=*/true};
}

template <class Results, class Operand>
void add_batch_cases(std::vector<Case>& cases, const char* measure,
                     BatchQuery<Results, Operand> query) {
  for (const int threads : {1, 2}) {
    cases.push_back({measure, threads == 1 ? "1 thread" : "2 threads", "", WorkloadKind::mesh_pair,
                     [=](const Workload& load) { return batch_trial(load, query, threads); }});
  }
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze;
  using namespace graze::bench;
  apply_vector_limit();
  std::vector<Case> cases;
  add_mesh_cases<GrazeLibrary>(cases, "Graze", "");
  add_one_mesh_cases<GrazeLibrary>(cases);
  add_batch_cases(cases, "batch_intersects", intersects_batch);
  add_batch_cases(cases, "batch_pairs", intersecting_triangles_batch);
  add_convex_cases<GrazeConvex>(cases, "Graze", "");
  add_graze_distance_cases(cases);
  add_path_cases(cases);
  add_quick_build_cases<GrazeLibrary>(cases);
  add_impact_cases(cases);
  add_graze_scene_cases(cases);
  add_robot_cases(cases);
  const std::string library =
      "Graze " + std::string(version()) + " (" + std::string(vector_target()) + ")";
  // Only the batches, in arenas of their own, get a second thread.
  return tbb::task_arena(1).execute([&] { return run_cases(argc, argv, library, cases); });
}
