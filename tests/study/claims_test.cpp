// RAPID's claims, on smaller meshes than docs/obb-and-aabb.md uses.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "graze/obb.hpp"
#include "study/convergence.hpp"
#include "study/operation_count.hpp"
#include "support/random.hpp"

namespace graze::study {
namespace {

double gap_exponent(TreeKind kind) {
  std::vector<Sample> tests;
  for (const double gap : {0.16, 0.08, 0.04}) {
    tests.push_back({gap, mean_box_tests(nested_spheres(gap, 64, 2), kind)});
  }
  return exponent(tests);
}

TEST(Exponent, IsThatOfAPowerLaw) {
  EXPECT_NEAR(exponent({{1, 5}, {4, 40}, {100, 5000}}), 1.5, 1e-12);
}

TEST(Claims, ObbsCloseOnASurfaceQuadraticallyAndAabbsLinearly) {
  for (const CurvedSurface& surface : {curved_sphere(64), curved_torus(128)}) {
    for (const Layout layout : {Layout::binary, Layout::wide}) {
      EXPECT_NEAR(exponent(distance_by_size(surface, {layout, BoxType::obb})), 2, 0.2);
      EXPECT_NEAR(exponent(distance_by_size(surface, {layout, BoxType::aabb})), 1, 0.2);
    }
  }
}

TEST(Claims, ObbTestsGrowAsOneOverTheGap) {
  EXPECT_NEAR(gap_exponent({Layout::binary, BoxType::obb}), -1, 0.25);
}

TEST(Claims, AabbTestsGrowAsOneOverTheGapSquared) {
  EXPECT_NEAR(gap_exponent({Layout::binary, BoxType::aabb}), -2, 0.25);
}

TEST(Claims, ObbsSaveMoreOnAPistonThatIsTurnedFromTheAxes) {
  const auto saving = [](const MeshScene& scene) {
    return mean_box_tests(scene, {Layout::binary, BoxType::aabb}) /
           mean_box_tests(scene, {Layout::binary, BoxType::obb});
  };
  const MeshScene tight = piston_stroke(0.005, 96, 10);
  EXPECT_GT(saving(turned_from_axes(tight)), 2 * std::max(1.0, saving(tight)));
}

TEST(Claims, TheBoxTestTakesUnder200OperationsAndAbout100OnAverage) {
  const auto [apart, overlapping] = count_operations(nested_spheres(0.02, 24, 4));
  EXPECT_LT((apart + overlapping).most, 200U);
  EXPECT_LT(apart.mean(), overlapping.mean() / 2);
  EXPECT_NEAR((apart + overlapping).mean(), 100, 20);
}

TEST(Claims, TheBoxTestSkipsNoAxisThatPartsTheBoxes) {
  test::Random random(1);
  const auto draw_box = [&] {
    TreeBox box{};
    box.center = random.uniform(0, 1.5) * random.direction();
    box.axes = random.pose(0).linear();
    for (double& half : box.half_size) half = std::pow(random.uniform(0, 1.3), 3);
    return box;
  };
  const auto grown = [](const TreeBox& box, double margin) {
    return Obb3(box.center, 2 * box.half_size + Vec3::Constant(2 * margin), box.axes);
  };
  OperationCount all;
  for (int i = 0; i < 20'000; ++i) {
    const TreeBox a = draw_box(), b = draw_box();
    const auto [apart, overlapping] = count_operations(a, b, Pose::Identity());
    const double margin = apart.tests > 0 ? 0 : 1e-3;
    ASSERT_EQ(grown(a, margin).overlaps(grown(b, margin)), apart.tests == 0) << "pair " << i;
    all = all + apart + overlapping;
  }
  // 195 for the 15 axes, and 4 comparisons that spared none of them.
  EXPECT_EQ(all.most, 199U);
}

TEST(Claims, OperationsAreCountedOnAsManyPairsAsTheEngineTests) {
  const MeshScene scene = nested_spheres(0.02, 24, 4);
  const auto [apart, overlapping] = count_operations(scene);
  const double engine_tests = all_pairs_pass(scene, {Layout::binary, BoxType::obb})().box_tests;
  EXPECT_NEAR((apart + overlapping).tests / engine_tests, 1, 0.02);
}

}  // namespace
}  // namespace graze::study
