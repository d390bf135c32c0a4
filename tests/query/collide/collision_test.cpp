#include <algorithm>
#include <cmath>
#include <numeric>

#include "graze/io.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/mesh_pairs.hpp"
#include "support/paths.hpp"
#include "support/predicates.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

std::vector<TrianglePair> mirrored(std::vector<TrianglePair> pairs) {
  for (TrianglePair& pair : pairs) std::swap(pair.a, pair.b);
  std::ranges::sort(pairs);
  return pairs;
}

/// Checks every tree, order and vector target against all pairs, and returns how many meet.
std::size_t check_against_brute_force(const PosedMeshes& posed) {
  SCOPED_TRACE(posed.name);
  const Pose& pose_a = posed.pose_a;
  const Pose& pose_b = posed.pose_b;
  const auto expected = pairs_by_brute_force(world_triangles(posed.a, pose_a),
                                             world_triangles(posed.b, pose_b), triangles_meet);
  for (const BoxType type_a : {BoxType::obb, BoxType::aabb}) {
    QueryCounters counters;
    EXPECT_EQ(intersecting_triangles(BinaryModel(posed.a, type_a), pose_a,
                                     BinaryModel(posed.b, type_a), pose_b, counters),
              expected);
    const Model a(posed.a, with_boxes(type_a));
    for (const BoxType type_b : {BoxType::obb, BoxType::aabb}) {
      const Model b(posed.b, with_boxes(type_b));
      on_each_vector_target([&] {
        EXPECT_EQ(intersecting_triangles(a, pose_a, b, pose_b), expected);
        EXPECT_EQ(intersecting_triangles(b, pose_b, a, pose_a, counters), mirrored(expected));
        EXPECT_EQ(intersects(a, pose_a, b, pose_b), !expected.empty());
        EXPECT_EQ(intersects(b, pose_b, a, pose_a, counters), !expected.empty());
      });
    }
  }
  return expected.size();
}

TEST(Collision, MatchesBruteForceUnderGeneralPoses) {
  int meeting = 0;
  for (const PosedMeshes& posed : posed_meshes(1, 100, 1.1))
    meeting += check_against_brute_force(posed) > 0 ? 1 : 0;
  EXPECT_GT(meeting, 40);
  EXPECT_LT(meeting, 95);
}

// Halving ends at two neighbouring doubles, of which one meets and the other does not.
TEST(Collision, MatchesBruteForceAtFirstContact) {
  int contacts = 0;
  for (PosedMeshes posed : posed_meshes(2, 60, 0.5)) {
    const Model a(posed.a);
    const Model b(posed.b);
    if (!intersects(a, posed.pose_a, b, posed.pose_b)) continue;
    double& x = posed.pose_b.translation().x();
    double inside = x;
    double outside = x + 4 * (summarize(posed.a).max - summarize(posed.a).min).norm();
    for (x = std::midpoint(inside, outside); x != inside && x != outside;
         x = std::midpoint(inside, outside)) {
      (intersects(a, posed.pose_a, b, posed.pose_b) ? inside : outside) = x;
    }
    x = inside;
    EXPECT_GT(check_against_brute_force(posed), 0);
    EXPECT_EQ(distance(a, posed.pose_a, b, posed.pose_b).distance, 0);
    x = outside;
    EXPECT_EQ(check_against_brute_force(posed), 0);
    EXPECT_GT(distance(a, posed.pose_a, b, posed.pose_b).distance, 0);
    ++contacts;
  }
  EXPECT_GT(contacts, 30);
}

TEST(Collision, FlushFacesTouchUntilOneUlpApart) {
  const TriangleMesh cube = samples::box({1, 1, 1}, 4);
  EXPECT_GT(check_against_brute_force({"flush", cube, cube, origin, moved_to({1, 0.3, 0.25})}), 50);
  EXPECT_EQ(
      check_against_brute_force({"apart", cube, cube, origin, moved_to({1 + 0x1p-52, 0.3, 0})}), 0);
  Random random(3);
  for (int i = 0; i < 6; ++i) {
    const Pose turn = random.pose(i < 3 ? 1 : 1e6);
    EXPECT_GT(
        check_against_brute_force({"turned", cube, cube, turn, turn * moved_to({1, 0.3, 0.25})}),
        0);
    EXPECT_GT(check_against_brute_force({"the same", cube, cube, turn, turn}),
              cube.triangles.size());
  }
}

TEST(Collision, HoldsAtAnyRatioOfSizes) {
  Random random(4);
  const TriangleMesh large = samples::box({2, 2, 2}, 3);
  for (const double ratio : {1e-3, 1e-6, 1e-9, 1e-14, 1e-60, 0.0}) {
    Pose pose = random.pose(0.9);
    pose.translation().z() = 1;
    EXPECT_GT(check_against_brute_force(
                  {"on the face", large, transformed(samples::sphere(1, 3), ratio), origin, pose}),
              0);
  }
}

// The float filter's bound weighs the sizes of two leaves differently, so it is tried at each
// ratio.
TEST(Collision, HoldsWhereTrianglesOfAnyShapeGraze) {
  Random random(6);
  const auto around_origin = [&](bool on_an_edge) {
    const double size = std::exp2(random.uniform(-8, 0));
    const Vec3 along = size * random.direction();
    const Vec3 across = size * std::exp2(random.uniform(-8, 0)) * random.direction();
    const Vec3 start = -random.uniform(0, 1) * along - (on_an_edge ? 0 : 0.01) * across;
    return TriangleMesh{{start, start + along, start + 0.5 * along + across}, {{0, 1, 2}}};
  };
  int meeting = 0;
  constexpr int count = 4000;
  for (int i = 0; i < count; ++i) {
    const TriangleMesh a = around_origin(i % 2 == 0);
    TriangleMesh b = around_origin(true);
    if (i % 2 != 0) b.vertices[i % 3].setZero();
    const Pose pose_a = random.pose(0);
    Pose pose_b = random.pose(0);
    pose_b.translation() = std::exp2(random.uniform(-36, -20)) * random.direction();
    const auto expected = pairs_by_brute_force(world_triangles(a, pose_a),
                                               world_triangles(b, pose_b), triangles_meet);
    const Model model_a(a), model_b(b);
    on_each_vector_target([&] {
      EXPECT_EQ(intersecting_triangles(model_a, pose_a, model_b, pose_b), expected) << i;
    });
    meeting += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(meeting, count / 10);
  EXPECT_LT(meeting, count - count / 10);
}

// The aligned boxes of slanted sheets all overlap, so the walk's stack fills past its batches.
TEST(Collision, HoldsWhereEveryBoxOverlapsEveryOther) {
  constexpr std::uint32_t count = 8000;
  std::vector<Corners> sheets;
  std::vector<TrianglePair> expected;
  for (std::uint32_t i = 0; i < count; ++i) {
    const double z = 1e-4 * i;
    sheets.push_back({{{1, 0, z}, {0, 1, z}, {0, 0, z + 1}}});
    expected.push_back({i, count});
  }
  const Model a(soup_of(sheets), with_boxes(BoxType::aabb));
  sheets.push_back({{{0.3, 0.3, -1}, {0.3, 0.3, 3}, {0.4, 0.3, 1}}});
  const Model b(soup_of(sheets), with_boxes(BoxType::aabb));
  EXPECT_EQ(intersecting_triangles(a, origin, b, moved_to({0, 0, 0.5e-4})), expected);
}

TEST(Collision, OneHugeTriangleDoesNotBluntTheFilter) {
  const TriangleMesh knot = samples::knot();
  std::vector<Corners> triangles = world_triangles(knot, origin);
  triangles.push_back({{{-1e7, -1e7, -9}, {1e7, -1e7, -9}, {0, 1e7, -9}}});
  QueryCounters counters;
  const Pose pose = Random(5).pose(0.3);
  const auto pairs =
      intersecting_triangles(Model(soup_of(triangles)), origin, Model(knot), pose, counters);
  EXPECT_EQ(pairs, intersecting_triangles(Model(knot), origin, Model(knot), pose));
  EXPECT_GT(pairs.size(), 50);
  // Only the eight triangles of its own leaf lose their precision.
  EXPECT_LT(counters.exact_tests, 8 * knot.triangles.size() + pairs.size());
}

TEST(Collision, SharedMeshesMatchBruteForce) {
  const auto folder = shared_data_dir() / "meshes";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the shared meshes are absent";
  Random random(6);
  const TriangleMesh robot = transformed(load_mesh(folder / "fcl_rob.obj"), 0.05);
  const TriangleMesh base = load_mesh(folder / "so101_base.stl");
  const auto centred = [](const TriangleMesh& mesh) {
    return moved_to(-(summarize(mesh).min + summarize(mesh).max) / 2);
  };
  EXPECT_GT(check_against_brute_force(
                {"CAD", base, robot, centred(base), random.pose(20) * centred(robot)}),
            100);
}

TEST(Collision, NamesWhatIsWrongWithAPose) {
  const Model cube(samples::box({1, 1, 1}));
  const auto refuses = [&](int row, int column, double value, const std::string& cause) {
    Pose pose = moved_to({100, 0, 0});
    pose(row, column) = value;
    EXPECT_THAT([&] { intersects(cube, pose, cube, origin); },
                throws_error(ErrorCode::invalid_pose, "pose_a " + cause));
    EXPECT_THAT([&] { intersecting_triangles(cube, origin, cube, pose); },
                throws_error(ErrorCode::invalid_pose, "pose_b " + cause));
    const std::vector<Pose> poses{origin, origin, pose, pose};
    EXPECT_THAT([&] { intersects_batch(cube, origin, cube, poses); },
                throws_error(ErrorCode::invalid_pose, "poses_b[2] " + cause));
  };
  for (int i = 0; i < 9; ++i)
    refuses(i / 3, i % 3, std::nan(""), "has a rotation that is not finite");
  refuses(1, 3, HUGE_VAL, "has a translation that is not finite");
  refuses(1, 3, 1e70, "has a translation beyond");
  refuses(2, 2, -1, "is not a rotation: it mirrors");
  refuses(0, 1, 2e-5, "is not a rotation: an entry");
}

TEST(Collision, BatchesGiveTheSingleAnswersInOrder) {
  const Model knot(samples::knot());
  const Model link(samples::chain_link());
  Random random(7);
  std::vector<Pose> poses(300);
  for (Pose& pose : poses) pose = random.pose(1.5);
  const std::vector<Pose> others(poses.rbegin(), poses.rend());
  const auto answers = intersects_batch(knot, others, link, poses);
  const auto pairs = intersecting_triangles_batch(knot, origin, link, poses);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    EXPECT_EQ(answers.at(i), intersects(knot, others[i], link, poses[i]));
    EXPECT_EQ(pairs.at(i), intersecting_triangles(knot, origin, link, poses[i]));
  }
  EXPECT_TRUE(intersects_batch(knot, origin, link, std::vector<Pose>()).empty());
  EXPECT_THAT([&] { intersects_batch(knot, poses, link, std::span(poses).first(1)); },
              throws_error(ErrorCode::invalid_argument, "300 poses"));
}

TEST(Collision, IntersectsAllocatesNothingAndStopsEarly) {
  const Model knot(samples::knot());
  const Pose pose = Random(8).pose(0.2);
  QueryCounters first_hit;
  QueryCounters far_apart;
  const std::size_t before = allocation_count();
  const bool meets =
      intersects(knot, origin, knot, pose, first_hit) && intersects(knot, pose, knot, pose);
  const bool meets_far = intersects(knot, origin, knot, moved_to({9, 0, 0}), far_apart);
  EXPECT_EQ(allocation_count(), before);
  EXPECT_TRUE(meets && !meets_far);
  EXPECT_EQ(far_apart.box_tests, 0);

  QueryCounters all;
  intersecting_triangles(knot, origin, knot, pose, all);
  EXPECT_GT(first_hit.triangle_tests, 0);
  EXPECT_LT(5 * first_hit.box_tests, all.box_tests);
}

TEST(SelfIntersections, MatchBruteForce) {
  Random random(9);
  for (int round = 0; round < 12; ++round) {
    const std::vector<Corners> soup = degenerate_triangles(random, 60, 0.1, round % 2 * 1e6);
    auto expected = pairs_by_brute_force(soup, soup, triangles_meet_beyond_shared_corners);
    std::erase_if(expected, [](const TrianglePair& pair) { return pair.a >= pair.b; });
    const Model model(soup_of(soup));
    on_each_vector_target([&] { EXPECT_EQ(self_intersections(model), expected); });
    EXPECT_EQ(count_self_intersections(model, 100000), expected.size());
    EXPECT_EQ(count_self_intersections(model, 7), 7);
  }
}

TEST(SelfIntersections, LeaveOutNeighboursThatRepeatTheirVertices) {
  std::vector<Corners> triangles = world_triangles(samples::gear(), Random(10).pose(5));
  EXPECT_TRUE(self_intersections(Model(soup_of(triangles))).empty());
  const auto copy = static_cast<std::uint32_t>(triangles.size());
  triangles.push_back(triangles[5]);
  EXPECT_EQ(self_intersections(Model(soup_of(triangles))), (std::vector<TrianglePair>{{5, copy}}));
}

}  // namespace
}  // namespace graze::test
