// A tree that has become worse still gives right answers, so only its counters show it.

#include <gtest/gtest.h>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "support/mesh_pairs.hpp"

namespace graze::test {
namespace {

/// Tests a query, on average.
struct UsualWork {
  double boxes, triangles;
};

struct WorkScene {
  const char* name;
  TriangleMesh a, b;
  double spread;  // Of the poses' translations.
  UsualWork yes_or_no, all_pairs, nearest;
};

template <class Query>
void expect_usual_work(const char* name, const UsualWork& usual, double spread,
                       const Query& query) {
  // Well above the difference between instruction sets. When a change lowers a count, lower it
  // here.
  constexpr double allowed = 1.08;
  constexpr int pose_count = 100;
  Random random(31);
  QueryCounters counters;
  for (int i = 0; i < pose_count; ++i) query(random.pose(spread), counters);
  EXPECT_GT(counters.box_tests, 0) << name;
  EXPECT_LE(static_cast<double>(counters.box_tests) / pose_count, allowed * usual.boxes) << name;
  EXPECT_LE(static_cast<double>(counters.triangle_tests) / pose_count, allowed * usual.triangles)
      << name;
}

TEST(Work, StaysWithinItsUsualCounts) {
  const WorkScene scenes[] = {
      {"smooth", samples::knot(), samples::torus(0.8, 0.2), 1, {115, 40}, {2129, 1698}, {302, 134}},
      {"slivers", samples::gear(), samples::bolt(), 1, {94, 52}, {6074, 9362}, {208, 104}},
      {"large and small triangles",
       samples::box({2, 1, 1}),
       samples::knot(0.5),
       1,
       {63, 15},
       {282, 336},
       {139, 56}},
      {"nested",
       samples::sphere(1.05, 12),
       samples::sphere(1, 12),
       0,
       {8615, 3373},
       {8615, 3373},
       {23294, 31453}}};
  const Pose at_rest = Pose::Identity();
  for (const WorkScene& scene : scenes) {
    SCOPED_TRACE(scene.name);
    const Model a(scene.a);
    const Model b(scene.b);
    expect_usual_work("intersects", scene.yes_or_no, scene.spread,
                      [&](const Pose& pose, QueryCounters& counters) {
                        intersects(a, at_rest, b, pose, counters);
                      });
    expect_usual_work("intersecting_triangles", scene.all_pairs, scene.spread,
                      [&](const Pose& pose, QueryCounters& counters) {
                        intersecting_triangles(a, at_rest, b, pose, counters);
                      });
    expect_usual_work("distance", scene.nearest, scene.spread,
                      [&](const Pose& pose, QueryCounters& counters) {
                        distance(a, at_rest, b, pose, counters);
                      });
  }
}

TEST(Work, CountsEveryExactTest) {
  // Floats cannot decide faces that only touch.
  const Model cube(samples::box({1, 1, 1}));
  QueryCounters counters;
  const auto pairs = intersecting_triangles(cube, Pose::Identity(), cube,
                                            Pose(Eigen::Translation3d(1, 0, 0)), counters);
  EXPECT_FALSE(pairs.empty());
  EXPECT_GE(counters.exact_tests, pairs.size());
}

}  // namespace
}  // namespace graze::test
