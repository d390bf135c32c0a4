#include <gtest/gtest.h>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "support/hard_meshes.hpp"
#include "support/mesh_pairs.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

TEST(QuickBuild, GivesTheAnswersOfAFullOne) {
  for (const PosedMeshes& posed : posed_meshes(17, 50, 1.2)) {
    SCOPED_TRACE(posed.name);
    const Model a(posed.a), b(posed.b);
    const auto pairs = intersecting_triangles(a, posed.pose_a, b, posed.pose_b);
    const double gap = distance(a, posed.pose_a, b, posed.pose_b).distance;
    for (const BoxType type : {BoxType::obb, BoxType::aabb}) {
      const Model quick_a(posed.a, {.box_type = type, .quick_build = true});
      const Model quick_b(posed.b, {.quick_build = true});
      EXPECT_TRUE(intersecting_triangles(quick_a, posed.pose_a, quick_b, posed.pose_b) == pairs);
      EXPECT_NEAR(distance(quick_a, posed.pose_a, quick_b, posed.pose_b).distance, gap,
                  1e-9 * gap + 1e-14 * posed.pose_a.translation().norm());
    }
  }
}

/// The box tests of a hundred queries, which tell one tree from another.
std::uint64_t box_tests_on(const Model& model) {
  const Model ring(samples::torus(0.8, 0.2));
  Random random(3);
  QueryCounters counters;
  for (int i = 0; i < 100; ++i) distance(model, origin, ring, random.pose(1.5), counters);
  return counters.box_tests;
}

TEST(QuickBuild, GivesAFairTreeOnHardInput) {
  for (const TriangleMesh& mesh :
       {samples::knot(1, 400, 20), samples::gear(), fan_mesh(5000, {0, 0, 1}),
        with_huge_triangle(samples::sphere(1, 24), 1e3, -3),
        with_repeats(samples::sphere(1, 8), 5, 3000)}) {
    const Model quick(mesh, {.quick_build = true});
    EXPECT_LT(box_tests_on(quick), 3 * box_tests_on(Model(mesh))) << mesh.triangles.size();
    EXPECT_TRUE(quick.refitted(mesh.vertices).options().quick_build);
  }
}

TEST(QuickBuild, GivesTheSameTreeOnEveryVectorTarget) {
  const TriangleMesh mesh = samples::knot(1, 400, 20);
  const std::uint64_t expected = box_tests_on(Model(mesh, {.quick_build = true}));
  EXPECT_NE(expected, box_tests_on(Model(mesh)));
  std::vector<Model> models;
  on_each_vector_target([&] { models.emplace_back(mesh, ModelOptions{.quick_build = true}); });
  for (const Model& model : models) EXPECT_EQ(box_tests_on(model), expected);
}

}  // namespace
}  // namespace graze::test
