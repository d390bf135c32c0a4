#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <unordered_set>

#include "dynamics/worlds.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

double gap_between(const World& world, World::Handle a, World::Handle b) {
  return signed_distance(world.shape(a), world.pose(a), world.shape(b), world.pose(b)).distance;
}

TriangleMesh square(double half) {
  return {{{-half, -half, 0}, {half, -half, 0}, {half, half, 0}, {-half, half, 0}},
          {{0, 1, 2}, {0, 2, 3}}};
}

TEST(World, IsTheSameOnAnyThreadCountAndFromASavedCopy) {
  World world = mixed_pile(24);
  run(world, 0.7);
  const World saved = world;
  tbb::task_arena(1).execute([&] { run(world, 0.7); });
  const std::vector<double> future = state_of(world);
  ASSERT_NE(future, state_of(saved));
  world = saved;
  tbb::task_arena(4).execute([&] { run(world, 0.7); });
  EXPECT_EQ(state_of(world), future);
}

TEST(World, HasNoUnitOfLength) {
  World world = mixed_pile(8);
  run(world, 1);
  for (const double scale : {0x1p-20, 0x1p20}) {
    World scaled = mixed_pile(8, scale, {.gravity = {0, 0, -gravity * scale}});
    run(scaled, 1);
    for (std::size_t i = 0; i < world.size(); ++i)
      EXPECT_LT((position(scaled, scaled.bodies()[i]) / scale - position(world, world.bodies()[i]))
                    .norm(),
                1e-3);
  }
}

TEST(World, EasesOverlappedBodiesApart) {
  const Model ring = solid_of(samples::torus(0.5, 0.15, 24, 8));
  const Model cube = solid_of(samples::box({1, 1, 1}));
  Random random(3);
  for (const Shape& shape : std::vector<Shape>{Sphere(0.5), Box(1, 1, 1), cube, ring}) {
    for (const Pose& pose : {origin, moved_to({0, 0.01, 0.2}), random.pose(0.3)}) {
      World world = weightless();
      const World::Handle a = world.add(shape);
      const World::Handle b = world.add(shape, {.pose = pose});
      const double depth = -gap_between(world, a, b);
      run(world, 2);
      EXPECT_NEAR(gap_between(world, a, b), 0, 0.02) << int(shape.type());
      EXPECT_LT((world.velocity(b) - world.velocity(a)).norm(), 0.01) << int(shape.type());
      EXPECT_LT((position(world, b) - pose.translation()).norm(), 0.8 * depth + 0.02);
    }
  }
}

TEST(World, PartsSurfacesThatStartAtOnePlace) {
  World world;
  add_floor(world);
  const Model cube(samples::box({1, 1, 1}));
  std::vector<World::Handle> cubes(5);
  for (World::Handle& body : cubes) body = world.add(cube, {.pose = moved_to({0, 0, 0.5})});
  run(world, 5);
  for (std::size_t i = 0; i < cubes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) EXPECT_GT(gap_between(world, cubes[i], cubes[j]), -0.01);
  }
}

TEST(World, FastBodiesDoNotTunnel) {
  const std::vector<Shape> bullets{Sphere(0.01), Box(0.02, 0.02, 0.3), Model(square(0.05)),
                                   solid_of(samples::torus(0.1, 0.02, 16, 6))};
  Random random(4);
  for (const Shape& bullet : bullets) {
    for (const BodyType type : {BodyType::fixed, BodyType::dynamic}) {
      for (const double speed : {30.0, 3000.0}) {
        World world = weightless();
        const World::Handle wall = world.add(Model(square(100)), {.type = type});
        const World::Handle body =
            world.add(bullet, {.pose = moved_to({0.3, 0, 1}) * random.pose(0),
                               .velocity = {0, 0, -speed},
                               .angular_velocity = random.point(50)});
        for (int i = 0; i < (speed > 100 ? 2 : 10); ++i) {
          world.step(time_step);
          ASSERT_GT((world.pose(wall).inverse() * position(world, body)).z(), 0)
              << int(bullet.type()) << " " << speed;
        }
        EXPECT_GT(world.velocity(body).z(), -0.1 * speed);
      }
    }
  }
}

TEST(World, AStruckBodyDoesNotTunnelEither) {
  World world = weightless();
  world.add(Model(square(1)), {.type = BodyType::fixed});
  const World::Handle pea =
      world.add(Sphere(0.01), {.pose = moved_to({0, 0, 0.3}), .restitution = 1});
  world.add(Sphere(0.02), {.pose = moved_to({0, 0, 1}), .velocity = {0, 0, -500}});
  world.step(time_step);
  EXPECT_GT(position(world, pea).z(), 0.009);
  EXPECT_GT(world.velocity(pea).norm(), 1);
}

TEST(World, ASheetRestsOnASurface) {
  for (const TriangleMesh& floor :
       {square(4), transformed(samples::box({8, 8, 1}), 1, {0, 0, -0.5})}) {
    World world;
    world.add(Model(floor), {.type = BodyType::fixed});
    const World::Handle leaf =
        world.add(Model(square(0.5)), {.pose = moved_to({0, 0, 0.05}), .velocity = {3, 0, 0}});
    run(world, 2);
    EXPECT_GT(position(world, leaf).z(), 0);
    EXPECT_LT(position(world, leaf).z(), 0.003);
  }
}

TEST(World, EasesAtAPaceThatDoesNotDependOnTheStep) {
  for (const double step : {1.0 / 120, 1.0 / 2000}) {
    World world;
    add_floor(world);
    const World::Handle cube = world.add(Box(1, 1, 1), {.pose = moved_to({0, 0, 0.1})});
    while (world.time() < 0.1) world.step(step);
    EXPECT_NEAR(position(world, cube).z(), 0.27, 0.1);
    while (world.time() < 1) world.step(step);
    EXPECT_NEAR(position(world, cube).z(), 0.5, 1e-3);
    ASSERT_EQ(world.contacts().size(), 4);
    world.set_pose(cube, moved_to({0, 0, 3}));
    EXPECT_TRUE(world.contacts().empty());
  }
}

TEST(World, ALightBodyBearsAHeavyOne) {
  World world({.sleeping = false});
  add_floor(world);
  const World::Handle light = world.add(Box(1, 1, 1), {.pose = moved_to({0, 0, 0.5}), .mass = 1});
  const World::Handle heavy =
      world.add(Box(1, 1, 1), {.pose = moved_to({0.1, 0, 1.6}), .mass = 1000});
  run(world, 3);
  EXPECT_LT((position(world, light) - Vec3(0, 0, 0.5)).norm(), 0.02);
  EXPECT_LT((position(world, heavy) - Vec3(0.1, 0, 1.5)).norm(), 0.03);
  EXPECT_LT(world.velocity(heavy).norm(), 0.02);
}

TEST(World, KinematicBodiesCarryAndPush) {
  World world;
  const World::Handle belt =
      world.add(Box(20, 4, 1), {.type = BodyType::kinematic, .velocity = {1, 0, 0.5}});
  const World::Handle crate = world.add(Box(1, 1, 1), {.pose = moved_to({0, 0, 1})});
  run(world, 2);
  EXPECT_LT((position(world, belt) - Vec3(2, 0, 1)).norm(), 1e-12);
  EXPECT_LT((world.velocity(crate) - Vec3(1, 0, 0.5)).norm(), 1e-3);
  world.set_velocity(belt, Vec3::Zero());
  run(world, 2);
  ASSERT_TRUE(world.is_asleep(crate));
  world.set_angular_velocity(belt, {0, 0, 0.5});
  run(world, 1);
  EXPECT_NEAR(world.angular_velocity(crate).z(), 0.5, 1e-2);
}

TEST(World, IslandsSleepAndWake) {
  World world;
  const World::Handle floor = add_floor(world);
  const Box cube(1, 1, 1);
  const World::Handle low = world.add(cube, {.pose = moved_to({0, 0, 0.5})});
  const World::Handle high = world.add(cube, {.pose = moved_to({0, 0, 1.5})});
  const World::Handle aside = world.add(cube, {.pose = moved_to({5, 0, 0.5})});
  const auto asleep = [&] { return std::array{world.is_asleep(high), world.is_asleep(aside)}; };
  run(world, 2);
  EXPECT_EQ(asleep(), (std::array{true, true}));

  const World::Handle ball =
      world.add(Sphere(0.2), {.pose = moved_to({-1, 0, 0.5}), .velocity = {5, 0, 0}});
  run(world, 0.2);
  EXPECT_EQ(asleep(), (std::array{false, true}));
  world.remove(ball);
  run(world, 2);
  EXPECT_EQ(asleep(), (std::array{true, true}));

  world.remove(low);
  run(world, 2);
  EXPECT_NEAR(position(world, high).z(), 0.5, 1e-3);
  world.apply_impulse(aside, {0, 1000, 0});
  EXPECT_EQ(asleep(), (std::array{true, false}));
  world.set_pose(floor, moved_to({0, 0, -1}));
  run(world, 2);
  EXPECT_NEAR(position(world, high).z(), -0.5, 1e-3);
  world.ignore_pair(floor, high);
  run(world, 1);
  EXPECT_LT(position(world, high).z(), -5);
  EXPECT_NEAR(position(world, aside).z(), -0.5, 1e-3);
}

TEST(World, ReportsContactsThatBeginAndEnd) {
  World world({.sleeping = false});
  const World::Handle floor = add_floor(world);
  const World::Handle box = world.add(Box(1, 1, 1), {.pose = moved_to({2, 0, 1.5}), .mass = 2});
  std::vector<ContactEvent> events;
  const auto listen = [&](int steps) {
    for (int i = 0; i < steps; ++i) {
      world.step(time_step);
      events.insert(events.end(), world.events().begin(), world.events().end());
    }
  };
  listen(120);
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].type, ContactEvent::Type::begin);
  EXPECT_EQ(std::pair(events[0].a, events[0].b), std::pair(floor, box));
  EXPECT_NEAR(events[0].impulse.z(), 2 * std::sqrt(2 * gravity), 2 * gravity * time_step);
  EXPECT_NEAR(events[0].point.z(), 0, 0.01);
  EXPECT_EQ(events[0].normal, Vec3::UnitZ());
  Vec3 support = Vec3::Zero();
  for (const BodyContact& contact : world.contacts()) support += contact.force;
  EXPECT_LT((support - Vec3(0, 0, 2 * gravity)).norm(), 1e-3);

  world.set_velocity(box, {0, 0, 2});
  listen(2);
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[1].type, ContactEvent::Type::end);
  EXPECT_NEAR(events[1].impulse.z(), 2 * gravity, 0.05);
  listen(120);
  world.remove(box);
  listen(1);
  ASSERT_EQ(events.size(), 4);
  EXPECT_EQ(std::pair(events[3].type, events[3].b), std::pair(ContactEvent::Type::end, box));
}

TEST(World, FiltersAndRays) {
  World world;
  world.add(Box(9, 9, 1), {.type = BodyType::fixed, .group = 2});
  const World::Handle ghost = world.add(Sphere(0.5), {.pose = moved_to({2, 0, 1}), .mask = 1});
  const World::Handle ball = world.add(Sphere(0.5), {.pose = moved_to({0, 0, 2}), .id = 42});
  run(world, 1);
  EXPECT_LT(position(world, ghost).z(), -3);
  const Ray down{{0, 0, 5}, -Vec3::UnitZ()};
  ASSERT_EQ(world.cast_ray(down)->body, ball);
  EXPECT_NEAR(world.cast_ray(down)->hit.distance, 3.5, 1e-3);
  EXPECT_NEAR(world.cast_ray(down, 2)->hit.distance, 4.5, 1e-12);
  EXPECT_EQ(world.id(ball), 42);
  EXPECT_EQ(std::unordered_set({ball, ghost, ball}).size(), 2);
}

TEST(World, RefusesWhatIsImpossibleAndStaysAsItWas) {
  World world = mixed_pile(4);
  const World::Handle bolt = world.add(Box(1, 1, 1), {.name = "bolt", .pose = moved_to({9, 0, 0})});
  const World::Handle gone = world.add(Sphere(1));
  world.remove(gone);
  run(world, 0.5);
  World untouched = world;

  const auto expect_refusal = [](const std::string& text, const auto& call,
                                 ErrorCode code = ErrorCode::invalid_argument) {
    EXPECT_THAT(call, throws_error(code, text));
  };
  const auto adding = [&](const Shape& shape, BodyOptions options) {
    options.name = "nut";
    return [=, &world] { world.add(shape, options); };
  };
  const Box box(1, 1, 1);
  const Vec3 bad(0, NAN, 0);
  expect_refusal("body \"nut\": its mass is negative", adding(box, {.mass = -1}));
  expect_refusal("its mass is zero", adding(box, {.mass = 0}));
  expect_refusal("its density is not finite", adding(box, {.density = INFINITY}));
  expect_refusal("its friction is negative", adding(box, {.friction = -1}));
  expect_refusal("its restitution is above 1", adding(box, {.restitution = 1.5}));
  expect_refusal("its velocity is not finite", adding(box, {.velocity = bad}));
  expect_refusal("exceeds the sum", adding(box, {.inertia = Vec3(1, 1, 3).asDiagonal()}));
  expect_refusal("static, yet has a velocity",
                 adding(box, {.type = BodyType::fixed, .velocity = {1, 0, 0}}));
  expect_refusal("half-space cannot be dynamic", adding(HalfSpace(Vec3::UnitZ(), 0), {}));
  expect_refusal("has no area", adding(Sphere(0), {}));
  expect_refusal("body \"nut\": its pose", adding(box, {.pose = moved_to(bad)}),
                 ErrorCode::invalid_pose);
  expect_refusal(
      "body \"bolt\": its pose", [&] { world.set_pose(bolt, moved_to(bad)); },
      ErrorCode::invalid_pose);
  expect_refusal("body \"bolt\": the force", [&] { world.apply_force(bolt, bad); });
  expect_refusal("body \"bolt\": the point", [&] { world.apply_impulse(bolt, Vec3::Ones(), bad); });
  expect_refusal("body 0: it is not dynamic",
                 [&] { world.apply_torque(world.bodies()[0], Vec3::Ones()); });
  expect_refusal("was removed", [&] { world.velocity(gone); });
  expect_refusal("not of this world", [&] { World().wake(bolt); });
  expect_refusal("duration", [&] { world.step(0); });
  expect_refusal("gravity is not finite", [&] { world.set_options({.gravity = bad}); });
  expect_refusal(
      "far too long", [&] { world.step(1e6); }, ErrorCode::limit_exceeded);

  run(world, 0.2);
  run(untouched, 0.2);
  EXPECT_EQ(state_of(world), state_of(untouched));
}

TEST(World, ManyStepSideBySideAsEachWouldAlone) {
  const Model ring(samples::torus(0.5, 0.1));
  std::vector<World> worlds(5);
  std::vector<World*> listed;
  World::Handle last;
  for (World& world : worlds) {
    world.add(HalfSpace(Vec3::UnitZ(), 0), {.type = BodyType::fixed});
    last = world.add(ring, {.pose = moved_to({0, 0, 0.6}),
                            .angular_velocity = {static_cast<double>(listed.size()), 1, 0}});
    listed.push_back(&world);
  }
  World alone = worlds.back();
  step_all(listed, time_step, 60);
  for (int i = 0; i < 60; ++i) alone.step(time_step);
  EXPECT_EQ(alone.pose(last).matrix(), worlds.back().pose(last).matrix());

  listed.push_back(listed[0]);
  EXPECT_THROW(step_all(listed, time_step), Error);
  listed.back() = nullptr;
  EXPECT_THROW(step_all(listed, time_step), Error);
  listed.pop_back();
  EXPECT_THROW(step_all(listed, -1), Error);
  EXPECT_EQ(worlds[0].time(), alone.time());
}

}  // namespace
}  // namespace graze::test
