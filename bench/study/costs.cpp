#include <benchmark/benchmark.h>

#include <numbers>

#include "harness/markdown.hpp"
#include "harness/suite.hpp"
#include "samples.hpp"
#include "study/experiments.hpp"
#include "support/random.hpp"
#include "workloads/poses.hpp"

namespace graze::study {
namespace {

constexpr int pose_count = 500;

// Rows of one figure for each kind of tree, and each layout's winner.
class Contest {
 public:
  explicit Contest(const std::string& heading) : rows_{{heading}} {
    for (const Layout layout : layouts) {
      for (const BoxType type : box_types)
        rows_[0].push_back(name_of(type) + ", " + name_of(layout));
      rows_[0].emplace_back("winner");
    }
  }

  void add(const std::string& name, const std::function<double(TreeKind)>& figure) {
    bench::Cells& row = rows_.emplace_back(1, name);
    for (const Layout layout : layouts) {
      const double obb = figure({layout, BoxType::obb}), aabb = figure({layout, BoxType::aabb});
      row.insert(row.end(), {bench::rounded(obb), bench::rounded(aabb), winner(obb, aabb)});
    }
  }

  Figures figures() const { return {bench::markdown_table(rows_), ""}; }

 private:
  static std::string winner(double obb, double aabb) {
    if (obb > 1.05 * aabb) return "**AABB** " + bench::rounded(obb / aabb) + "x";
    if (aabb > 1.05 * obb) return "OBB " + bench::rounded(aabb / obb) + "x";
    return "even";
  }

  std::vector<bench::Cells> rows_;
};

MeshScene at_distance(const TriangleMesh& mesh, double distance) {
  MeshScene scene{mesh, mesh, {}};
  test::Random random(1);
  for (int i = 0; i < pose_count; ++i) {
    scene.poses.push_back(random.pose(0));
    scene.poses.back().translation() = distance * random.direction();
  }
  return scene;
}

MeshScene sliding_block(double gap) {
  MeshScene scene{samples::box({2, 2, 1}, 40), samples::box({1, 1, 1}, 20), {}};
  test::Random random(1);
  for (int i = 0; i < pose_count; ++i) {
    const Vec3 place = random.point(1);
    scene.poses.emplace_back(Eigen::Translation3d(place.x(), place.y(), 1 + gap));
  }
  return scene;
}

MeshScene turning_gears() {
  using samples::large_gear, samples::small_gear;
  MeshScene scene{samples::gear(small_gear), samples::gear(large_gear), {}};
  for (int i = 0; i < pose_count; ++i) {
    const double angle = 2 * std::numbers::pi * i / pose_count;
    scene.poses.push_back(Eigen::AngleAxisd(-angle, Vec3::UnitZ()) *
                          samples::driven_gear_pose(small_gear, large_gear, angle));
  }
  return scene;
}

TriangleMesh fine_knot() { return samples::knot(1, 800, 32); }

}  // namespace

MeshScene near_contact(const TriangleMesh& a, const TriangleMesh& b) {
  return {a, b, bench::poses_near_contact(a, b, pose_count, 1)};
}

double microseconds_a_query(const MeshScene& scene, TreeKind kind) {
  return 1e6 * bench::figure_of({scene.poses.size(), all_pairs_pass(scene, kind), {}, {}});
}

Figures tree_costs() {
  const TriangleMesh knot = fine_knot();
  const std::size_t triangles = knot.triangles.size();
  const auto bytes = [&](TreeKind kind) {
    return with_tree(knot, kind, [](const auto& tree) { return tree.bytes(); });
  };
  Contest contest("for one triangle");
  contest.add("memory, bytes",
              [&](TreeKind kind) { return static_cast<double>(bytes(kind)) / triangles; });
  contest.add("building, ns", [&](TreeKind kind) {
    const auto build = [&] { benchmark::DoNotOptimize(bytes(kind)); };
    return 1e9 * bench::figure_of({triangles, build, {}, {}});
  });
  return contest.figures();
}

Figures query_costs() {
  const TriangleMesh knot = fine_knot();
  Contest contest("µs a query");
  for (const auto& entry : std::vector<std::pair<std::string, MeshScene>>{
           {"knots far apart, at 10 radii", at_distance(knot, 10)},
           {"knots just apart, at 2.3 radii", at_distance(knot, 2.3)},
           {"knots near contact", near_contact(knot, knot)},
           {"knots crossing deeply, at 0.3 radii", at_distance(knot, 0.3)},
           {"block over a table, along the axes", sliding_block(0.001)},
           {"block sunk in a table, along the axes", sliding_block(-0.01)},
           {"block over a table, turned", turned_from_axes(sliding_block(0.001))},
           {"gears turning about z", turning_gears()}}) {
    contest.add(entry.first,
                [&](TreeKind kind) { return microseconds_a_query(entry.second, kind); });
  }
  return contest.figures();
}

}  // namespace graze::study
