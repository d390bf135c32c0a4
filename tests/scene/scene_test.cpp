// What a scene promises about handles, bad input, padding, filters, bounds and copies.

#include "graze/scene.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>
#include <thread>
#include <unordered_set>

#include "graze/bounds.hpp"
#include "samples.hpp"
#include "scene/edited_scene.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"

namespace graze::test {
namespace {

using Handles = std::vector<Scene::Handle>;

constexpr double not_a_length = std::numeric_limits<double>::quiet_NaN();

Pose along_x(double x) { return moved_to({x, 0, 0}); }

auto refuses(const std::string& text) { return throws_error(ErrorCode::invalid_argument, text); }

/// Unit balls at x = 0, 1.5, 3 and so on, so that each meets the next.
Handles add_row(Scene& scene, std::uint64_t count) {
  Handles handles;
  for (std::uint64_t i = 0; i < count; ++i)
    handles.push_back(scene.add(Sphere(1), along_x(1.5 * static_cast<double>(i)), {.id = i}));
  return handles;
}

TEST(Scene, FindsNothingWhenEmpty) {
  Scene scene;
  add_row(scene, 2);
  const Scene taken = std::move(scene);
  scene = Scene();
  EXPECT_TRUE(scene.empty());
  EXPECT_FALSE(scene.any_collision() || scene.any_collision(taken) || taken.any_collision(scene));
  EXPECT_FALSE(scene.least_distance() || scene.least_distance(Sphere(1), origin));
  EXPECT_FALSE(scene.cast_ray({}));
  EXPECT_TRUE(taken.any_collision());
}

TEST(Scene, RefusesAnEditFromItsOwnCallback) {
  Scene scene, other, unrelated;
  const Scene::Handle first = scene.add(Sphere(1), origin);
  scene.add(Sphere(1), origin);
  other.add(Sphere(1), origin);
  const auto removes = [&](const auto&...) {
    unrelated.add(Sphere(1), origin);
    scene.remove(first);
    return true;
  };
  const auto refuses = throws_error(ErrorCode::invalid_argument, "callback");
  const Scene::MemberFilter of_member = removes;
  EXPECT_THAT([&] { scene.any_collision(Sphere(1), origin, of_member); }, refuses);
  EXPECT_THAT([&] { other.colliding_pairs(scene, removes); }, refuses);
  scene.set_pair_filter(removes);
  EXPECT_THAT([&] { scene.overlapping_pairs(); }, refuses);
  EXPECT_THAT([&] { scene.any_collision(); }, refuses);
  EXPECT_EQ(unrelated.size(), 4);
  EXPECT_EQ(scene.size(), 2);
  scene.remove(first);
  EXPECT_EQ(scene.size(), 1);
}

TEST(Scene, StopsAMovingShapeAtThePaddedSurface) {
  Scene scene;
  scene.add(Box({2, 2, 2}), along_x(20), {.id = 1});
  scene.add(Ellipsoid({1, 1, 1}), along_x(10), {.id = 2, .padding = 0.5, .group = 2});
  const Motion path(origin, along_x(20));
  const auto first = scene.time_of_impact(Sphere(1), path, {.clearance = 0.5}).value();
  EXPECT_EQ(first.id, 2);
  EXPECT_NEAR(first.impact.time, 7.0 / 20, 1e-6);
  EXPECT_NEAR(first.impact.distance, 0.5, 1e-5);
  EXPECT_LT((first.impact.point - Vec3(8.25, 0, 0)).norm(), 1e-5);
  EXPECT_NEAR(scene.time_of_impact(Sphere(1), path, {}, 1).value().impact.time, 18.0 / 20, 1e-6);

  const Impact within_padding = scene.time_of_impact(Sphere(1), along_x(7.75)).value().impact;
  EXPECT_NEAR(within_padding.distance, -0.25, 1e-6);
  EXPECT_LT((within_padding.point - Vec3(8.75, 0, 0)).norm(), 1e-6);

  EXPECT_THAT([&] { Scene().stays_clear(Sphere(1), path, -0.1); },
              refuses("clearance is negative"));
  EXPECT_THAT([&] { Scene().time_of_impact(Sphere(1), path, {.gap = not_a_length}); },
              refuses("the gap is not finite"));
}

TEST(BoundingBox, HoldsAPlacedShape) {
  const Pose turned = along_x(5) * Eigen::AngleAxisd(std::atan2(3, 4), Vec3::UnitY());
  const Aabb3 box = bounding_box(Capsule(1, 10), turned);
  EXPECT_TRUE(box.contains(Aabb3({1, -1, -5}, {9, 1, 5})));
  EXPECT_LT((box.size() - Vec3(8, 2, 10)).norm(), 1e-6);

  const TriangleMesh knot = samples::knot(0.6, 30, 4);
  const Aabb3 around_knot = bounding_box(Model(knot), turned);
  for (const Vec3& vertex : knot.vertices) EXPECT_TRUE(around_knot.contains(turned * vertex));
  EXPECT_FALSE(bounding_box(HalfSpace({0, 0, 1}, 0), turned).is_bounded());
  EXPECT_THROW(bounding_box(Sphere(1), along_x(not_a_length)), Error);
}

TEST(Scene, DetectsStaleAndForeignHandles) {
  Scene scene, other;
  const Scene::Handle gone = add_row(scene, 1)[0], foreign = add_row(other, 1)[0];
  scene.remove(gone);
  const Scene::Handle heir = add_row(scene, 1)[0];
  ASSERT_EQ(heir.index(), gone.index());
  EXPECT_EQ(std::unordered_set({gone, heir, foreign, heir}).size(), 3);
  for (const Scene::Handle bad : {gone, foreign}) {
    EXPECT_FALSE(scene.contains(bad));
    EXPECT_THAT([&] { scene.move(bad, origin); }, refuses("stale"));
    EXPECT_THAT([&] { scene.remove(bad); }, refuses("stale"));
    EXPECT_THAT([&] { scene.ignore_pair(heir, bad); }, refuses("stale"));
    EXPECT_THAT([&] { scene.bounds(bad); }, refuses("stale"));
  }
  EXPECT_THAT([&] { scene.pose({}); }, refuses("never given"));
  EXPECT_EQ(scene.size(), 1);
}

TEST(Scene, RefusesBadInputAndKeepsWhatItHad) {
  Scene scene;
  const Handles row = add_row(scene, 3);
  const std::vector<Scene::Pair> pairs = scene.colliding_pairs();
  const Aabb3 bounds = scene.bounds(row[0]);
  const std::vector<Pose> apart{along_x(-9), along_x(9), along_x(90)};
  const std::vector<Pose> spoilt{apart[0], apart[1], along_x(not_a_length)};
  const Handles with_stale{row[0], {}, row[2]};
  const std::vector<double> paddings{0, 0, -1};

  EXPECT_THAT([&] { scene.move_all(row, spoilt); },
              throws_error(ErrorCode::invalid_pose, "poses[2]"));
  EXPECT_THAT([&] { scene.move_all(with_stale, apart); }, refuses("bodies[1]"));
  EXPECT_THAT([&] { scene.move_all(row, apart, paddings); }, refuses("paddings[2] is negative"));
  EXPECT_THAT([&] { scene.move_all(row, std::span(apart).first(2)); }, refuses("3 bodies but 2"));
  EXPECT_THAT([&] { scene.add(Sphere(1), spoilt[2]); },
              throws_error(ErrorCode::invalid_pose, "pose"));
  EXPECT_THAT([&] { scene.add(Sphere(1), origin, {.padding = -1}); }, refuses("negative"));
  EXPECT_THAT([&] { scene.set_padding(row[0], not_a_length); }, refuses("not a number"));
  EXPECT_THAT([&] { scene.ignore_pair(row[0], row[0]); }, refuses("itself"));
  EXPECT_THAT([&] { scene.pairs_within(-1); }, refuses("limit is negative"));
  EXPECT_THAT([&] { scene.least_distance(not_a_length); }, refuses("cut-off"));
  EXPECT_THAT([&] { scene.contacts({.margin = Scene::no_cutoff}); }, refuses("margin"));
  const Ray no_way{Vec3::Zero(), Vec3::Zero()};
  EXPECT_THAT([&] { Scene().cast_ray(no_way); }, refuses("direction"));

  bool is_broken = false;
  const SupportShape fragile([&](const Vec3& along) -> Vec3 {
    if (is_broken) throw std::logic_error("broken");
    return along;
  });
  is_broken = true;
  EXPECT_THROW(scene.add(fragile, origin), std::logic_error);
  EXPECT_THROW(scene.set_shape(row[0], fragile), std::logic_error);

  EXPECT_EQ(scene.size(), 3);
  EXPECT_EQ(scene.bounds(row[0]), bounds);
  EXPECT_TRUE(scene.pose(row[0]).isApprox(StoredPose(origin)));
  EXPECT_EQ(scene.colliding_pairs(), pairs);
}

TEST(Scene, MeasuresBetweenPaddedSurfaces) {
  Scene scene;
  scene.add(Sphere(1), origin, {.id = 1, .padding = 0.5});
  const Scene::Handle box = scene.add(Box(2, 2, 2), along_x(4), {.id = 2, .padding = 0.25});
  const Separation gap = scene.least_distance().value().separation;
  EXPECT_EQ(gap.distance, 1.25);
  EXPECT_EQ(gap.point_a, Vec3(1.5, 0, 0));
  EXPECT_EQ(gap.point_b, Vec3(2.75, 0, 0));
  EXPECT_EQ(scene.pairs_within(1.25).size(), 1);
  EXPECT_EQ(scene.pairs_within(Scene::no_cutoff).size(), 1);
  EXPECT_FALSE(scene.any_collision());
  EXPECT_TRUE(scene.contacts().empty());
  EXPECT_NEAR(scene.cast_ray({{9, 0, 0}, {-1, 0, 0}}).value().hit.distance, 4, 1e-9);

  scene.set_padding(box, 1.5);
  EXPECT_TRUE(scene.any_collision());
  scene.set_padding(box, 1.75);
  const Contact contact = scene.contacts().at(0).contacts.at(0);
  EXPECT_NEAR(contact.depth, 0.25, 1e-12);
  EXPECT_NEAR(contact.point.x(), 1.375, 1e-12);
  EXPECT_NEAR(contact.normal.x(), 1, 1e-12);
}

TEST(Scene, FindsContactsWithAShapeOrAnotherScene) {
  Scene ground, crates;
  ground.add(HalfSpace(Vec3::UnitZ(), 0), origin, {.id = 7, .is_static = true});
  const Box crate(1, 1, 1);
  crates.add(crate, moved_to({0, 0, 0.6}), {.id = 1, .is_static = true});
  crates.add(crate, moved_to({0, 0, 9}), {.id = 2});
  EXPECT_TRUE(ground.contacts(crates).empty());

  const auto between = ground.contacts(crates, {.margin = 0.2});
  ASSERT_EQ(between.size(), 1);
  EXPECT_EQ(between[0].b.id, 1);
  ASSERT_EQ(between[0].contacts.size(), 4);
  EXPECT_NEAR(between[0].contacts[0].normal.z(), 1, 1e-12);

  const auto with_shape = ground.contacts(crate, moved_to({0, 0, 0.4}));
  ASSERT_EQ(with_shape.size(), 1);
  EXPECT_EQ(with_shape[0].id, 7);
  EXPECT_NEAR(with_shape[0].contacts.at(0).depth, 0.1, 1e-12);
  EXPECT_NEAR(with_shape[0].contacts.at(0).normal.z(), -1, 1e-12);
}

TEST(Scene, PairsAHalfSpaceOnlyWithWhatReachesIt) {
  Scene scene;
  add_row(scene, 100);
  const HalfSpace slope(Vec3(1, 1, 0), 4);
  scene.set_pair_filter([](const Scene::Member&, const Scene::Member& b) { return b.id == 100; });
  const Scene::Handle ground = scene.add(slope, origin, {.id = 100, .is_static = true});
  EXPECT_FALSE(scene.bounds(ground).is_bounded());
  // The lowest corner of ball i's bounds has x + y = 1.5 i - 2.
  EXPECT_EQ(scene.overlapping_pairs().size(), 5);
  EXPECT_EQ(scene.colliding_pairs().size(), 4);
  EXPECT_EQ(scene.overlapping_bodies(scene.bounds(ground)).size(), 101);
  EXPECT_EQ(scene.overlapping_bodies(Aabb3::from_center({0, 9, 0}, {1, 1, 1})).size(), 0);
}

TEST(Scene, ForgetsIgnoredPairsWithTheirBodies) {
  Scene scene;
  const Handles row = add_row(scene, 2);
  scene.ignore_pair(row[1], row[0]);
  EXPECT_TRUE(scene.is_ignored(row[0], row[1]));
  EXPECT_FALSE(scene.any_collision() || scene.least_distance());
  scene.remove(row[0]);
  EXPECT_FALSE(scene.is_ignored(row[1], add_row(scene, 1)[0]));
  EXPECT_TRUE(scene.any_collision());
}

TEST(Scene, RunsCallbacksOnTheCallersThreadAndSurvivesTheirErrors) {
  Scene scene;
  add_row(scene, 500);
  bool is_failing = true;
  scene.set_pair_filter([&, caller = std::this_thread::get_id()](const auto& a, const auto&) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    if (is_failing) throw std::logic_error("no");
    return a.id % 2 == 0 && scene.bounds(a.handle).is_bounded();
  });
  EXPECT_THROW(scene.colliding_pairs(), std::logic_error);
  EXPECT_THROW(scene.least_distance(), std::logic_error);
  is_failing = false;
  EXPECT_EQ(scene.colliding_pairs().size(), 250);
}

TEST(Scene, CopiesShareShapesAndNothingElse) {
  Scene scene;
  const Handles row = add_row(scene, 3);
  Scene copy = scene;
  EXPECT_EQ(copy.shape(row[1]).get_if<Sphere>(), scene.shape(row[1]).get_if<Sphere>());
  copy.move(row[0], along_x(-9));
  scene.remove(row[1]);
  EXPECT_EQ(scene.colliding_pairs().size(), 0);
  EXPECT_EQ(copy.colliding_pairs().size(), 1);
  EXPECT_FALSE(scene.contains(add_row(copy, 1)[0]));
}

TEST(Scene, BoundsHoldATurnedMeshClosely) {
  Random random(1);
  double girth = 0, least_girth = 0;
  for (const TriangleMesh& sample : {samples::knot(), samples::bowl(), samples::box({4, 1, 0.1})}) {
    for (const BoxType type : {BoxType::obb, BoxType::aabb}) {
      const TriangleMesh mesh = transformed(sample, 1, {300, -20, 1e5});
      Scene scene;
      const Scene::Handle body = scene.add(Model(mesh, with_boxes(type)), origin);
      for (int i = 0; i < 200; ++i) {
        const Pose pose = barely_a_rotation(random.pose(i % 2 == 0 ? 1 : 1e12), random);
        scene.move(body, pose);
        std::vector<Vec3> corners;
        for (const Corners& triangle : world_triangles(mesh, pose)) {
          for (const auto& corner : triangle) corners.emplace_back(corner.data());
        }
        const Aabb3 least = Aabb3::from_points(corners);
        ASSERT_TRUE(scene.bounds(body).contains(least));
        girth += scene.bounds(body).size().sum();
        least_girth += least.size().sum();
      }
    }
  }
  EXPECT_LT(girth, 1.2 * least_girth);
}

TEST(Scene, FindsEveryTouchOfAGridAndOfAPile) {
  Scene grid, pile;
  for (int i = 0; i < 1000; ++i) {
    const Eigen::Vector3i cell(i % 10, i / 10 % 10, i / 100);
    grid.add(Box(1, 1, 1), moved_to(cell.cast<double>()));
    if (i < 100) pile.add(Sphere(0), origin);
  }
  EXPECT_EQ(grid.colliding_pairs().size(), (28 * 28 * 28 - 1000) / 2);
  EXPECT_EQ(pile.colliding_pairs().size(), 100 * 99 / 2);
}

}  // namespace
}  // namespace graze::test
