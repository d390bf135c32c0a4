// Every kind of query, from several threads at once, on objects that nothing has queried yet. Each
// thread must get what one thread alone gets from other objects. The sanitizers run these too.

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <functional>
#include <latch>
#include <thread>
#include <vector>

#include "graze/graze.hpp"
#include "samples.hpp"
#include "support/poses.hpp"
#include "support/random.hpp"

namespace graze::test {
namespace {

constexpr int thread_count = 4;

/// The numbers of a run of queries.
struct Answers {
  std::vector<double> numbers;

  void add(double number) { numbers.push_back(number); }
  void add(const Separation& separation) { add(separation.distance); }
  void add(const Contact& contact) { add(contact.depth); }
  void add(const Impact& impact) { add(impact.time); }
  void add(const Clash& clash) { add(clash.distance); }
  void add(const RayHit& hit) { add(hit.distance); }
  void add(const ClosestPoint& closest) { add(closest.distance); }
  void add(const TrianglePair& pair) { add(1e6 * pair.a + pair.b); }
  void add(const Scene::Member& member) { add(static_cast<double>(member.id)); }
  void add(const Scene::Pair& pair) { add(std::vector{pair.a, pair.b}); }
  void add(const Scene::PairDistance& pair) { add(pair.separation); }
  void add(const Scene::PairContacts& pair) { add(pair.contacts); }
  template <class T>
  void add(const std::optional<T>& result) {
    add(result.has_value());
    if (result) add(*result);
  }
  template <class T>
  void add(const std::vector<T>& results) {
    add(static_cast<double>(results.size()));
    for (const T& result : results) add(result);
  }
};

/// `ask(subject, answers)` runs alone on one `make()`, and then on all threads on another.
template <class Make, class Ask>
void expect_same_on_threads(const Make& make, const Ask& ask) {
  Answers alone;
  tbb::task_arena(1).execute([&] { ask(make(), alone); });
  ASSERT_FALSE(alone.numbers.empty());

  // There are workers beside the callers, however few processors there are.
  const tbb::global_control workers(tbb::global_control::max_allowed_parallelism, thread_count);
  tbb::task_arena arena(2 * thread_count - 1, thread_count);
  const auto shared = arena.execute(make);
  std::vector<Answers> together(thread_count);
  std::latch start(thread_count);
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (Answers& answers : together) {
    threads.emplace_back([&, own = &answers] {
      start.arrive_and_wait();
      arena.execute([&] { ask(shared, *own); });
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Answers& answers : together) EXPECT_EQ(answers.numbers, alone.numbers);
}

std::vector<Shape> bounded_shapes() {
  const TriangleMesh ring = samples::torus(0.5, 0.2, 8, 5);
  const Model solid(samples::box({0.9, 0.7, 0.5}, 2), {.solid = true});
  const ConvexHull hull(samples::sphere(0.5, 2).vertices);
  return {Model(ring),
          Model(ring, {.solid = true, .box_type = BoxType::aabb}),
          solid,
          hull,
          Sphere(0.4),
          Box(0.5, 0.6, 0.7),
          Capsule(0.2, 0.6),
          Cylinder(0.3, 0.6),
          Cone(0.4, 0.7),
          Ellipsoid(0.3, 0.4, 0.5),
          SupportShape([](const Vec3& direction) -> Vec3 { return 0.4 * direction.normalized(); }),
          Compound({{hull, moved_to({0.3, 0, 0})}, {solid, moved_to({-0.3, 0, 0})}})};
}

std::vector<Shape> all_shapes() {
  std::vector<Shape> shapes = bounded_shapes();
  shapes.emplace_back(HalfSpace(Vec3::UnitZ(), -0.3));
  return shapes;
}

/// Runs `ask(a, pose_a, b, pose_b, answers)` on each pair of shapes, most of them near contact.
void expect_same_for_pairs(
    const std::function<void(ShapeRef, const Pose&, ShapeRef, const Pose&, Answers&)>& ask) {
  expect_same_on_threads(all_shapes, [&](const std::vector<Shape>& shapes, Answers& answers) {
    Random random(1);
    for (std::size_t i = 0; i + 1 < shapes.size(); ++i) {
      for (std::size_t j = i; j < shapes.size(); ++j) {
        const Pose pose_a = random.pose(0.05);
        Pose pose_b = random.pose(0);
        pose_b.translation() = 0.8 * random.direction();
        ask(shapes[i], pose_a, shapes[j], pose_b, answers);
      }
    }
  });
}

TEST(Threads, ShareShapesForOverlapAndDistance) {
  expect_same_for_pairs([](ShapeRef a, const Pose& at_a, ShapeRef b, const Pose& at_b, auto& out) {
    out.add(intersects(a, at_a, b, at_b));
    out.add(distance(a, at_a, b, at_b));
    out.add(within_distance(a, at_a, b, at_b, 0.05));
  });
}

TEST(Threads, ShareShapesForDepth) {
  expect_same_for_pairs([](ShapeRef a, const Pose& at_a, ShapeRef b, const Pose& at_b, auto& out) {
    out.add(signed_distance(a, at_a, b, at_b));
  });
}

TEST(Threads, ShareShapesForContacts) {
  expect_same_for_pairs([](ShapeRef a, const Pose& at_a, ShapeRef b, const Pose& at_b, auto& out) {
    out.add(contacts(a, at_a, b, at_b, {.margin = 0.05}));
  });
}

TEST(Threads, ShareShapesForMotion) {
  expect_same_for_pairs([](ShapeRef a, const Pose& at_a, ShapeRef b, const Pose& at_b, auto& out) {
    const Motion approach(moved_to(4 * at_b.translation()), at_b);
    out.add(time_of_impact(a, at_a, b, approach));
    out.add(stays_clear(a, at_a, b, approach));
  });
}

TEST(Threads, ShareShapesForClashesAndMass) {
  expect_same_on_threads(bounded_shapes, [](const std::vector<Shape>& shapes, Answers& answers) {
    for (const Shape& shape : shapes) {
      answers.add(mass_properties(shape).mass);
      answers.add(check_clash(shapes[2], Pose::Identity(), shape, moved_to({0.7, 0.1, 0.2}),
                              {.clearance = 0.2}));
    }
  });
}

TEST(Threads, RunBatchesInOneArena) {
  Random random(2);
  std::vector<Pose> poses;
  std::vector<Vec3> points;
  std::vector<Ray> rays;
  for (int i = 0; i < 600; ++i) {
    if (i < 100) poses.push_back(random.pose(1.5));
    points.push_back(random.point(0.8));
    rays.push_back({random.point(1), random.direction()});
  }
  const Pose still = Pose::Identity();
  expect_same_on_threads(bounded_shapes, [&](const std::vector<Shape>& shapes, Answers& answers) {
    const Model &ring = *shapes[1].get_if<Model>(), &block = *shapes[2].get_if<Model>();
    answers.add(intersects_batch(ring, still, block, poses));
    answers.add(intersecting_triangles_batch(ring, still, block, poses));
    answers.add(distance_batch(ring, still, block, poses));
    answers.add(within_distance_batch(ring, still, block, poses, 0.1));
    answers.add(signed_distance_batch(block, still, shapes[3], poses));
    for (const Shape& shape : {shapes[1], shapes[3], shapes.back()}) {
      answers.add(cast_ray_batch(shape, still, rays));
      answers.add(closest_point_batch(shape, still, points));
      answers.add(contains_batch(shape, still, points));
    }
  });
}

TEST(Threads, BuildLargeModels) {
  const auto make = [] { return samples::sphere(1, 40); };
  expect_same_on_threads(make, [](const TriangleMesh& mesh, Answers& answers) {
    const Model model(mesh);
    answers.add(intersecting_triangles(model, Pose::Identity(), model, moved_to({1.9, 0.1, 0})));
  });
}

/// Its last edits still wait for a query to bring the trees up to date.
Scene edited_scene() {
  const std::vector<Shape> shapes = bounded_shapes();
  Random random(3);
  Scene scene;
  std::vector<Scene::Handle> bodies;
  bodies.reserve(120);
  for (std::uint64_t id = 0; id < 120; ++id) {
    bodies.push_back(scene.add(shapes[id % 7], random.pose(4), {.id = id, .is_static = id < 30}));
  }
  scene.overlapping_pairs();
  for (std::size_t i = 0; i < bodies.size(); i += 3) scene.move(bodies[i], random.pose(4));
  scene.remove(bodies[1]);
  return scene;
}

void ask_scene(const Scene& scene, Answers& answers) {
  answers.add(scene.colliding_bodies(Sphere(1.5), Pose::Identity()));
  answers.add(scene.cast_ray({Vec3(-9, 0, 0), Vec3::UnitX()}));
  answers.add(scene.overlapping_pairs());
  answers.add(scene.any_collision());
  answers.add(scene.colliding_pairs());
  answers.add(scene.pairs_within(0.1));
  answers.add(scene.least_distance());
}

TEST(Threads, QueryOneSceneStraightAfterEdits) {
  expect_same_on_threads(edited_scene, [](const Scene& scene, Answers& answers) {
    ask_scene(scene, answers);
    answers.add(scene.contacts({.margin = 0.02}));
  });
}

TEST(Threads, CopyASceneWhileOthersQueryIt) {
  expect_same_on_threads(edited_scene, [](const Scene& scene, Answers& answers) {
    for (int round = 0; round < 2; ++round) {
      Scene copy = scene;
      ask_scene(scene, answers);
      copy.move(copy.members().back().handle, moved_to({0, 0, 1.0 * round}));
      answers.add(copy.colliding_pairs(scene));
    }
  });
}

TEST(Threads, StepCopiesOfOneWorld) {
  const auto make = [] {
    const std::vector<Shape> shapes = bounded_shapes();
    World world;
    world.add(HalfSpace(Vec3::UnitZ(), 0), {.type = BodyType::fixed});
    for (int i = 0; i < 40; ++i) {
      world.add(shapes[1 + i % 7], {.pose = moved_to({2.0 * i, 0, 0.5}), .velocity = {0, 0, -4}});
    }
    return world;
  };
  expect_same_on_threads(make, [](World world, Answers& answers) {
    for (int step = 0; step < 8; ++step) world.step(1.0 / 60);
    for (const World::Handle body : world.bodies()) answers.add(world.pose(body).translation().z());
  });
}

}  // namespace
}  // namespace graze::test
