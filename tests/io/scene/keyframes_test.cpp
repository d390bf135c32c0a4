#include "io/scene/scene_checks.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

SceneFile scene_with_keyframes() {
  return parse_scene(R"({"gravity": [0, 0, 0], "bodies": [
      {"motion": "kinematic", "velocity": [1, 0, 0], "keyframes": [
        {"time": 0.25, "velocity": [0, 2, 0]},
        {"time": 0.75, "velocity": [0, 4, 0], "angular_velocity": [0, 0, 3], "ramp": true},
        {"time": 0.75, "velocity": [0, 0, 0], "ramp": true}]},
      {"name": "ram", "shape": {"type": "sphere", "radius": 0.1}, "mass": 1}],
    "joints": [{"type": "slider", "b": "ram", "axis": [1, 0, 0],
      "drive": {"position": 0.5, "stiffness": 1e6, "damping": 1e5}, "keyframes": [
        {"time": 0.3, "position": 1}, {"time": 0.5}, {"time": 1, "position": 2, "ramp": true},
        {"time": 1.5, "velocity": 3}]}]})");
}

void run_keyframes(const SceneFile& scene, World& world, int steps, double duration) {
  for (int step = 0; step < steps; ++step) {
    apply_keyframes(scene, world, duration);
    world.step(duration);
  }
}

TEST(Keyframes, KeepWhatTheyLeaveOutAndAreSavedBitForBit) {
  const SceneFile scene = scene_with_keyframes();
  SceneFile expected = scene;
  expected.bodies[0].keyframes = {
      {0.25, {0, 2, 0}}, {0.75, {0, 4, 0}, {0, 0, 3}, true}, {0.75, {0, 0, 0}, {0, 0, 3}, true}};
  expected.joints[0].keyframes = {{0.3, 1}, {0.5, 1}, {1, 2, 0, true}, {1.5, 2, 3}};
  expect_same_scene(scene, expected);
  expect_same_scene(saved_and_loaded(scene), expected);
}

TEST(Keyframes, MoveABodyAsFarAtAnyStep) {
  const SceneFile scene = scene_with_keyframes();
  for (const int steps : {1, 3, 7, 120}) {
    World world = make_world(scene);
    run_keyframes(scene, world, steps, 1.0 / steps);
    const StoredPose pose = world.pose(world.bodies()[0]);
    EXPECT_LT((pose.translation() - Vec3(0.25, 1.5, 0)).norm(), 1e-12) << steps;
    EXPECT_NEAR(Eigen::AngleAxisd(pose.linear()).angle(), 1.5, 1e-9) << steps;
  }
}

TEST(Keyframes, GiveADriveItsStepsAndRamps) {
  const SceneFile scene = scene_with_keyframes();
  World world = make_world(scene);
  const auto expect_after = [&](int steps, double position, double velocity) {
    run_keyframes(scene, world, steps, 0.1);
    const Drive drive = world.options(world.joints()[0]).drive.value_or(Drive{});
    EXPECT_NEAR(drive.position, position, 1e-12) << world.time();
    EXPECT_NEAR(drive.velocity, velocity, 1e-12) << world.time();
  };
  expect_after(3, 0.5, 0);  // Three steps of 0.1 end just after 0.3.
  expect_after(1, 1, 0);
  expect_after(2, 1.2, 2);
  expect_after(4, 2, 2);
  // Without the ramp's rate, the damping would hold the body back by 0.2.
  EXPECT_NEAR(world.state(world.joints()[0]).position, 2, 0.01);
  expect_after(5, 2, 0);
  expect_after(1, 2, 3);
}

TEST(Keyframes, SpreadABriefRampOverItsStep) {
  SceneFile scene = scene_with_keyframes();
  scene.joints[0].keyframes = {{0.049, 0.5}, {0.051, 1.5, 0, true}};
  World world = make_world(scene);
  apply_keyframes(scene, world, 0.1);
  const Drive drive = world.options(world.joints()[0]).drive.value_or(Drive{});
  EXPECT_EQ(drive.position, 1.5);
  EXPECT_NEAR(drive.velocity, 10, 1e-9);
}

TEST(Keyframes, LetBodiesSleepAndWakeThem) {
  SceneFile scene = scene_with_keyframes();
  scene.options = {};
  scene.joints[0].keyframes = {{5, 1}};
  World world = make_world(scene);
  run_keyframes(scene, world, 490, 0.01);
  EXPECT_TRUE(world.is_asleep(world.bodies()[1]));
  run_keyframes(scene, world, 210, 0.01);
  EXPECT_NEAR(world.state(world.joints()[0]).position, 1, 0.001);
}

TEST(Keyframes, PassOverWhatTookThePlaceOfABodyOrJoint) {
  const SceneFile scene = scene_with_keyframes();
  World world = make_world(scene);
  world.remove(world.joints()[0]);
  world.remove(world.bodies()[0]);
  const World::Handle body = world.add({.type = BodyType::kinematic});
  const JointHandle joint =
      world.add_joint(body, world.bodies()[1], {.type = JointType::hinge, .drive = Drive{}});
  run_keyframes(scene, world, 1, 0.1);
  EXPECT_EQ(world.velocity(body), Vec3::Zero());
  EXPECT_EQ(world.options(joint).drive.value_or(Drive{1}).position, 0);
}

TEST(Keyframes, NameTheirFaults) {
  const auto expect = [](const std::string& body, const std::string& cause) {
    EXPECT_THAT([&] { parse_scene(R"({"bodies": [{)" + body + "}]}"); },
                throws_error(ErrorCode::malformed_file, "bodies[0].keyframes" + cause));
  };
  expect(R"("motion": "static", "keyframes": [{"time": 1}])", ": only a kinematic body");
  expect(R"("motion": "kinematic", "keyframes": [{}])", "[0].time: the key is missing");
  expect(R"("motion": "kinematic", "keyframes": [{"time": -1}])", "[0].time: expected a time of");
  expect(R"("motion": "kinematic", "keyframes": [{"time": 2}, {"time": 1}])",
         "[1].time: expected a time of at least 2");

  SceneFile scene = scene_with_keyframes();
  World world = make_world(scene);
  EXPECT_THAT([&] { apply_keyframes(scene, world, -1); },
              throws_error(ErrorCode::invalid_argument, "duration"));
  scene.bodies[0].keyframes[1].time = 0;
  EXPECT_THAT([&] { make_world(scene); },
              throws_error(ErrorCode::invalid_argument, "bodies[0]\": keyframes[1].time"));
}

}  // namespace
}  // namespace graze::test
