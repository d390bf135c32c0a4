// Meshes with no inside: ground, tiles and rims.

#include <gtest/gtest.h>

#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

TEST(Contacts, TangledSurfacesGetTheSameBitsInEitherOrder) {
  const Model ring(samples::torus(0.5, 0.2, 16, 8)), bowl(samples::bowl(0.6, 0.05, 8));
  Random random(5);
  for (int i = 0; i < 12; ++i) {
    const Pose far(Eigen::Translation3d(1e6, -2e6, 3e5));
    const Pose first = far * random.pose(0.2), second = far * random.pose(0.2);
    const std::vector<Contact> one = contacts(ring, first, bowl, second, {0.01});
    const std::vector<Contact> other = contacts(bowl, second, ring, first, {0.01});
    ASSERT_EQ(one.size(), other.size());
    EXPECT_TRUE(one.empty() || deepest(one) == deepest(other));
  }
}

TEST(Contacts, FlatGroundHasNoInnerEdges) {
  TriangleMesh tiles = sheet({-3, -3, 0}, {3, 0, 0}, {0, 6, 0}, 7);
  append(tiles, sheet({0, -3, 0}, {3, 0, 0}, {0, 6, 0}, 12));
  TriangleMesh mended{{{-9, 0, 0}, {9, 0, 0}, {0, 9, 0}, {0, -9, 0}, {0.25, 0, 0}},
                      {{0, 1, 2}, {0, 4, 1}, {0, 3, 4}, {4, 3, 1}}};
  const std::vector<Named> grounds{
      {"fine", Model(ground(6, 90))},
      {"solid", solid(transformed(samples::box({6, 6, 1}, 40), 1, {0, 0, -0.5}))},
      {"tiles that meet at a T", Model(tiles)},
      {"a triangle with no area", Model(mended)}};
  auto bodies = cubes(1);
  bodies.pop_back();
  bodies.insert(bodies.end(), {{"ball", Sphere(0.5)},
                               {"capsule", Capsule(0.2, 1)},
                               {"cylinder", Cylinder(0.5, 0.5)},
                               {"ring", solid(samples::torus(0.5, 0.1))}});
  Random random(2);
  for (const auto& [ground_name, floor] : grounds) {
    for (const auto& [name, body] : bodies) {
      for (int i = 0; i < 25; ++i) {
        SCOPED_TRACE(testing::Message() << name << " on " << ground_name << " " << i);
        Pose pose =
            moved_to(random.point(0.6) + Vec3(0, 0, 3)) *
            turned(i % 5 == 0 ? 0 : std::pow(10, random.uniform(-5, 0)), random.direction());
        const double depth = random.uniform(-0.01, 0.01);
        pose.translation().z() -= distance(floor, origin, body, pose).distance + depth;
        const auto found = contacts(floor, origin, body, pose, {0.02});
        ASSERT_EQ(patch_count(found), 1);
        EXPECT_NEAR(deepest(found), depth, 2e-6);
        for (const Contact& contact : found)
          EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-4);
      }
    }
  }
}

TEST(Contacts, ManyOverlappingTilesAreOneFloor) {
  TriangleMesh tiles;
  for (int i = -12; i < 12; ++i) {
    for (int j = -12; j < 12; ++j)
      append(tiles, sheet({0.1 * i, 0.1 * j, 0}, {0.12, 0, 0}, {0, 0.12, 0}, 1));
  }
  const Model floor(tiles);
  Random random(12);
  for (const auto& [name, body] : cubes(1.4)) {
    for (int i = 0; i < 10; ++i) {
      SCOPED_TRACE(testing::Message() << name << " " << i);
      Pose pose = moved_to(random.point(0.1) + Vec3(0, 0, 3)) * turned(0.005, random.direction());
      pose.translation().z() -= distance(floor, origin, body, pose).distance + 0.004;
      const auto found = contacts(floor, origin, body, pose, {0.02});
      ASSERT_EQ(patch_count(found), 1);
      for (const Contact& contact : found) EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-4);
    }
  }
}

TEST(Contacts, SheetsPushFromEitherSide) {
  const std::vector<Named> sheets{{"open", Model(ground(6, 5))},
                                  {"thin", solid(samples::box({6, 6, 1e-4}))}};
  const std::vector<Named> bodies{{"box", Box(1, 1, 0.01)},
                                  {"mesh", solid(samples::box({1, 1, 0.01}))},
                                  {"surface", Model(samples::box({1, 1, 0.01}))},
                                  {"ball", Sphere(0.005)}};
  for (const auto& [sheet_name, thin] : sheets) {
    for (const auto& [name, body] : bodies) {
      for (const double height : {0.008, 0.002, -0.002, -0.008}) {
        SCOPED_TRACE(testing::Message() << name << " at " << height << " by " << sheet_name);
        const auto found = contacts(thin, origin, body, moved_to({0.1, 0.2, height}), {0.05});
        ASSERT_EQ(patch_count(found), 1);
        EXPECT_NEAR(found[0].normal.z(), height > 0 ? 1 : -1, 1e-12);
        EXPECT_NEAR(found[0].depth, 0.005 - std::abs(height), 6e-5);
      }
    }
  }
}

// The fin's tip stands so little above so wide a floor that it counts as lying on it.
TEST(Contacts, RimThatBarelyPiercesASheetIsStillTheNearestPoint) {
  const Vec3 tip(100, -200, 0.004);
  TriangleMesh mesh = ground(1000, 1);
  append(mesh, {{tip, tip + Vec3(0.2, 0.1, -1), tip + Vec3(-0.2, 0.1, -1)}, {{0, 1, 2}}});
  const Model finned(mesh);
  const Pose pose = moved_to(tip + 0.51 * Vec3(0.05, 0, 1).normalized());
  EXPECT_NEAR(deepest(contacts(finned, origin, Sphere(0.5), pose, {0.05})), -0.01, 1e-9);
}

}  // namespace
}  // namespace graze::test
