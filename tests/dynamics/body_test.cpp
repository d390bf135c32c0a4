// Pads, belts, sensors and materials, and changes to a body that is running.

#include <stdexcept>

#include "dynamics/trial.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

TEST(Bodies, ASoftPadSinksByItsLoadOverItsStiffness) {
  draw(
      [](Trial& t) {
        const double s = t.size(0.05, 1);
        const double mass = t.size(0.1, 100);
        const double sag = s * t.size(1e-4, 0.05);
        const double stiffness = mass * gravity / sag;
        t.add(t.block({9 * s, 9 * s, s}), {0, 0, -s / 2},
              {.type = BodyType::fixed,
               .contact_stiffness = stiffness,
               .contact_damping = std::sqrt(stiffness * mass)});
        const auto body =
            t.add(t.one_of<Shape>({Sphere(s / 2), t.cube(s)}), {0, 0, 0.51 * s}, {.mass = mass});
        t.run(2);
        EXPECT_NEAR(t.at(body).z(), s / 2 - sag, 0.02 * sag);
      },
      8);
}

TEST(Bodies, AnUndampedPadGivesTheEnergyBack) {
  World world;
  world.add(HalfSpace(Vec3::UnitZ(), 0), {.type = BodyType::fixed, .contact_stiffness = 400});
  const World::Handle ball = world.add(Sphere(0.5), {.pose = moved_to({0, 0, 1}), .mass = 1});
  run(world, 0.6);
  ASSERT_GT(position(world, ball).z(), 0.5);
  EXPECT_NEAR(Totals(world).energy, gravity, 0.02 * gravity);
}

TEST(Bodies, ABeltCarriesACrate) {
  draw(
      [](Trial& t) {
        t.add(t.block({20, 4, 1}), {0, 0, -0.5},
              {.type = BodyType::fixed, .surface_velocity = {2, 0, 0}});
        const auto crate = t.add(t.block({1, 1, 0.5}), {0, 0, 0.25});
        t.run(2);
        EXPECT_NEAR(t.at(crate).x(), 2 * 2 - 2 * 2 / gravity, 0.002);
      },
      2);
}

TEST(Bodies, APairMayHaveAMaterialOfItsOwn) {
  World world;
  const World::Handle floor = add_floor(world);
  const World::Handle puck =
      world.add(Box(1, 1, 0.2), {.pose = moved_to({0, 0, 0.1}), .velocity = {8, 0, 0}});
  world.set_material(puck, floor, ContactMaterial{.friction = 0.1});
  run(world, 1);
  EXPECT_NEAR(world.velocity(puck).x(), 8 - 0.1 * gravity, 1e-3);
  world.set_material(floor, puck, std::nullopt);
  world.set_friction(puck, 0.08);
  run(world, 1);
  EXPECT_NEAR(world.velocity(puck).x(), 8 - 0.3 * gravity, 1e-3);
  EXPECT_TRUE(world.events().empty());
  EXPECT_THAT([&] { world.set_material(puck, floor, ContactMaterial{.restitution = 2}); },
              throws_error(ErrorCode::invalid_argument, "restitution is above 1"));
}

TEST(Bodies, ASensorSeesWhatPassesAndStopsNothing) {
  for (const double speed : {3.0, 3000.0}) {
    World world = weightless();
    const World::Handle gate =
        world.add(Box(0.1, 4, 4), {.type = BodyType::fixed, .is_sensor = true});
    const World::Handle ball =
        world.add(Sphere(0.2), {.pose = moved_to({-1, 0, 0}), .velocity = {speed, 0, 0}});
    std::vector<ContactEvent::Type> seen;
    for (int i = 0; i < 120; ++i) {
      world.step(time_step);
      for (const ContactEvent& event : world.events()) {
        EXPECT_EQ(std::pair(event.a, event.b), std::pair(gate, ball));
        seen.push_back(event.type);
      }
    }
    EXPECT_EQ(seen, (std::vector{ContactEvent::Type::begin, ContactEvent::Type::end}));
    EXPECT_EQ(world.velocity(ball).x(), speed);
  }
}

TEST(Bodies, OverlapNoMoreThanIsAllowed) {
  for (const double allowed : {2e-4, 0.02}) {
    World world = mixed_pile(8, 1, {.allowed_overlap = allowed});
    double deepest = 0;
    for (int i = 0; i < 80; ++i) {
      world.step(time_step);
      for (const auto& pair : world.scene().contacts())
        deepest = std::max(deepest, pair.contacts[0].depth);
    }
    EXPECT_LT(deepest, allowed);
  }
}

TEST(Bodies, ChangeTheirTypeAndShapeWhileTheyRun) {
  World world;
  add_floor(world);
  const World::Handle shelf =
      world.add(Box(2, 2, 1), {.type = BodyType::fixed, .pose = moved_to({0, 0, 3}), .id = 7});
  const World::Handle cube = world.add(Box(1, 1, 1), {.pose = moved_to({0, 0, 4})});
  run(world, 2);
  ASSERT_TRUE(world.is_asleep(cube));
  world.set_type(shelf, BodyType::dynamic);
  run(world, 2);
  EXPECT_NEAR(position(world, cube).z(), 1.5, 1e-3);
  world.set_shape(shelf, Box(2, 2, 0.5));
  run(world, 2);
  EXPECT_NEAR(position(world, cube).z(), 1, 1e-3);
  EXPECT_NEAR(world.mass_properties(shelf).mass, 2000, 1e-9);
  EXPECT_THAT([&] { world.set_shape(shelf, HalfSpace(Vec3::UnitZ(), 0)); },
              throws_error(ErrorCode::invalid_argument, "half-space cannot be dynamic"));

  const auto found = world.scene().colliding_bodies(Sphere(0.1), moved_to({0.9, 0, 0.3}));
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].id, 7);
  EXPECT_EQ(world.body_of(found[0]), shelf);
}

TEST(Bodies, MayHaveNoShape) {
  World world;
  add_floor(world);
  const World::Handle ghost = world.add({.mass = 1, .inertia = Eigen::Matrix3d::Identity()});
  run(world, 1);
  EXPECT_NEAR(position(world, ghost).z(), -gravity / 2, 1e-9);
  EXPECT_FALSE(world.has_shape(ghost));
  EXPECT_EQ(world.scene().size(), 1);
  EXPECT_THAT([&] { world.add({.mass = 1}); },
              throws_error(ErrorCode::invalid_argument, "needs a mass and an inertia"));
}

TEST(Bodies, ASupportShapeThatThrowsLeavesTheWorldAsItWas) {
  bool throws = false;
  World world = mixed_pile(4);
  const World::Handle own = world.add(SupportShape([&](const Vec3& direction) {
    if (throws) throw std::runtime_error("mine");
    return Vec3(0.3 * direction);
  }));
  run(world, 0.7);
  World untouched = world;
  throws = true;
  EXPECT_THROW(world.step(0.1), std::runtime_error);
  throws = false;
  EXPECT_EQ(world.time(), untouched.time());
  run(world, 0.2);
  run(untouched, 0.2);
  for (const World::Handle body : world.bodies())
    EXPECT_EQ(position(world, body), position(untouched, body));
  EXPECT_LT(position(world, own).z(), -0.5);
}

}  // namespace
}  // namespace graze::test
