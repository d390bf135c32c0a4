// Motion against closed forms.

#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/worlds.hpp"

namespace graze::test {
namespace {

using std::numbers::pi;

void expect_same_mass(const MassProperties& found, const MassProperties& expected, double error) {
  EXPECT_NEAR(found.mass, expected.mass, error * expected.mass);
  EXPECT_LT((found.center - expected.center).norm(), error);
  EXPECT_LT((found.inertia - expected.inertia).norm(), error * expected.inertia.norm());
}

TEST(Mass, MatchesClosedForms) {
  const MassProperties brick{12, Vec3::Zero(), Vec3(13, 10, 5).asDiagonal()};
  TriangleMesh mesh = samples::box({1, 2, 3}, 2);
  expect_same_mass(mass_properties(Box(1, 2, 3), 2), brick, 1e-12);
  expect_same_mass(mass_properties(ConvexHull(mesh.vertices), 2), brick, 1e-12);
  expect_same_mass(mass_properties(Model(mesh), 2), brick, 1e-12);
  expect_same_mass(mass_properties(Model(mesh, {.solid = true, .scale = {-1, 1, 1}}), 2), brick,
                   1e-12);
  std::swap(mesh.triangles[3][0], mesh.triangles[3][1]);
  expect_same_mass(mass_properties(solid_of(transformed(mesh, 1, {1e4, 0, 0})), 2),
                   {12, {1e4, 0, 0}, brick.inertia}, 1e-9);
  const Pose across(Eigen::AngleAxisd(pi / 2, Vec3::UnitY()));
  const Compound halves(
      {{Box(1, 2, 1), moved_to({0, 0, 1})}, {Box(2, 2, 1), moved_to({0, 0, -0.5}) * across}});
  expect_same_mass(mass_properties(halves, 2), brick, 1e-12);

  const double ring = 2 * pi * pi * 0.04;
  expect_same_mass(mass_properties(solid_of(samples::torus(1, 0.2, 128, 64))),
                   {ring, Vec3::Zero(), (ring * Vec3(0.525, 0.525, 1.03)).asDiagonal()}, 0.005);
}

TEST(Mass, OfPrimitivesMatchesTheirHulls) {
  Random random(1);
  for (const Shape& shape : std::vector<Shape>{Sphere(0.7), Capsule(0.4, 1.5), Cylinder(0.6, 0.9),
                                               Cone(0.6, 1.4), Ellipsoid(0.5, 0.7, 0.9)}) {
    std::vector<Vec3> points(2500);
    for (Vec3& point : points) point = closest_point(shape, origin, 1.5 * random.direction()).point;
    expect_same_mass(mass_properties(ConvexHull(points)), mass_properties(shape), 0.02);
  }
  const SupportShape ball([](const Vec3& direction) { return Vec3(0.7 * direction); });
  expect_same_mass(mass_properties(ball), mass_properties(Sphere(0.7)), 0.01);
}

TEST(Mass, OfAnOpenMeshIsThatOfAShell) {
  const TriangleMesh plate{{{0, 0, 0}, {4, 0, 0}, {4, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 3, 2}}};
  const Eigen::Matrix3d inertia = (Vec3(1, 16, 17) * 0.08 / 12).asDiagonal();
  expect_same_mass(mass_properties(Model(plate)), {0.08, {2, 0.5, 0}, inertia}, 1e-12);
  expect_same_mass(mass_properties(Box(4, 1, 0)), {0.08, Vec3::Zero(), inertia}, 1e-12);
}

TEST(Physics, APartWithAHoleIsSolidWithoutBeingAsked) {
  TriangleMesh mesh = samples::box({1, 1, 1}, 4);
  mesh.triangles.pop_back();
  World world = weightless();
  const World::Handle part = world.add(Model(mesh), {.density = 2});
  const World::Handle buried = world.add(Sphere(0.05), {.pose = moved_to({0.4, 0, 0})});
  EXPECT_NEAR(world.mass_properties(part).mass, 2, 1e-12);
  EXPECT_FALSE(world.shape(part).get_if<Model>()->options().solid);
  run(world, 3);
  EXPECT_GT(position(world, buried).x() - position(world, part).x(), 0.54);
}

TEST(Physics, FreeFallIsAParabola) {
  World world;
  const World::Handle body = world.add(Box(1, 2, 3), {.velocity = {1, 2, 3}});
  run(world, 2);
  EXPECT_LT((position(world, body) - Vec3(2, 4, 6 - 2 * gravity)).norm(), 1e-10);
  EXPECT_NEAR(world.velocity(body).z(), 3 - 2 * gravity, 1e-10);
  EXPECT_NEAR(world.time(), 2, 1e-12);
}

TEST(Physics, ForcesImpulsesAndDamping) {
  World world = weightless();
  const World::Handle ball = world.add(Sphere(1), {.mass = 5});
  world.apply_force(ball, {10, 0, 0}, Vec3(0, 1, 0));
  world.apply_torque(ball, {0, 0, 4});
  world.step(0.1);
  world.step(0.1);
  EXPECT_LT((world.velocity(ball) - Vec3(0.2, 0, 0)).norm(), 1e-12);
  EXPECT_LT((world.angular_velocity(ball) - Vec3(0, 0, -0.3)).norm(), 1e-12);
  world.apply_impulse(ball, {0, 5, 0}, position(world, ball) + Vec3(1, 0, 0));
  world.apply_angular_impulse(ball, {2, 0, 0});
  EXPECT_LT((world.velocity(ball) - Vec3(0.2, 1, 0)).norm(), 1e-12);
  EXPECT_LT((world.angular_velocity(ball) - Vec3(1, 0, 2.2)).norm(), 1e-12);

  const World::Handle damped = world.add(Sphere(1), {.pose = moved_to({9, 9, 9}),
                                                     .velocity = {1, 0, 0},
                                                     .angular_velocity = {0, 1, 0},
                                                     .linear_damping = 2,
                                                     .angular_damping = 3});
  run(world, 1);
  EXPECT_NEAR(world.velocity(damped).x(), std::exp(-2), 1e-5);
  EXPECT_NEAR(world.angular_velocity(damped).y(), std::exp(-3), 1e-5);
}

TEST(Physics, BounceHeightIsTheSquareOfTheRestitution) {
  for (const Shape& shape :
       std::vector<Shape>{Sphere(0.5), Box(1, 1, 1), solid_of(samples::box({1, 1, 1}))}) {
    for (const double restitution : {0.0, 0.3, 0.8, 1.0}) {
      World world;
      world.add(solid_of(samples::box({9, 9, 1})),
                {.type = BodyType::fixed, .pose = moved_to({0, 0, -1})});
      const World::Handle body =
          world.add(shape, {.pose = moved_to({0.3, 0.2, 2}), .restitution = restitution});
      run(world, 0.66);
      double top = -1;
      for (int i = 0; i < 100; ++i) {
        world.step(time_step);
        top = std::max(top, position(world, body).z());
      }
      EXPECT_NEAR(top, 2 * restitution * restitution, 0.003) << int(shape.type());
    }
  }
}

TEST(Physics, DampingGivesATerminalSpeed) {
  for (const double rate : {20.0, 1000.0}) {
    World world({.sleeping = false});
    const World::Handle body = world.add(Sphere(1), {.linear_damping = rate});
    run(world, 1);
    EXPECT_NEAR(world.velocity(body).z() * rate, -gravity, 1e-6);
  }
}

TEST(Physics, ABounceNeverGainsEnergy) {
  Random random(5);
  for (int trial = 0; trial < 40; ++trial) {
    World world = weightless();
    add_floor(world, trial % 4);
    world.add(Box(0.1, 0.2, 1), {.pose = moved_to({0, 0, 0.6}) * random.pose(0),
                                 .velocity = random.point(2) - Vec3(0, 0, 4),
                                 .angular_velocity = random.point(5),
                                 .restitution = 1});
    const double before = Totals(world).energy;
    run(world, 0.4);
    EXPECT_LT(Totals(world).energy, 1.02 * before);
  }
}

TEST(Physics, SlidingStartsWhereTheSlopeExceedsTheFriction) {
  for (const Shape& block :
       std::vector<Shape>{Box(1, 1, 0.4), solid_of(samples::box({1, 1, 0.4}, 3))}) {
    for (const double slope : {0.39, 0.41, 0.6}) {
      const Vec3 downhill(0.6, 0.8, 0);
      const Vec3 pull = gravity * (slope * downhill - Vec3::UnitZ()).normalized();
      World world({.gravity = pull, .sleeping = false});
      add_floor(world, 0.2);
      const World::Handle body = world.add(block, {.pose = moved_to({0, 0, 0.2}), .friction = 0.8});
      run(world, 2);
      const double speed = 2 * -pull.z() * std::max(slope - 0.4, 0.0);
      EXPECT_LT((world.velocity(body) - speed * downhill).norm(), 0.01 * speed + 1e-3) << slope;
    }
  }
}

TEST(Physics, StoppingDistanceAtAnyScale) {
  for (const double size : {1.0, 0.002, 500.0}) {
    World world;
    const Vec3 velocity = std::sqrt(size) * Vec3(3, -4, 0);
    world.add(Model(samples::box(size * Vec3(12, 12, 1), 20)),
              {.type = BodyType::fixed, .pose = moved_to({0, 0, -0.7 * size})});
    const World::Handle body =
        world.add(solid_of(samples::box(size * Vec3(1, 1, 0.4))), {.velocity = velocity});
    run(world, 1.2 * std::sqrt(size));
    const Vec3 expected = velocity * velocity.norm() / (2 * 0.5 * gravity);
    EXPECT_LT((position(world, body) - expected).norm(), 0.005 * expected.norm()) << size;
  }
}

TEST(Physics, RollingDownASlope) {
  const Pose lying(Eigen::AngleAxisd(pi / 2, Vec3::UnitX()));
  const TriangleMesh ramp = samples::box({40, 4, 1}, 10);
  for (const auto& [shape, share] :
       std::vector<std::pair<Shape, double>>{{Sphere(0.5), 5.0 / 7}, {Cylinder(0.5, 1), 2.0 / 3}}) {
    for (const Shape& floor : std::vector<Shape>{Box(40, 4, 1), solid_of(ramp)}) {
      World world({.gravity = gravity * Vec3(std::sin(0.3), 0, -std::cos(0.3))});
      world.add(floor, {.type = BodyType::fixed, .pose = moved_to({0, 0, -1})});
      const World::Handle body = world.add(shape, {.pose = lying});
      run(world, 3);
      const double speed = 3 * share * gravity * std::sin(0.3);
      EXPECT_NEAR(world.velocity(body).x(), speed, 0.002 * speed);
      EXPECT_NEAR(world.angular_velocity(body).y(), speed / 0.5, 0.004 * speed);
    }
  }
}

TEST(Physics, CollisionsKeepMomentum) {
  Random random(2);
  for (int trial = 0; trial < 10; ++trial) {
    World world = weightless();
    const double restitution = trial % 2 == 0 ? 0 : 0.7;
    world.add(solid_of(samples::torus(0.5, 0.2, 24, 8)), {.pose = random.pose(0.1),
                                                          .angular_velocity = random.point(3),
                                                          .mass = 3,
                                                          .restitution = restitution});
    const World::Handle knot = world.add(
        solid_of(transformed(samples::knot(0.6, 40, 6), 1, {0.2, 0, 0})),
        {.pose = moved_to({-2, 0.3, 0}) * random.pose(0), .velocity = {5, 0, 0}, .mass = 1});
    const Totals before(world);
    run(world, 1);
    const Totals after(world);
    EXPECT_LT(world.velocity(knot).x(), 4.9);
    EXPECT_LT((after.momentum - before.momentum).norm(), 1e-12);
    EXPECT_LT((after.angular_momentum - before.angular_momentum).norm(), 0.03);
    EXPECT_LT(after.energy, before.energy);
  }
  World world = weightless();
  const World::Handle light =
      world.add(Sphere(0.5), {.velocity = {4, 0, 0}, .mass = 1, .restitution = 1});
  const World::Handle heavy = world.add(Sphere(0.5), {.pose = moved_to({2, 0, 0}), .mass = 3});
  run(world, 1);
  EXPECT_NEAR(world.velocity(light).x(), -2, 1e-4);
  EXPECT_NEAR(world.velocity(heavy).x(), 2, 1e-4);
}

TEST(Physics, TumblingKeepsAngularMomentumAndEnergy) {
  World world = weightless();
  const Vec3 center(1, 2, 3);
  const World::Handle body = world.add(solid_of(transformed(samples::box({0.2, 1, 2}), 1, center)),
                                       {.angular_velocity = {0.01, 10, 0.01}});
  const Totals before(world);
  double lowest = 1;
  for (int i = 0; i < 1200; ++i) {
    world.step(time_step);
    lowest = std::min(lowest, world.pose(body).linear()(1, 1));
  }
  EXPECT_LT(lowest, -0.99) << "a spin about the middle axis flips over";
  EXPECT_LT((Totals(world).angular_momentum / before.angular_momentum.norm() -
             before.angular_momentum.normalized())
                .norm(),
            1e-10);
  EXPECT_NEAR(Totals(world).energy / before.energy, 1, 1e-4);
  EXPECT_LT((world.pose(body) * center - center).norm(), 1e-10);
}

TEST(Physics, ASpinningCapsuleTumblesAsABoxOfItsInertiaDoes) {
  World world = weightless();
  BodyOptions options{.pose = Random(1).pose(0), .angular_velocity = {3, -40, 25}};
  const World::Handle capsule = world.add(Capsule(0.2, 0.7), options);
  options.pose.translation().x() += 9;
  options.mass = world.mass_properties(capsule).mass;
  options.inertia = world.mass_properties(capsule).inertia;
  const World::Handle box = world.add(Box(1, 1, 1), options);
  run(world, 1);
  EXPECT_LT((world.pose(capsule).linear() - world.pose(box).linear()).norm(), 1e-9);
  EXPECT_LT((world.angular_velocity(capsule) - world.angular_velocity(box)).norm(), 1e-8);
}

TEST(Physics, APileNeverGainsEnergy) {
  World world = mixed_pile(16, 1, {.sleeping = false});
  const double start = Totals(world).energy;
  std::vector<double> energies;
  for (int i = 0; i < 480; ++i) {
    world.step(time_step);
    energies.push_back(Totals(world).energy);
  }
  double least = start;
  for (const double energy : energies) {
    // Undoing an overlap lifts a body, by up to a tolerance.
    EXPECT_LT(energy - least, 5e-4 * (start - energies.back()));
    least = std::min(least, energy);
  }
  for (const World::Handle body : world.bodies()) EXPECT_LT(position(world, body).norm(), 1.8);
}

}  // namespace
}  // namespace graze::test
