// Meshes and hulls whose vertices were rounded to floats.

#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

TEST(Contacts, CubeRestsOnItsCornersWhenMeshesAreRoundedToFloats) {
  Random random(5);
  for (const double offset : {0.0, 1.0, 40.0}) {
    const auto [rough_ground, ground_pose] = stored_in_floats(ground(4, 40), offset, random);
    const auto [rough_cube, back] = stored_in_floats(samples::box({1, 1, 1}, 8), offset, random);
    const Model floor(rough_ground);
    const std::vector<std::tuple<std::string, Shape, Pose>> bodies{
        {"box", Box(1, 1, 1), origin},
        {"surface", Model(samples::box({1, 1, 1})), origin},
        {"rough solid", solid(rough_cube), back},
        {"rough surface", Model(rough_cube), back}};
    for (const auto& [name, body, own] : bodies) {
      std::set<std::set<std::uint64_t>> ids;
      for (const double depth : {-0.002, 0.0, 1e-5, 0.002}) {
        for (const double slide : {0.0, 0.137}) {
          SCOPED_TRACE(testing::Message() << name << " " << offset << " " << depth << " " << slide);
          const Pose pose = moved_to({slide, 0, 0.5 - depth}) * turned(slide, Vec3::UnitZ());
          const auto found = contacts(floor, ground_pose, body, pose * own, {0.005});
          ASSERT_EQ(found.size(), 4);
          expect_corners(found, pose, depth);
          if (slide > 0) ids.insert(ids_of(found));
        }
      }
      EXPECT_EQ(ids.size(), 1) << name << " " << offset;
    }
  }
}

TEST(Contacts, FacesOfFarFloatsTouchAtFourPoints) {
  Random random(15);
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    const double offset = i % 2 == 0 ? 100 : 800;
    Random again = random;
    const TriangleMesh cube = samples::box({1, 1, 1}, 1 + i % 3);
    const auto [lower, back] = stored_in_floats(cube, offset, random);
    const TriangleMesh upper =
        stored_in_floats(transformed(cube, 1, {0, 0, 1}), offset, again).first;
    const auto found = i % 4 < 2 ? contacts(solid(lower), back, solid(upper), back, {0.005})
                                 : contacts(Box(1, 1, 1), origin, solid(upper), back, {0.005});
    EXPECT_EQ(found.size(), 4);
    for (const Contact& contact : found) {
      EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-3);
      EXPECT_LT((contact.point.cwiseAbs() - Vec3::Constant(0.5)).norm(), 1e-3);
    }
  }
}

TEST(Contacts, HullOfRoundedPointsHasWholeFaces) {
  Random random(6);
  for (int i = 0; i < 20; ++i) {
    const auto [rough, back] = stored_in_floats(samples::box({1, 1, 1}, 8), 1, random);
    const Pose pose = moved_to({0, 0, 1.001});
    const auto found =
        contacts(Box(1, 1, 1), origin, ConvexHull(rough.vertices), pose * back, {0.002});
    ASSERT_EQ(found.size(), 4);
    expect_corners(found, pose, -0.001);
  }
}

TEST(Contacts, RoundingGivesNoInnerEdges) {
  Random random(7);
  const auto [rough, back] = stored_in_floats(ground(4, 40), 40, random);
  const Model floor(rough);
  for (int i = 0; i < 20; ++i) {
    const Pose pose = moved_to({random.uniform(-1, 1), random.uniform(-1, 1), 0.402}) *
                      turned(random.uniform(0, 3), Vec3::UnitZ()) *
                      turned(std::numbers::pi / 2, Vec3::UnitY());
    const auto found = contacts(floor, back, Cylinder(0.4, 1), pose, {0.005});
    ASSERT_GE(found.size(), 2);
    for (const Contact& contact : found) EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 2e-3);
  }
}

TEST(Contacts, CubeInARoomKeepsItsCornersOnEachWall) {
  const TriangleMesh room = transformed(samples::box({4, 4, 4}, 5), 1, {2, 2, 2});
  TriangleMesh walls = inside_out(room);
  append(walls, transformed(samples::box({6, 6, 6}), 1, {2, 2, 2}));
  const TriangleMesh cube = samples::box({1, 1, 1}, 3);
  Random random(8);
  for (const bool is_solid : {false, true}) {
    for (const double depth : {0.0, 1e-5, 0.002, 0.003, 0.01}) {
      SCOPED_TRACE(testing::Message() << "solid " << is_solid << ", depth " << depth);
      const auto [rough, back] = stored_in_floats(is_solid ? walls : room, 1, random);
      const Pose pose = moved_to(Vec3::Constant(0.5 - depth));
      const auto found = contacts(Model(rough, {.solid = is_solid}), back,
                                  Model(cube, {.solid = is_solid}), pose, {1e-4});
      ASSERT_EQ(found.size(), 12);
      expect_corners(found, pose, depth);
    }
  }
}

}  // namespace
}  // namespace graze::test
