// Cubes of every kind, at rest and in corners.

#include <gtest/gtest.h>

#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

TEST(Contacts, CubeAtRestGivesItsFourCorners) {
  Random random(1);
  for (const double size : {1.0, 0x1p-20, 0x1p20}) {
    const auto all_floors = floors(size);
    for (const auto& [cube_name, cube] : cubes(size)) {
      for (const auto& [floor_name, floor] : all_floors) {
        for (const double depth : {-0.01 * size, 0.0, 1e-6 * size, 0.01 * size}) {
          SCOPED_TRACE(testing::Message()
                       << cube_name << " on " << floor_name << ", depth " << depth);
          const bool is_plain = size == 1;
          const Pose world = is_plain ? origin : random.pose(10 * size);
          const Pose pose = world * moved_to({0.2 * size, -0.3 * size, size / 2 - depth}) *
                            turned(is_plain ? 0 : random.uniform(0, 3), Vec3::UnitZ());
          const ContactOptions options{std::max(-2 * depth, 0.0)};
          const bool swap = random.integer(0, 1) == 1;
          const auto found = swap ? contacts(cube, pose, floor, world, options)
                                  : contacts(floor, world, cube, pose, options);
          ASSERT_EQ(found.size(), 4);
          EXPECT_EQ(patch_count(found), 1);
          Vec3 sum = Vec3::Zero();
          for (const Contact& contact : found) {
            const Vec3 local = pose.inverse() * contact.point / size;
            sum += local;
            EXPECT_LT((local.cwiseAbs() - Vec3(0.5, 0.5, 0.5 - depth / size / 2)).norm(), 1e-7);
            EXPECT_LT((contact.normal - (swap ? -1 : 1) * world.linear().col(2)).norm(), 1e-9);
            EXPECT_NEAR(contact.depth, depth, 1e-9 * size);
          }
          EXPECT_LT(sum.head<2>().norm(), 1e-6);
        }
      }
    }
  }
}

TEST(Contacts, StackedCubesTouchWhereTheirFacesOverlap) {
  const auto all = cubes(1);
  for (const auto& [name_a, a] : all) {
    for (const auto& [name_b, b] : all) {
      for (const double offset : {0.0, 0.02, 0.7}) {
        for (const double depth : {-0.001, 0.0, 0.005}) {
          SCOPED_TRACE(testing::Message()
                       << name_b << " on " << name_a << " " << offset << " " << depth);
          const auto found = contacts(a, origin, b, moved_to({offset, offset, 1 - depth}), {0.002});
          ASSERT_EQ(found.size(), 4);
          for (const Contact& contact : found) {
            EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-6);
            EXPECT_NEAR(contact.depth, depth, 1e-9);
            for (int i = 0; i < 2; ++i)
              EXPECT_NEAR(std::abs(contact.point[i] - offset / 2), 0.5 - offset / 2, 1e-6);
          }
        }
      }
    }
  }
}

TEST(Contacts, CornerGivesAPatchForEachWall) {
  TriangleMesh room;
  for (int i = 0; i < 3; ++i)
    append(room, sheet(Vec3::Zero(), 3 * Vec3::Unit(i), 3 * Vec3::Unit((i + 1) % 3), 7));
  const Model walls(room);
  auto bodies = cubes(1);
  bodies.emplace_back("ball", Sphere(0.5));
  bodies.emplace_back("mesh ball", solid(samples::sphere(0.5, 3)));
  for (const auto& [name, body] : bodies) {
    for (const Vec3& depths : {Vec3(0, 0, 0), Vec3(-0.001, -0.002, 0), Vec3(0.01, 0.003, 0.02)}) {
      SCOPED_TRACE(testing::Message() << name << ", depths " << depths.transpose());
      const auto found =
          contacts(walls, origin, body, moved_to(Vec3::Constant(0.5) - depths), {0.0021});
      EXPECT_EQ(patch_count(found), 3);
      EXPECT_EQ(found.size(), name.ends_with("ball") ? 3 : 12);
      for (const Contact& contact : found) {
        int axis = 0;
        EXPECT_NEAR(contact.normal.maxCoeff(&axis), 1, 1e-12);
        EXPECT_NEAR(contact.depth, depths[axis], 1e-9);
      }
    }
  }
}

TEST(Contacts, WedgeIsPushedByBothWalls) {
  TriangleMesh slot = transformed(samples::box({1, 4, 4}), 1, {-1, 0, 0});
  append(slot, transformed(samples::box({1, 4, 4}), 1, {1, 0, 0}));
  const Model walls = solid(slot);
  for (const double excess : {0.0, 0.001, 0.03}) {
    for (const auto& [name, peg] : cubes(1 + 2 * excess)) {
      SCOPED_TRACE(testing::Message() << name << ", excess " << excess);
      const auto found = contacts(walls, origin, peg, moved_to({0, 0.1, 0.2}));
      ASSERT_EQ(found.size(), 8);
      for (const Contact& contact : found) {
        EXPECT_NEAR(contact.normal.x(), contact.point.x() > 0 ? -1 : 1, 1e-12);
        EXPECT_NEAR(contact.depth, excess, 1e-9);
      }
    }
  }
}

TEST(Contacts, IdsLastWhileABodySlides) {
  for (const auto& [floor_name, floor] : floors(1)) {
    for (const auto& [name, cube] : cubes(1)) {
      if (name == "support") continue;
      SCOPED_TRACE(testing::Message() << name << " on " << floor_name);
      const auto ids_at = [&, &floor = floor, &cube = cube](int step) {
        const Pose pose = moved_to({0.13 * step, 0, 0.5 + (step % 2 == 0 ? 1e-3 : -1e-3)}) *
                          turned(0.1 * step, Vec3::UnitZ());
        return ids_of(contacts(floor, origin, cube, pose, {0.01}));
      };
      ASSERT_EQ(ids_at(0).size(), 4);
      for (int step = 1; step < 6; ++step) EXPECT_EQ(ids_at(step), ids_at(0));
    }
  }
}

}  // namespace
}  // namespace graze::test
