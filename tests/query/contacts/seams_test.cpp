// Shapes that are made of pieces must have the contacts of their union.

#include <gtest/gtest.h>

#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

/// The union of boxes, in each form that keeps them as pieces.
std::vector<Named> built_of(const std::vector<Eigen::AlignedBox3d>& blocks) {
  TriangleMesh shells;
  std::vector<Compound::Part> boxes;
  std::vector<Compound::Part> meshes;
  for (const Eigen::AlignedBox3d& block : blocks) {
    append(shells, transformed(samples::box(block.sizes()), 1, block.center()));
    boxes.push_back({Box(block.sizes()), moved_to(block.center())});
    meshes.push_back({solid(samples::box(block.sizes())), moved_to(block.center())});
  }
  return {{"solid shells", solid(shells)},
          {"hollow shells", Model(shells)},
          {"boxes", Compound(boxes)},
          {"meshes", Compound(meshes)}};
}

std::vector<Named> sliding_bodies() {
  return {{"box", Box(1, 1, 1)},
          {"mesh", solid(samples::box({1, 1, 1}))},
          {"compound", Compound({{Box(1, 1, 1), origin}})},
          {"ball", Sphere(0.5)},
          {"capsule", Capsule(0.3, 0.4)}};
}

TEST(Seams, FlushTilesAreOneFloor) {
  const HalfSpace plane(Vec3::UnitZ(), 0);
  Random random(21);
  // The second tile shares its corners with the first, meets it at a T, or overlaps it.
  for (const Vec3& corner : {Vec3(0, -2, -1), Vec3(0, -3, -0.5), Vec3(-0.3, -3, -2)}) {
    for (const auto& [floor_name, floor] :
         built_of({{Vec3(-4, -2, -1), Vec3(0, 2, 0)}, {corner, Vec3(4, -corner.y(), 0)}})) {
      for (const auto& [name, body] : sliding_bodies()) {
        for (int i = 0; i < 36; ++i) {
          SCOPED_TRACE(testing::Message()
                       << name << " on " << floor_name << " " << corner.z() << " " << i);
          const double depth = std::array{-0.002, 0.0, 0.001}[i % 3];
          const double x = std::array{-0.505, -0.5, -0.4995, -0.02, 0.2, 0.503}[i / 3 % 6];
          Pose pose = moved_to({x, 0.1, 2}) * turned(i < 18 ? 0 : 0.002, random.direction());
          pose.translation().z() -= distance(plane, origin, body, pose).distance + depth;
          const Pose world = i % 2 == 0 ? origin : random.pose(3);
          const auto found = contacts(floor, world, body, world * pose, {0.01});
          ASSERT_EQ(found.size(), contacts(plane, origin, body, pose, {0.01}).size());
          EXPECT_NEAR(deepest(found), depth, 1e-6);
          for (const Contact& contact : found)
            EXPECT_LT((contact.normal - world.linear().col(2)).norm(), 2e-4);
        }
      }
    }
  }
}

TEST(Seams, WallsThatStandOnAFloorStillHold) {
  const auto rooms = built_of({{Vec3(-1, -1, -1), Vec3(3, 3, 0)},
                               {Vec3(-1, -1, 0), Vec3(0, 3, 2)},
                               {Vec3(0, -1, 0), Vec3(3, 0, 2)}});
  Random random(22);
  for (const auto& [room_name, room] : rooms) {
    for (const auto& [name, body] : sliding_bodies()) {
      for (const double depth : {-0.002, 0.0, 0.001, 0.01}) {
        if (name == "capsule") continue;
        SCOPED_TRACE(testing::Message() << name << " in " << room_name << " " << depth);
        const Pose world = random.pose(3);
        const Pose pose = world * moved_to(Vec3::Constant(0.5 - depth));
        const auto found = contacts(room, world, body, pose, {0.005});
        EXPECT_EQ(patch_count(found), 3);
        EXPECT_EQ(found.size(), name == "ball" ? 3 : 12);
        for (const Contact& contact : found) {
          EXPECT_NEAR((world.linear().transpose() * contact.normal).maxCoeff(), 1, 1e-9);
          EXPECT_NEAR(contact.depth, depth, 1e-8);
        }
      }
    }
  }
}

TEST(Seams, ALowStepStillStopsABody) {
  for (const auto& [floor_name, floor] :
       built_of({{Vec3(-4, -2, -1), Vec3(0, 2, 0)}, {Vec3(0, -2, -1), Vec3(4, 2, 0.02)}})) {
    SCOPED_TRACE(floor_name);
    const auto found = contacts(floor, origin, Box(1, 1, 1), moved_to({-0.505, 0, 0.5}), {0.01});
    ASSERT_EQ(patch_count(found), 2);
    EXPECT_NEAR(found.back().normal.x(), -1, 1e-9);
    EXPECT_NEAR(found.back().depth, -0.005, 1e-9);
  }
}

TEST(Seams, BodySunkAmongNarrowTilesIsPushedUp) {
  std::vector<Eigen::AlignedBox3d> slats;
  for (int i = -8; i < 8; ++i)
    slats.emplace_back(Vec3(i / 16.0, -1, -1), Vec3((i + 1) / 16.0, 1, 0));
  for (const auto& [floor_name, floor] : built_of(slats)) {
    SCOPED_TRACE(floor_name);
    const auto found = contacts(floor, origin, Box(0.05, 0.3, 1), moved_to({0.01, 0, 0.44}));
    ASSERT_EQ(found.size(), 4);
    for (const Contact& contact : found) {
      EXPECT_NEAR(contact.normal.z(), 1, 1e-9);
      EXPECT_NEAR(contact.depth, 0.06, 1e-7);
    }
  }
}

}  // namespace
}  // namespace graze::test
