#include <algorithm>
#include <numbers>

#include "harness/markdown.hpp"
#include "harness/suite.hpp"
#include "samples.hpp"
#include "study/experiments.hpp"
#include "support/random.hpp"
#include "workloads/poses.hpp"

namespace graze::study {
namespace {

constexpr int pose_count = 300;
constexpr int slow_pose_count = 40;  // Where a query takes milliseconds.

using Measurement = std::function<double()>;

Measurement timing(double units_a_second, std::size_t items, std::function<void()> pass) {
  return [units_a_second, trial = bench::Trial{items, std::move(pass), {}, {}}] {
    return units_a_second * bench::figure_of(trial);
  };
}

Measurement all_pairs_time(const MeshScene& scene, TreeKind kind) {
  return timing(1e6, scene.poses.size(), all_pairs_pass(scene, kind));
}

Measurement first_hit_time(const MeshScene& scene, TreeKind kind) {
  if (kind.layout == Layout::binary) return {};
  const Model a(scene.a, {.box_type = kind.box_type}), b(scene.b, {.box_type = kind.box_type});
  return timing(1e6, scene.poses.size(), [a, b, poses = scene.poses] {
    for (const Pose& pose : poses) intersects(a, Pose::Identity(), b, pose);
  });
}

// Rows of one figure for each kind of tree. Each layout's winner is in bold, if it leads by 5%.
class Contest {
 public:
  explicit Contest(const std::string& heading) : rows_{{heading}} {
    for (const Layout layout : layouts) {
      for (const BoxType type : box_types)
        rows_[0].push_back(name_of(type) + ", " + name_of(layout));
    }
  }

  // `prepare` gives an empty function for a layout that lacks the query.
  void add(const std::string& name, const std::function<Measurement(TreeKind)>& prepare) {
    bench::Cells& row = rows_.emplace_back(1, name);
    for (const Layout layout : layouts) {
      const bench::Cells cells =
          duel(prepare({layout, BoxType::obb}), prepare({layout, BoxType::aabb}));
      row.insert(row.end(), cells.begin(), cells.end());
    }
  }

  Figures figures() const { return {bench::markdown_table(rows_), ""}; }

 private:
  // The two take turns, so that a slow spell of the machine decides nothing.
  static bench::Cells duel(const Measurement& measure_obb, const Measurement& measure_aabb) {
    if (!measure_obb) return {"-", "-"};
    double obb = measure_obb(), aabb = measure_aabb();
    for (int round = 1; round < 3; ++round) {
      obb = std::min(obb, measure_obb());
      aabb = std::min(aabb, measure_aabb());
    }
    return {cell(obb, aabb), cell(aabb, obb)};
  }

  static std::string cell(double figure, double rival) {
    return rival > 1.05 * figure ? "**" + bench::rounded(figure) + "**" : bench::rounded(figure);
  }

  std::vector<bench::Cells> rows_;
};

MeshScene at_distance(const TriangleMesh& mesh, double distance, int count) {
  MeshScene scene{mesh, mesh, {}};
  test::Random random(1);
  for (int i = 0; i < count; ++i) {
    scene.poses.push_back(random.pose(0));
    scene.poses.back().translation() = distance * random.direction();
  }
  return scene;
}

// A unit block that slides along x, `drop` below the middle of a channel with a gap of 0.001.
MeshScene block_in_channel(double drop) {
  MeshScene scene{samples::box({3, 1.002, 1.002}, 30), samples::box({1, 1, 1}, 20), {}};
  test::Random random(1);
  for (int i = 0; i < slow_pose_count; ++i) {
    scene.poses.emplace_back(Eigen::Translation3d(random.uniform(-0.9, 0.9), 0, -drop));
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
  return all_pairs_time(scene, kind)();
}

Figures tree_costs() {
  const TriangleMesh knot = fine_knot();
  const std::size_t triangles = knot.triangles.size();
  const auto bytes = [&](TreeKind kind) {
    return with_tree(knot, kind, [](const auto& tree) { return tree.bytes(); });
  };
  Contest contest("for one triangle");
  contest.add("memory, bytes", [&](TreeKind kind) {
    return [figure = static_cast<double>(bytes(kind)) / triangles] { return figure; };
  });
  contest.add("building, ns", [&](TreeKind kind) {
    return timing(1e9, triangles, [&bytes, kind] { bytes(kind); });
  });
  return contest.figures();
}

Figures query_costs() {
  const TriangleMesh knot = fine_knot();
  Contest contest("µs a query");
  const auto add = [&](const char* name, const MeshScene& scene, decltype(all_pairs_time)* time) {
    contest.add(name, [&](TreeKind kind) { return time(scene, kind); });
  };
  add("knots 10 radii apart", at_distance(knot, 10, pose_count), all_pairs_time);
  add("knots 2.3 radii apart", at_distance(knot, 2.3, pose_count), all_pairs_time);
  add("knots near contact", near_contact(knot, knot), all_pairs_time);
  add("knots crossing deeply", at_distance(knot, 0.3, slow_pose_count), all_pairs_time);
  add("the same, `intersects`", at_distance(knot, 0.3, pose_count), first_hit_time);
  add("block in a channel, along the axes", block_in_channel(0), all_pairs_time);
  add("the same, sunk into its floor", block_in_channel(0.01), all_pairs_time);
  add("block in a channel, turned", turned_from_axes(block_in_channel(0)), all_pairs_time);
  add("gears turning about z", turning_gears(), all_pairs_time);
  return contest.figures();
}

}  // namespace graze::study
