// What holds for every kind of shape.

#include <gtest/gtest.h>

#include "query/contacts/contact_scenes.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

TEST(Contacts, DeepestPointAgreesWithTheSignedDistance) {
  Random random(3);
  const auto shapes = assorted_shapes();
  int overlaps = 0;
  int deeper = 0;
  for (const auto& [name_a, a] : shapes) {
    for (const auto& [name_b, b] : shapes) {
      for (const double gap : {0.03, 0.01, 1e-6, -1e-6, -0.002, -0.02}) {
        SCOPED_TRACE(testing::Message() << name_a << " and " << name_b << " at " << gap);
        const Pose pose = approached(a, b, gap, random);
        const double expected = signed_distance(a, origin, b, pose).distance;
        const auto found = contacts(a, origin, b, pose, {0.02});
        expect_well_formed(found, 0.02);
        ASSERT_EQ(found.empty(), expected > 0.02);
        if (found.empty()) continue;
        if (expected > 0) {
          EXPECT_NEAR(deepest(found), -expected, 1e-6);
          continue;
        }
        EXPECT_GT(deepest(found), -0.3 * expected);
        ++overlaps;
        deeper += deepest(found) > -1.05 * expected + 1e-8 ? 1 : 0;
      }
    }
  }
  EXPECT_LT(deeper, overlaps / 20);
}

TEST(Contacts, DeepOverlapsPushAlongAWayOut) {
  Random random(4);
  const auto shapes = assorted_shapes();
  for (const auto& [name_a, a] : shapes) {
    for (const auto& [name_b, b] : shapes) {
      SCOPED_TRACE(testing::Message() << name_a << " and " << name_b);
      const Pose pose = random.pose(0.4);
      const auto found = contacts(a, origin, b, pose);
      expect_well_formed(found, 0);
      ASSERT_EQ(!found.empty(), intersects(a, origin, b, pose));
      EXPECT_TRUE(found.empty() || deepest(found) > 0);
    }
  }
  const auto inside = contacts(solid(samples::box({4, 4, 4})), origin,
                               solid(samples::box({1, 1, 1})), moved_to({0, 0.1, 1}));
  ASSERT_EQ(inside.size(), 4);
  EXPECT_NEAR(inside[0].normal.z(), 1, 1e-9);
  EXPECT_NEAR(inside[0].depth, 1.5, 1e-8);
}

TEST(Contacts, NameTheirTrianglesAndParts) {
  const Model floor(ground(4, 8));
  const Compound dumbbell(
      {{Sphere(0.5), moved_to({-1, 0.1, 0})}, {Sphere(0.5), moved_to({1, 0.1, 0})}});
  const auto found = contacts(floor, origin, dumbbell, moved_to({0.2, 0.2, 0.5}));
  ASSERT_EQ(found.size(), 2);
  for (const Contact& contact : found) {
    EXPECT_EQ(contact.part_b, contact.point.x() > 0 ? 1 : 0);
    const auto [p, q, r] = floor.triangle(contact.triangle_a);
    EXPECT_LT(closest_point(ConvexHull({p, q, r}), origin, contact.point).distance, 1e-9);
  }
}

TEST(Contacts, DegenerateShapesStillTouch) {
  const Model wire(TriangleMesh{{{-1, 0, 0}, {1, 0, 0}}, {{0, 1, 1}}});
  const Model speck(TriangleMesh{{{0, 0, 0}}, {{0, 0, 0}}});
  for (const auto& [name, floor] : floors(1)) {
    for (const Shape& thin :
         {Shape(wire), Shape(speck), Shape(Box(0, 0, 0)), Shape(Box(1, 1, 0))}) {
      SCOPED_TRACE(name);
      const auto found = contacts(floor, origin, thin, moved_to({0, 0, 0.01}), {0.02});
      ASSERT_FALSE(found.empty());
      EXPECT_NEAR(found[0].depth, -0.01, 1e-12);
      EXPECT_NEAR(found[0].normal.z(), 1, 1e-12);
      EXPECT_FALSE(contacts(floor, origin, thin, origin).empty());
    }
  }
}

TEST(Contacts, RefuseABadMargin) {
  const auto with = [](double margin) {
    return [=] { contacts(Sphere(1), origin, Sphere(1), origin, {margin}); };
  };
  EXPECT_THAT(with(-1), throws_error(ErrorCode::invalid_argument, "margin is negative"));
  EXPECT_THAT(with(NAN), throws_error(ErrorCode::invalid_argument, "not a finite length"));
  EXPECT_THAT(with(INFINITY), throws_error(ErrorCode::invalid_argument, "not a finite length"));
}

}  // namespace
}  // namespace graze::test
