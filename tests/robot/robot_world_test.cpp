#include <gtest/gtest.h>

#include "graze/io.hpp"
#include "robot/drawn_robots.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

constexpr double robot_step = 1.0 / 120;

void run_for(World& world, double seconds) {
  for (int i = 0; i < std::lround(seconds / robot_step); ++i) world.step(robot_step);
}

Robot example_robot(const std::string& folder, const std::string& name) {
  const auto root = shared_data_dir() / "robots/example-robot-data/robots" / folder;
  return load_robot(root / "urdf" / (name + ".urdf"), {.srdf = root / "srdf" / (name + ".srdf")});
}

Robot bundled_arm() {
  return load_robot(source_dir() / "data/arm/arm.urdf",
                    {.srdf = source_dir() / "data/arm/arm.srdf"});
}

/// Each hinge's torque must be the derivative of the potential energy.
void expect_to_bear_its_weight(const Robot& robot, const Configuration& pose) {
  World world({.sleeping = false});
  const WorldRobot added = add_robot(world, robot, {.configuration = pose});
  run_for(world, 1);
  const Configuration held = added.configuration(world);
  for (Eigen::Index i = 0; i < std::ssize(held); ++i) {
    const RobotVariable& variable = robot.variables()[i];
    EXPECT_NEAR(held[i], pose[i], 0.01) << variable.name;
    if (!variable.is_angle) continue;
    double torque = 0;
    for (std::size_t link = 0; link < robot.links().size(); ++link) {
      const MassProperties mass = robot.links()[link].inertial.value_or(MassProperties());
      torque += 9.81 * mass.mass * robot.jacobian(held, link, mass.center)(2, i);
    }
    const JointState state = world.state(added.joint(variable.name));
    EXPECT_EQ(state.position, held[i]) << variable.name;
    EXPECT_NEAR(state.torque.dot(state.axis), torque, 0.002 + 0.002 * std::abs(torque))
        << variable.name;
  }
}

TEST(RobotInWorld, TheArmBearsItsWeightEvenAfterWholeTurns) {
  expect_to_bear_its_weight(bundled_arm(), {0.3, 0.8, 0.9, 1, -0.7, 10, 0.02});
}

TEST(RobotInWorld, BodiesStartAndStayWhereTheKinematicsPutThem) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Robot robot = drawn_robot(random, 1);
    const RobotWorldOptions options{.base = random.pose(1),
                                    .has_free_base = seed % 2 == 0,
                                    .configuration = drawn_configuration(random, robot, 1),
                                    .self_collision = false};
    World world({.gravity = Vec3::Zero()});
    const WorldRobot added = add_robot(world, robot, options);
    run_for(world, 0.05);
    const std::vector<Pose> poses = plain_link_poses(robot, options.configuration, options.base);
    const std::vector<StoredPose> again =
        robot.link_poses(added.configuration(world), options.base);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const StoredPose pose = added.link_pose(world, robot.links()[i].name);
      EXPECT_LT((pose.matrix() - poses[i].matrix()).norm(), 1e-6) << seed;
      EXPECT_LT((again[i].matrix() - poses[i].matrix()).norm(), 1e-6) << seed;
    }
  }
}

TEST(RobotInWorld, EffortsLimitsAndDampingHold) {
  RobotDescription made{.links = {{"post"}, {"weight", {}, MassProperties{2}}},
                        .joints = {{.name = "lift",
                                    .type = RobotJointType::prismatic,
                                    .parent = "post",
                                    .child = "weight",
                                    .lower = -5,
                                    .upper = 0,
                                    .max_effort = 10}}};
  const auto fall = [&](bool is_driven, double seconds) {
    World world;
    const WorldRobot added = add_robot(world, Robot(made), {.is_driven = is_driven});
    run_for(world, seconds);
    return world.state(added.joint("lift"));
  };
  EXPECT_NEAR(fall(true, 1).velocity, 10.0 / 2 - 9.81, 0.05);
  EXPECT_NEAR(fall(true, 2).position, -5, 1e-3);
  made.joints[0].damping = 40;
  EXPECT_NEAR(fall(false, 1).velocity, -2 * 9.81 / 40, 1e-3);
  EXPECT_NEAR(fall(true, 1).velocity, (10 - 2 * 9.81) / 40, 1e-3);
}

/// A ball that slides up from the middle of another, which it leaves at 0.2.
Robot ball_on_post(double travel) {
  return Robot(RobotDescription{.links = {{"post", {{Sphere(0.1), Pose::Identity()}}},
                                          {"carriage", {}, MassProperties{1}},
                                          {"ball", {{Sphere(0.1), Pose::Identity()}}}},
                                .joints = {{.name = "turn",
                                            .type = RobotJointType::continuous,
                                            .parent = "post",
                                            .child = "carriage"},
                                           {.name = "lift",
                                            .type = RobotJointType::prismatic,
                                            .parent = "carriage",
                                            .child = "ball",
                                            .lower = 0,
                                            .upper = travel}}});
}

double resting_height(double travel, double start) {
  World world;
  const WorldRobot added =
      add_robot(world, ball_on_post(travel), {.configuration = {0, start}, .is_driven = false});
  run_for(world, 1);
  return added.configuration(world)[1];
}

TEST(RobotInWorld, LinksCollideWhereverTheyStart) {
  for (const double start : {0.1, 0.1995, 0.2, 0.3})
    EXPECT_NEAR(resting_height(1, start), 0.2, 0.01) << start;
}

TEST(RobotInWorld, LinksThatOverlapAtTheStartAndInMostPosturesPassThroughEachOther) {
  EXPECT_NEAR(resting_height(0.25, 0.1), 0, 0.01);
  EXPECT_NEAR(resting_height(0.25, 0.1995), 0.2, 0.01);
}

TEST(RobotInWorld, ARefusedRobotLeavesNothingBehind) {
  World world;
  EXPECT_THAT([&] { add_robot(world, bundled_arm(), {.stiffness = -1}); },
              throws_error(ErrorCode::invalid_argument, "waist"));
  EXPECT_EQ(world.size(), 0U);
}

TEST(RobotInWorld, TheArmOfASceneFileMovesABlock) {
  const SceneFile scene = load_scene(source_dir() / "data/arm/pick.json");
  World world = make_world(scene);
  while (world.time() < 5) {
    apply_keyframes(scene, world, scene.time_step);
    world.step(scene.time_step);
  }
  EXPECT_LT((world.pose(world.bodies()[1]).translation() - Vec3(0.4, 0.2, 0.019)).norm(), 0.003);
}

class RealRobotInWorld : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(shared_data_dir() / "robots")) GTEST_SKIP() << "there is no folder of robots";
  }
};

TEST_F(RealRobotInWorld, ThePandaBearsItsWeight) {
  expect_to_bear_its_weight(example_robot("panda_description", "panda"),
                            {0.2, 0.4, -0.3, -1.8, 0.5, 3.5, 0.7, 0.02});
}

TEST_F(RealRobotInWorld, ThePandasHandLeavesItsForearmAndDoesNotGoBackIn) {
  const auto folder = shared_data_dir() / "robots/panda_problems";
  const Robot panda = load_robot(folder / "panda.urdf", {.srdf = folder / "panda.srdf"});
  const RobotChecker checker(panda, Scene());
  const auto least_gap = [&](const Configuration& pose) {
    double least = 0;
    for (const RobotDistance& pair : checker.distances(pose, 0))
      least = std::min(least, pair.separation.distance);
    return least;
  };
  Configuration folded = panda.configuration(), open = folded;
  open[5] = 1.5;
  ASSERT_LT(least_gap(folded), -0.01);
  World world;
  const WorldRobot added = add_robot(world, panda);
  for (const Configuration& target : {open, folded}) {
    added.set_targets(world, target);
    run_for(world, 0.5);
    EXPECT_GT(least_gap(added.configuration(world)), -0.002);
  }
}

TEST_F(RealRobotInWorld, ThePandaLiftsAScan) {
  const Robot panda = example_robot("panda_description", "panda");
  // The fingers close on the brick's flat sides. Pinched by its rounded ends, it would swivel.
  Configuration pose{0, 0.3, 0, -2.3, 0, 2.6, -M_PI / 4, 0.04};
  const Vec3 grip = panda.link_poses(pose)[panda.link_index("panda_hand_tcp")].translation();
  const Model scan(load_mesh(shared_data_dir() / "parts/ycb/foam_brick.ply"), {.solid = true});
  const MeshSummary size = summarize(scan.mesh());
  World world;
  const Vec3 shift = grip - (size.min + size.max) / 2;
  const World::Handle object =
      world.add(scan, {.pose = moved_to(shift), .mass = 0.1, .friction = 0.8});
  world.add(HalfSpace({0, 0, 1}, shift.z() + size.min.z()), {.type = BodyType::fixed, .mask = 1});
  const WorldRobot added =
      add_robot(world, panda, {.configuration = pose, .friction = 0.8, .group = 2});
  for (const auto& [variable, change] : {std::pair{7, -0.025}, {1, -0.3}}) {
    for (int i = 0; i < 60; ++i) {
      pose[variable] += change / 60;
      added.set_targets(world, pose);
      world.step(robot_step);
    }
  }
  run_for(world, 0.3);
  const double rise = added.link_pose(world, "panda_hand_tcp").translation().z() - grip.z();
  const Vec3 center = world.pose(object) * Vec3((size.min + size.max) / 2);
  EXPECT_GT(rise, 0.1);
  EXPECT_NEAR(center.z() - grip.z(), rise, 0.005);
}

TEST_F(RealRobotInWorld, AnymalStands) {
  const Robot anymal = example_robot("anymal_c_simple_description", "anymal");
  World world({.sleeping = false});
  world.add(HalfSpace({0, 0, 1}, 0), {.type = BodyType::fixed, .friction = 1});
  const WorldRobot added = add_robot(world, anymal,
                                     {.base = moved_to({0, 0, 0.56}),
                                      .has_free_base = true,
                                      .configuration = anymal.named_pose("standing")});
  run_for(world, 2);
  const Pose base = added.link_pose(world, "base");
  EXPECT_NEAR(base.translation().z(), 0.53, 0.02);
  EXPECT_GT(base(2, 2), 0.999);
  double weight = 0, support = 0;
  for (const RobotLink& link : anymal.links())
    weight += link.inertial ? 9.81 * link.inertial->mass : 0;
  for (const BodyContact& contact : world.contacts()) support += std::abs(contact.force.z());
  EXPECT_NEAR(support, weight, 0.01 * weight);
}

}  // namespace
}  // namespace graze::test
