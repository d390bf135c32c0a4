#include <gtest/gtest.h>

#include "geometry/orientation.hpp"
#include "support/meshes.hpp"
#include "support/predicates.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

TEST(Orientation, MatchesCgalOverTheWholeRangeOfDoubles) {
  Random random(1);
  int zeros = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const int exponent = random.integer(-1074, 190);
    const int spread = trial % 2 == 0 ? 0 : random.integer(0, 300);
    std::array<Corner, 4> p;
    for (Corner& corner : p) {
      for (double& x : corner)
        x = std::ldexp(random.uniform(-8, 8), exponent - random.integer(0, spread));
    }
    // The fourth corner of a parallelogram is in the plane, but for rounding.
    for (int i = 0; i < 3 && trial % 3 != 0; ++i) p[3][i] = p[0][i] + p[1][i] - p[2][i];
    const int expected = oracle_orientation(p[0], p[1], p[2], p[3]);
    const int found = detail::orient3d(engine_point(p[0]), engine_point(p[1]), engine_point(p[2]),
                                       engine_point(p[3]));
    ASSERT_EQ(found, expected) << "trial " << trial;
    zeros += expected == 0 ? 1 : 0;
  }
  EXPECT_GT(zeros, 100);
}

// Each round is one soup of 16 triangles against another, so all 256 pairs go through the
// trees, the float filter and the exact test: 128,000 pairs in all.
TEST(DegenerateTriangles, MatchCgalOnEveryVectorTarget) {
  constexpr double scales[] = {1, 0.1, 1e-7, 1e7, 0x1p-20, 1e-200, 1e50};
  Random random(2);
  std::size_t meeting = 0;
  for (int round = 0; round < 500; ++round) {
    SCOPED_TRACE(round);
    const double shift = round % 5 == 0 ? 1e6 : 0;
    std::vector<Corners> soup = degenerate_triangles(random, 32, scales[round % 7], shift);
    // A model must not be tiny as a whole, so there each has one corner far from the rest.
    if (scales[round % 7] < min_size) soup[15][0][0] = soup[31][0][1] = 1e-50;
    const TriangleMesh mesh_a = soup_of({soup.begin(), soup.begin() + 16});
    const TriangleMesh mesh_b = soup_of({soup.begin() + 16, soup.end()});
    // One pose for both keeps the contacts, and leaves them to the rounding of world coordinates.
    Pose pose = round % 3 == 0 ? origin : random.pose(round % 4 == 0 ? 1e6 : scales[round % 7]);
    if (round % 6 == 1) pose = barely_a_rotation(pose, random);

    const std::vector<Corners> a = world_triangles(mesh_a, pose);
    const std::vector<Corners> b = world_triangles(mesh_b, pose);
    const std::vector<TrianglePair> expected = pairs_by_brute_force(a, b, oracle_triangles_meet);
    meeting += expected.size();
    ASSERT_EQ(pairs_by_brute_force(a, b, triangles_meet), expected);
    on_each_vector_target([&] {
      const Model model_a(mesh_a, with_boxes(round % 2 == 0 ? BoxType::obb : BoxType::aabb));
      const Model model_b(mesh_b, with_boxes(round % 4 < 2 ? BoxType::obb : BoxType::aabb));
      EXPECT_EQ(intersecting_triangles(model_a, pose, model_b, pose), expected);
      if (is_too_small(soup_of({soup[0]})) || is_too_small(soup_of({soup[31]}))) return;
      const Model first(soup_of({soup[0]}));
      const Model last(soup_of({soup[31]}));
      const bool meet = oracle_triangles_meet(a.front(), b.back());
      EXPECT_EQ(intersects(first, pose, last, pose), meet);
      EXPECT_EQ(distance(first, pose, last, pose).distance == 0, meet);
    });
  }
  EXPECT_GT(meeting, 20000);
  EXPECT_LT(meeting, 100000);
}

// Two triangles with a common corner meet elsewhere just if they still meet once that corner is
// cut off one of them. On a lattice, a cut of 2^-20 is smaller than any feature, and exact.
TEST(SharedCorner, MatchesCgalWithTheCornerCutOff) {
  Random random(3);
  int beyond = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    Corners a;
    Corners b;
    for (Corners* corners : {&a, &b}) {
      for (Corner& p : *corners)
        p = {1.0 * random.integer(-2, 2), 1.0 * random.integer(-2, 2),
             1.0 * random.integer(0, trial % 2)};
    }
    const Corner apex = a[0];
    b[trial % 3] = apex;
    const auto is_shared = [&](const Corner& p) {
      return p != apex && std::ranges::count(b, p) > 0;
    };
    if (is_shared(a[1]) || is_shared(a[2])) continue;

    const auto near_apex = [&](const Corner& p) {
      Corner cut;
      for (int i = 0; i < 3; ++i) cut[i] = apex[i] + 0x1p-20 * (p[i] - apex[i]);
      return cut;
    };
    bool expected = false;
    for (const Corner& p : {a[1], a[2]})
      expected |= p != apex && oracle_triangles_meet({near_apex(p), p, p}, b);
    if (!oracle_triangles_meet({a[1], a[2], a[2]}, {apex, apex, apex})) {
      expected |= oracle_triangles_meet({near_apex(a[1]), near_apex(a[2]), a[1]}, b);
    }
    ASSERT_EQ(triangles_meet_beyond_shared_corners(a, b), expected) << "trial " << trial;
    ASSERT_EQ(triangles_meet_beyond_shared_corners(b, a), expected) << "trial " << trial;
    beyond += expected ? 1 : 0;
  }
  EXPECT_GT(beyond, 500);
}

TEST(SharedCorner, IsAllThatAPointThereCanMeet) {
  const Corner p{1, 1, 0};
  const Corner q{2, 0, 0};
  EXPECT_FALSE(triangles_meet_beyond_shared_corners({p, p, p}, {p, p, p}));
  EXPECT_FALSE(triangles_meet_beyond_shared_corners({p, p, p}, {q, p, {0, 2, 0}}));
  EXPECT_TRUE(triangles_meet_beyond_shared_corners({p, p, p}, {q, q, {0, 2, 0}}));
}

TEST(SharedEdge, CountsOnlyWhereTrianglesLieOnEachOther) {
  const auto beyond = [](const Corner& a, const Corner& b) {
    const Corner p{0, 0, 0};
    const Corner q{2, 2, 0};
    return triangles_meet_beyond_shared_corners({p, q, a}, {b, q, p});
  };
  EXPECT_FALSE(beyond({0, 2, 0}, {2, 0, 0}));
  EXPECT_FALSE(beyond({0, 2, 0}, {0, 2, 1e-300}));
  EXPECT_TRUE(beyond({0, 2, 0}, {-1, 5, 0}));
  EXPECT_TRUE(beyond({0, 2, 0}, {0, 2, 0}));
  EXPECT_FALSE(beyond({0, 2, 0}, {3, 3, 0}));
  EXPECT_FALSE(beyond({1, 1, 0}, {3, 3, 0}));
  EXPECT_FALSE(beyond({-1, -1, 0}, {3, 3, 0}));
  EXPECT_TRUE(beyond({4, 4, 0}, {3, 3, 0}));
}

}  // namespace
}  // namespace graze::test
