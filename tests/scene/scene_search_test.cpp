// A scene's queries against all pairs, over long seeded runs of edits.

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <limits>
#include <thread>

#include "graze/collision.hpp"
#include "samples.hpp"
#include "scene/edited_scene.hpp"
#include "support/meshes.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

constexpr double no_pair = std::numeric_limits<double>::infinity();

std::vector<Shape> every_bounded_kind(double unit) {
  const Model knot(transformed(samples::knot(0.6, 30, 4), unit, unit * Vec3(0.3, 0, -0.2)));
  const Model ball(samples::sphere(unit, 3), {.solid = true, .box_type = BoxType::aabb});
  const Model triangle(TriangleMesh{{{0, 0, 0}, {unit, 0, 0}, {0, unit, 0}}, {{0, 1, 2}}});
  const Box rod(unit * Vec3(2, 0.2, 0));
  return {Sphere(0.4 * unit),
          Sphere(0),
          Box(unit * Vec3(1, 0.5, 0.8)),
          Capsule(0.2 * unit, unit),
          Cylinder(0.5 * unit, 0.3 * unit),
          Cone(0.4 * unit, unit),
          Ellipsoid(unit * Vec3(0.8, 0.2, 0.4)),
          ConvexHull(transformed(samples::sphere(0.5, 2), unit, unit * Vec3::UnitX()).vertices),
          SupportShape([unit](const Vec3& along) -> Vec3 { return 0.3 * unit * along; }),
          knot,
          ball,
          triangle,
          Compound({{rod, moved_to(unit * Vec3::UnitY())}, {knot}})};
}

bool unlike_ids(const Scene::Member& a, const Scene::Member& b) {
  return (a.id + 2 * b.id) % 5 > 0;
}

double padded_distance(const ListedBody& a, const ListedBody& b) {
  const double gap = distance(a.shape, a.pose, b.shape, b.pose).distance;
  return std::max(0.0, gap - (a.options.padding + b.options.padding));
}

/// What one family of queries should say, from the distance of every pair.
template <class Name>
struct Expected {
  void add(const Name& name, double gap) {
    if (gap == 0) colliding.push_back(name);
    if (gap <= limit) near.emplace_back(name, gap);
    least = std::min(least, gap);
  }

  template <class Found>
  void check_near(const std::vector<Found>& found) const {
    ASSERT_EQ(found.size(), near.size());
    for (std::size_t i = 0; i < near.size(); ++i) {
      EXPECT_EQ(Name(found[i]), near[i].first);
      const Separation& gap = found[i].separation;
      EXPECT_NEAR(gap.distance, near[i].second, tolerance);
      EXPECT_LE((gap.point_b - gap.point_a - gap.distance * gap.normal).norm(), tolerance);
    }
  }

  template <class Query>
  void check_least(const Query& least_within) const {
    const auto found = least_within(no_pair);
    ASSERT_EQ(found.has_value(), least < no_pair);
    if (!found) return;
    EXPECT_NEAR(found->separation.distance, least, tolerance);
    EXPECT_EQ(least_within(limit).has_value(), least <= limit);
    if (least > 0) {
      EXPECT_FALSE(least_within(0.99 * least));
    }
  }

  template <class Found>
  void check_contacts(const std::vector<Found>& found) const {
    ASSERT_EQ(found.size(), near.size());
    for (std::size_t i = 0; i < near.size(); ++i) EXPECT_EQ(Name(found[i]), near[i].first);
  }

  double limit, tolerance;
  std::vector<Name> colliding{};
  std::vector<std::pair<Name, double>> near{};
  double least = no_pair;
};

std::size_t check_own_pairs(const EditedScene& edited, Expected<Scene::Pair> expected) {
  edited.for_each_pair([](std::size_t, std::size_t) { return true; },
                       [&](const ListedBody& a, const ListedBody& b) {
                         expected.add({a.member, b.member}, padded_distance(a, b));
                       });
  const Scene& scene = edited.scene;
  EXPECT_EQ(scene.any_collision(), !expected.colliding.empty());
  EXPECT_EQ(scene.colliding_pairs(), expected.colliding);
  expected.check_near(scene.pairs_within(expected.limit));
  expected.check_least([&](double cutoff) { return scene.least_distance(cutoff); });
  if (edited.bodies.size() < 20)
    expected.check_contacts(scene.contacts({.margin = expected.limit}));
  return expected.colliding.size();
}

void check_between(const EditedScene& first, const EditedScene& second,
                   Expected<Scene::Pair> expected) {
  for (const ListedBody& a : first.bodies) {
    for (const ListedBody& b : second.bodies) {
      if (groups_match(a, b) && unlike_ids(a.member, b.member))
        expected.add({a.member, b.member}, padded_distance(a, b));
    }
  }
  const Scene &scene = first.scene, &other = second.scene;
  EXPECT_EQ(scene.any_collision(other, unlike_ids), !expected.colliding.empty());
  EXPECT_EQ(scene.colliding_pairs(other, unlike_ids), expected.colliding);
  expected.check_near(scene.pairs_within(other, expected.limit, unlike_ids));
  expected.check_least(
      [&](double cutoff) { return scene.least_distance(other, cutoff, unlike_ids); });
}

const Scene::Selection some_bodies(2, [](const Scene::Member& body) { return body.id % 7 > 0; });

static_assert(!std::is_convertible_v<double, Scene::Selection>);

TEST(SceneSearch, SelectsByAMaskOrAFilterAlone) {
  Scene scene;
  scene.add(Sphere(1), moved_to({3, 0, 0}), {.id = 1, .group = 1});
  scene.add(Sphere(1), moved_to({6, 0, 0}), {.id = 2, .group = 2});
  const Ray ray{Vec3::Zero(), Vec3::UnitX()};
  EXPECT_EQ(scene.cast_ray(ray)->id, 1);
  EXPECT_EQ(scene.cast_ray(ray, 2)->id, 2);
  EXPECT_EQ(scene.cast_ray(ray, [](const auto& body) { return body.id != 1; })->id, 2);
}

bool is_among_some(const ListedBody& body) {
  return (body.options.group & 2) != 0 && body.member.id % 7 > 0;
}

void check_shape(EditedScene& edited, const Shape& shape, Expected<Scene::Member> expected) {
  const Pose pose = edited.any_pose();
  for (const ListedBody& body : edited.bodies) {
    if (is_among_some(body))
      expected.add(body.member, padded_distance({{}, shape, pose, {}}, body));
  }
  const Scene& scene = edited.scene;
  EXPECT_EQ(scene.any_collision(shape, pose, some_bodies), !expected.colliding.empty());
  EXPECT_EQ(scene.colliding_bodies(shape, pose, some_bodies), expected.colliding);
  expected.check_near(scene.bodies_within(shape, pose, expected.limit, some_bodies));
  expected.check_least(
      [&](double cutoff) { return scene.least_distance(shape, pose, cutoff, some_bodies); });
}

void check_ray(EditedScene& edited) {
  Ray ray{edited.any_pose().translation()};
  const Vec3 target = edited.bodies[edited.below(edited.bodies.size())].pose.translation();
  ray.direction = target - ray.origin;
  if (edited.below(3) == 0) ray.max_distance = 0.9 * ray.direction.norm();
  if (edited.below(3) == 0) {
    ray.origin.tail<2>() = target.tail<2>();
    ray.direction.tail<2>().setZero();
  }
  std::optional<Scene::MemberHit> first;
  for (const ListedBody& body : edited.bodies) {
    const auto hit = cast_ray(body.shape, body.pose, ray);
    if (is_among_some(body) && hit && (!first || hit->distance < first->hit.distance))
      first = {body.member, *hit};
  }
  const auto found = edited.scene.cast_ray(ray, some_bodies);
  ASSERT_EQ(found.has_value(), first.has_value());
  if (!found) return;
  EXPECT_EQ(Scene::Member(*found), Scene::Member(*first));
  EXPECT_EQ(found->hit.point, first->hit.point);
}

/// Lets the scene hold this many bodies for a moment, so that later ones take the last slots.
void spread_slots(Scene& scene, std::size_t count) {
  std::vector<Scene::Handle> added;
  while (scene.size() < count) added.push_back(scene.add(Sphere(0), Pose::Identity()));
  for (const Scene::Handle body : added) scene.remove(body);
}

void run_every_query(std::uint64_t seed, double half_size, double unit, const Vec3& center) {
  const EditedScene::Layout layout{every_bounded_kind(unit), half_size, unit, center};
  EditedScene edited(seed, layout), other(seed + 100, layout);
  const HalfSpace ground(Vec3(0, 1, 2), -4 * half_size * unit);
  const double tolerance = 1e-8 * unit + 1e-14 * center.norm();
  std::size_t collisions = 0;
  for (int round = 0; round < 60 && !testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE(round);
    for (int i = 0; i < (round % 2 == 0 ? 25 : 2); ++i) edited.edit(round < 45 ? 45 : 0);
    for (int i = 0; i < 3; ++i) other.edit(20);
    // Few bodies are searched in another way, whose sets have two words.
    if (round == 15) spread_slots(edited.scene, 128);
    if (round == 30) spread_slots(edited.scene, 129);
    if (round % 10 == 3) edited.add(ground);
    if (round % 20 == 5) other.add(Compound({{ground}, {Sphere(unit)}}));
    if (round % 7 == 0) edited.set_static_pairs(round % 2 == 1);
    if (round % 9 == 0) edited.set_callback(round % 2 == 1 ? unlike_ids : Scene::PairFilter());

    const double limit = unit * edited.random.uniform(0, 0.5 * half_size);
    collisions += check_own_pairs(edited, {limit, tolerance});
    check_between(edited, other, {limit, tolerance});
    check_shape(edited, round % 6 == 0 ? ground : edited.any_shape(), {limit, tolerance});
    for (int i = 0; i < 10; ++i) check_ray(edited);
  }
  EXPECT_GT(collisions, 0);
}

TEST(SceneSearch, MatchesAllPairsInACrowd) { run_every_query(1, 3, 1, Vec3::Zero()); }
TEST(SceneSearch, MatchesAllPairsWhenFewCollide) { run_every_query(2, 12, 1, Vec3::Zero()); }
TEST(SceneSearch, MatchesAllPairsAtAnyScale) {
  run_every_query(3, 5, 0x1p-120, Vec3::Zero());
  run_every_query(3, 5, 0x1p150, Vec3::Zero());
}
TEST(SceneSearch, MatchesAllPairsFarFromTheOrigin) { run_every_query(4, 5, 1, {1e9, -3e9, 7e8}); }

TEST(SceneSearch, IgnoresPairsInAHeapOfAnySize) {
  Random random(8);
  Scene scene;
  std::vector<Scene::Member> members;
  std::vector<Scene::Pair> expected;
  for (std::uint64_t id = 0; id < 132; ++id) {
    // Ids fall, so the pairs of each new ball come first. Every ball meets every other.
    const Scene::Member ball{scene.add(Sphere(2), random.pose(1), {.id = 200 - id}), 200 - id};
    for (const Scene::Member& other : members) {
      if (random.integer(0, 9) > 0) {
        scene.ignore_pair(ball.handle, other.handle);
      } else {
        expected.insert(expected.begin(), {ball, other});
      }
    }
    members.push_back(ball);
    ASSERT_EQ(scene.colliding_pairs(), expected) << id;
  }
}

void check_overlaps(EditedScene& edited) {
  std::vector<Aabb3> boxes;
  std::vector<Scene::Member> members, in_box;
  const Aabb3 box = Aabb3::from_center(edited.any_pose().translation(), {3, 5, 4});
  for (const ListedBody& body : edited.bodies) {
    members.push_back(body.member);
    if (boxes.emplace_back(edited.scene.bounds(body.member.handle)).overlaps(box))
      in_box.push_back(body.member);
  }
  std::vector<Scene::Pair> pairs;
  edited.for_each_pair(
      [&](std::size_t i, std::size_t j) {
        const double *a = boxes[i].min().data(), *b = boxes[j].min().data();
        return std::abs(a[0] - b[0]) < 4 && boxes[i].overlaps(boxes[j]);
      },
      [&](const ListedBody& a, const ListedBody& b) {
        pairs.push_back({a.member, b.member});
      });
  EXPECT_EQ(edited.scene.overlapping_bodies(box), in_box);
  EXPECT_EQ(edited.scene.overlapping_pairs(), pairs);
  EXPECT_EQ(edited.scene.members(), members);
}

EditedScene::Layout small_boxes(double half_size) {
  return {{Box(1, 1, 1), Box(2, 0.1, 0.1), Sphere(0.5), Sphere(0)}, half_size};
}

TEST(SceneSearch, ListsOverlapsWhileTreesGrowAndShrink) {
  std::uint64_t seed = 0;
  on_each_vector_target([&] {
    EditedScene edited(++seed, small_boxes(8));
    for (int round = 0; round < 240 && !HasFailure(); ++round) {
      SCOPED_TRACE(round);
      const int edits = round % 3 == 0 ? 100 : edited.random.integer(1, 9);
      for (int i = 0; i < edits; ++i) edited.edit(round < 130 ? 900 : 0);
      if (round % 5 == 0) edited.move_many(round % 2 == 0 ? 1 : 10);
      if (round % 23 == 0) edited.set_static_pairs(round % 2 == 1);
      if (round % 11 == 0) edited.scene = Scene(edited.scene);
      check_overlaps(edited);
    }
  });
}

TEST(SceneSearch, ListsOverlapsInADeepTree) {
  EditedScene edited(5, small_boxes(14));
  for (int i = 0; i < 5400; ++i) edited.add(edited.any_shape());
  for (int round = 0; round < 6; ++round) {
    check_overlaps(edited);
    for (int i = 0; i < 300; ++i) edited.edit(9000);
    edited.move_many(round % 2 == 0 ? 10 : 1);
  }
}

/// Every number and name that the queries on a scene's own pairs give.
std::vector<double> digest(const Scene& scene) {
  std::vector<double> numbers;
  const auto add = [&](const Scene::Pair& pair, const Separation& gap) {
    numbers.insert(numbers.end(), {static_cast<double>(pair.a.id), static_cast<double>(pair.b.id),
                                   gap.distance, gap.point_a.x(), gap.normal.y()});
  };
  for (const auto& pair : scene.pairs_within(0.7)) add(pair, pair.separation);
  for (const auto& pair : scene.colliding_pairs()) add(pair, {});
  const auto least = scene.least_distance().value();
  add(least, least.separation);
  return numbers;
}

TEST(SceneSearch, AnswersDependOnNeitherThreadsNorHistory) {
  EditedScene edited(6, {every_bounded_kind(1), 7});
  for (int i = 0; i < 300; ++i) edited.add(edited.any_shape());
  for (int round = 0; round < 8; ++round) {
    edited.move_many(round % 2 == 0 ? 10 : 1);
    Scene fresh;
    for (const ListedBody& body : edited.bodies) fresh.add(body.shape, body.pose, body.options);
    const std::vector<double> expected = tbb::task_arena(1).execute([&] { return digest(fresh); });
    ASSERT_GT(expected.size(), 500);

    const Scene& shared = edited.scene;
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; ++i) {
      threads.emplace_back(
          [&, i] { EXPECT_EQ(i % 2 == 0 ? digest(shared) : digest(Scene(shared)), expected); });
    }
  }
}

TEST(SceneSearch, MeetsAMovingShapeAsThePairQueryDoes) {
  EditedScene edited(31, {every_bounded_kind(1), 5});
  for (int i = 0; i < 20; ++i) edited.add(edited.any_shape());
  edited.scene.add(HalfSpace({0, 0, 1}, -6), origin);
  const Scene& scene = edited.scene;
  int hits = 0;
  constexpr int paths = 150;
  for (int i = 0; i < paths; ++i) {
    Random& random = edited.random;
    const Shape shape = edited.any_shape();
    const double clearance = i % 2 * random.uniform(0, 0.5);
    const Pose start = edited.any_pose();
    const Vec3 linear = random.point(i % 3 * 2), angular = random.point(i % 5);
    const Motion motion = Motion::from_velocities(start, linear, angular, random.point(2));
    std::optional<std::pair<double, Scene::Member>> expected;
    for (const Scene::Member& body : scene.members()) {
      const auto impact =
          time_of_impact(shape, motion, scene.shape(body.handle), scene.pose(body.handle),
                         {clearance + scene.options(body.handle).padding});
      if (impact && (!expected || impact->time < expected->first)) expected = {impact->time, body};
    }
    const auto found = scene.time_of_impact(shape, motion, {clearance});
    ASSERT_EQ(found.has_value(), expected.has_value()) << i;
    EXPECT_EQ(scene.stays_clear(shape, motion, clearance), !expected) << i;
    if (!found || !expected) continue;
    EXPECT_EQ(found->impact.time, expected->first) << i;
    EXPECT_EQ(found->handle, expected->second.handle) << i;
    ++hits;
  }
  EXPECT_GT(hits, paths / 4);
  EXPECT_LT(hits, 3 * paths / 4);
}

}  // namespace
}  // namespace graze::test
