// Joints as a program uses them.

#include <tbb/task_arena.h>

#include "dynamics/trial.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

World::Handle add_cube(World& world, const Vec3& place, const std::string& name = "") {
  return world.add(Box(1, 1, 1), {.name = name, .pose = moved_to(place), .mass = 2});
}

TEST(Joints, ComeAndGoWithTheirBodies) {
  World world;
  const World::Handle upper = add_cube(world, {0, 0, 0});
  const World::Handle lower = add_cube(world, {0, 0, -0.5});
  const JointHandle hook =
      world.add_joint({}, upper, {.type = JointType::ball, .anchor = {0, 0, 1}});
  const JointHandle weld = world.add_joint(upper, lower, {});
  run(world, 2);
  EXPECT_NEAR(position(world, lower).z(), -0.5, 1e-6) << "joined bodies do not collide";
  EXPECT_NEAR(world.state(hook).force.z(), 4 * gravity, 1e-3);
  EXPECT_EQ(world.bodies(weld), std::pair(std::optional(upper), lower));
  ASSERT_TRUE(world.is_asleep(upper));
  world.wake(lower);
  EXPECT_FALSE(world.is_asleep(upper));
  run(world, 2);

  const World saved = world;
  world.remove(upper);
  EXPECT_TRUE(world.joints().empty());
  run(world, 1);
  EXPECT_NEAR(position(world, lower).z(), -0.5 - gravity / 2, 1e-6);
  world = saved;
  world.remove(weld);
  EXPECT_TRUE(world.contains(hook) && !world.contains(weld));
  run(world, 1);
  EXPECT_LT(position(world, lower).z(), -5);
}

TEST(Joints, TakeTargetsAndForcesEachStep) {
  World world = weightless();
  const World::Handle cube = add_cube(world, Vec3::Zero());
  const JointHandle slider =
      world.add_joint({}, cube, {.type = JointType::slider, .axis = {0, 3, 0}});
  for (int i = 0; i < 120; ++i) {
    world.apply_force(slider, 6);
    world.step(time_step);
  }
  EXPECT_NEAR(world.state(slider).force.y(), 6, 1e-9);
  run(world, 1);
  EXPECT_NEAR(world.state(slider).position, 1.5 + 3, 1e-9);

  world.set_drive(slider, Drive{.stiffness = 1e30});
  for (int i = 1; i <= 60; ++i) {
    world.set_target(slider, 4.5 - i * time_step);
    world.step(time_step);
  }
  EXPECT_NEAR(position(world, cube).y(), 4, 1e-6);
  EXPECT_NEAR(world.state(slider).velocity, -1, 1e-4);
  world.set_drive(slider, std::nullopt);
  world.set_limits(slider, JointLimits{0, 3});
  run(world, 5);
  EXPECT_NEAR(position(world, cube).y(), 0, 1e-3);
}

TEST(Joints, FramesThatAreApartAreEasedTogether) {
  World world = weightless();
  const World::Handle cube = add_cube(world, Vec3::Zero());
  const Pose place = turned_at({1, 2, 0}, 1, Vec3::UnitX());
  const Pose grip = moved_to({0.5, 0, 0});
  world.add_joint({}, cube, {.frames = JointFrames{place, grip}});
  run(world, 1);
  EXPECT_LT(((Pose(world.pose(cube)) * grip).matrix() - place.matrix()).norm(), 1e-3);
  EXPECT_LT(world.velocity(cube).norm(), 1e-3);
}

TEST(Joints, CountAHingesTurnsFromItsStartAndHandThemOn) {
  World world = weightless();
  const World::Handle rotor =
      world.add(Capsule(0.1, 1),
                {.pose = Pose(Eigen::AngleAxisd(4, Vec3::UnitZ())), .angular_velocity = {0, 0, 9}});
  const JointHandle hinge =
      world.add_joint({}, rotor, {.type = JointType::hinge, .frames = JointFrames{}, .start = 4});
  EXPECT_NEAR(world.state(hinge).position, 4, 1e-12);
  run(world, 1);
  const JointOptions options = world.options(hinge);
  world.remove(hinge);
  EXPECT_NEAR(world.state(world.add_joint({}, rotor, options)).position, 13, 1e-9);
}

TEST(Joints, BreakAboveTheirStrength) {
  World world;
  const World::Handle cube = add_cube(world, Vec3::Zero());
  const JointHandle weld =
      world.add_joint({}, cube, {.name = "tack", .break_force = 2.1 * gravity});
  run(world, 1);
  ASSERT_TRUE(world.contains(weld));
  world.apply_impulse(cube, {10, 0, 0});
  world.step(time_step);
  ASSERT_EQ(world.broken_joints().size(), 1);
  EXPECT_EQ(world.broken_joints()[0].name, "tack");
  EXPECT_FALSE(world.contains(weld));
  EXPECT_NEAR(world.velocity(cube).x(), 5, 1e-9);
  world.step(time_step);
  EXPECT_TRUE(world.broken_joints().empty());
}

TEST(Joints, FollowAKinematicCrankThroughWholeTurns) {
  World world;
  const World::Handle crank =
      world.add({.type = BodyType::kinematic, .angular_velocity = {0, 0, 30}});
  const JointHandle shaft = world.add_joint({}, crank, {.type = JointType::hinge});
  const World::Handle rack = world.add({.mass = 1, .inertia = Eigen::Matrix3d::Identity()});
  world.add_joint({}, rack, {.type = JointType::slider, .follows = Follows{shaft, 0.1}});
  run(world, 2);
  EXPECT_NEAR(world.state(shaft).position, 60, 1e-9);
  EXPECT_NEAR(position(world, rack).z(), 6, 1e-4);
}

TEST(Joints, AreTheSameOnAnyThreadCountAndFromASavedCopy) {
  World world = mixed_pile(16);
  const std::vector<World::Handle> bodies = world.bodies();
  for (std::size_t i = 1; i + 1 < bodies.size(); i += 2)
    world.add_joint(bodies[i], bodies[i + 1],
                    {.type = JointType::ball, .anchor = position(world, bodies[i])});
  run(world, 0.5);
  World copy = world;
  tbb::task_arena(1).execute([&] { run(world, 0.3); });
  tbb::task_arena(4).execute([&] { run(copy, 0.3); });
  for (const JointHandle joint : world.joints())
    EXPECT_EQ(world.state(joint).force, copy.state(joint).force);
}

TEST(Joints, RefuseWhatIsImpossibleByName) {
  World world;
  const World::Handle a = add_cube(world, Vec3::Zero());
  const World::Handle b = add_cube(world, {2, 0, 0});
  const auto expect_refusal = [](const std::string& text, const auto& call) {
    EXPECT_THAT(call, throws_error(ErrorCode::invalid_argument, "joint \"knee\": " + text));
  };
  const auto adding = [&](World::Handle first, JointOptions options) {
    options.name = "knee";
    if (options.type == JointType::fixed) options.type = JointType::hinge;
    return [=, &world] { world.add_joint(first, b, options); };
  };
  expect_refusal("it joins a body to itself", adding(b, {}));
  expect_refusal("one of its bodies", adding({}, {}));
  expect_refusal("its axis is zero", adding(a, {.axis = Vec3::Zero()}));
  expect_refusal("its anchor is not finite", adding(a, {.anchor = {NAN, 0, 0}}));
  expect_refusal("its lower limit is above", adding(a, {.limits = JointLimits{1, -1}}));
  expect_refusal("its drive's damping is negative", adding(a, {.drive = Drive{.damping = -1}}));
  expect_refusal("only a hinge", adding(a, {.type = JointType::ball, .drive = Drive{}}));
  expect_refusal("a second anchor", adding(a, {.type = JointType::distance}));
  expect_refusal("the joint that it follows", adding(a, {.follows = Follows{}}));
  EXPECT_TRUE(world.joints().empty());

  const JointHandle knee = world.add_joint(a, b, {.name = "knee", .type = JointType::hinge});
  const JointHandle hip =
      world.add_joint({}, a, {.type = JointType::hinge, .follows = Follows{knee}});
  expect_refusal("it would follow itself", [&] { world.set_follows(knee, Follows{hip}); });
  expect_refusal("it has no drive", [&] { world.set_target(knee, 1); });
  expect_refusal("the force is not finite", [&] { world.apply_force(knee, NAN); });
  world.remove(knee);
  EXPECT_FALSE(world.options(hip).follows);
  EXPECT_THAT([&] { world.state(knee); }, throws_error(ErrorCode::invalid_argument, "was removed"));
}

}  // namespace
}  // namespace graze::test
