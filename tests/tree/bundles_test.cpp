// Times of impact, depths and contacts of many nearly identical triangles.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "graze/motion.hpp"
#include "shape/model/model_data.hpp"
#include "support/hard_meshes.hpp"
#include "support/mesh_pairs.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

/// Shaken by 1e-2 to 1e-14, and every third hinged at a corner.
TriangleMesh shaken_layers(int round, std::uint32_t layers) {
  const double shake = std::pow(10, -2 - 3 * (round % 5));
  return stacked({{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}}, layers, shake / layers,
                 Vec3::Constant(shake), round % 3 / 2);
}

Model triangle_of(const Model& model, std::uint32_t index) {
  const auto [a, b, c] = model.triangle(index);
  return Model(TriangleMesh{{a, b, c}, {{0, 1, 2}}});
}

/// A pose at which a copy of the model is `gap` from it along the normal of their distance.
Pose beside_itself(const Model& model, double gap, Random& random) {
  Pose pose = random.pose(0.5) * moved_to({4, 0, 0});
  const Separation apart = distance(model, origin, model, pose);
  pose.translation() -= (apart.distance - gap) * apart.normal;
  return pose;
}

TEST(Layers, AreHitWhenTheirFirstTriangleIs) {
  Random random(41);
  for (int round = 0; round < 10; ++round) {
    SCOPED_TRACE(round);
    const TriangleMesh mesh = shaken_layers(round, 256);
    const Model model(mesh);
    ASSERT_FALSE(detail::ModelData::of(model).trees.forest.empty());
    const Pose start = beside_itself(model, 0.2, random);
    const Motion path = Motion::from_velocities(
        start, -0.5 * distance(model, origin, model, start).normal, round % 2 * random.point(0.2));
    const Motion rest = Motion::from_velocities(origin, Vec3::Zero(), Vec3::Zero());
    const ImpactOptions options{round % 4 == 3 ? 0.01 : 0, 1e-7};

    double first = 2;
    for (const Corners& corners : world_triangles(mesh, origin)) {
      if (const auto hit = time_of_impact(Model(soup_of({corners})), rest, model, path, options))
        first = std::min(first, hit->time);
    }
    const auto hit = time_of_impact(model, rest, model, path, options);
    ASSERT_EQ(hit.has_value(), first <= 1);
    EXPECT_EQ(stays_clear(model, rest, model, path, options.clearance), !hit);
    if (!hit) continue;
    EXPECT_NEAR(hit->time, first, 1e-10);
    EXPECT_LE(distance(triangle_of(model, hit->triangle_a), origin,
                       triangle_of(model, hit->triangle_b), path.at(hit->time))
                  .distance,
              options.clearance + options.gap);
  }
}

// With so many layers, a search of all their pairs would take hours.
TEST(Layers, HaveTheContactsOfTheirDistanceOrDepth) {
  Random random(42);
  for (int round = 0; round < 20; ++round) {
    SCOPED_TRACE(round);
    const Model model(shaken_layers(round, 1500));
    const double gap = round < 10 ? 1e-3 : -1e-3;
    const Pose pose = beside_itself(model, gap, random);
    const Separation whole = signed_distance(model, origin, model, pose);
    // The move that made the overlap would also undo it.
    EXPECT_GE(whole.distance, gap - 1e-9);
    if (whole.distance < 0) {
      const auto meet_after = [&](double share) {
        return intersects(model, origin, model,
                          Eigen::Translation3d(-share * whole.distance * whole.normal) * pose);
      };
      EXPECT_TRUE(meet_after(0.999));
      EXPECT_FALSE(meet_after(1.001));
    }

    const std::vector<Contact> found = contacts(model, origin, model, pose, {.margin = 2e-3});
    ASSERT_FALSE(found.empty());
    const double deepest = std::ranges::max(found, {}, &Contact::depth).depth;
    EXPECT_GE(deepest, -whole.distance - 1e-6);
    // An overlap has the contacts of a short move, which need not be the shortest.
    EXPECT_LE(deepest, std::max(-whole.distance, -2 * whole.distance) + 1e-9);
    for (const Contact& contact : found) {
      const Model touched = triangle_of(model, contact.triangle_a);
      EXPECT_LE(distance(touched, origin, Sphere(0), moved_to(contact.point)).distance, 2e-3);
    }
    EXPECT_EQ(contacts(model, origin, model, pose, {.margin = 9e-4}).empty(),
              whole.distance > 9e-4);
  }
}

TEST(Layers, OfASolidBearABoxAndPushItOutFromWithin) {
  const TriangleMesh mesh = stacked(samples::box({2, 2, 2}), 300, 1e-12, Vec3::Zero(), 0);
  const Model cubes = solid_of(mesh);
  ASSERT_FALSE(detail::ModelData::of(cubes).trees.forest.empty());
  const Box box(0.5, 0.5, 0.5);
  const auto resting = contacts(cubes, origin, box, moved_to({0.1, 0, 1.249}));
  EXPECT_EQ(resting.size(), 4);
  for (const Contact& contact : resting) {
    EXPECT_NEAR(contact.depth, 1e-3, 1e-8);
    EXPECT_NEAR(contact.normal.z(), 1, 1e-8);
  }
  const auto within = contacts(cubes, origin, box, moved_to({0.1, 0, 0.76}));
  ASSERT_FALSE(within.empty());
  EXPECT_NEAR(within[0].depth, 0.49, 1e-6);
  EXPECT_NEAR(within[0].normal.z(), 1, 1e-6);
}

}  // namespace
}  // namespace graze::test
