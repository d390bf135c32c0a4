#include <cmath>

#include "io/scene/scene_checks.hpp"
#include "support/errors.hpp"
#include "support/poses.hpp"

namespace graze::test {
namespace {

/// Four balls at the origin. The last two share a name.
std::string balls_with(const std::string& key, const std::string& items) {
  return R"({"shapes": {"ball": {"type": "sphere", "radius": 1}}, "bodies": [
      {"name": "arm", "shape": "ball"}, {"name": "hand", "shape": "ball"},
      {"name": "twin", "shape": "ball"}, {"name": "twin", "shape": "ball"}], ")" +
         key + "\": [" + items + "]}";
}

SceneFile scene_of_every_joint() {
  return parse_scene(balls_with("joints", R"(
      {"name": "elbow", "type": "hinge", "a": "arm", "b": "hand", "anchor": [1, 2, 3],
       "axis": [0, -0.0, 2], "limits": [-1, null], "friction": 0.5, "collide": true,
       "follows": {"joint": "lift", "ratio": -2, "offset": 0.1}},
      {"name": "lift", "type": "slider", "b": 2, "break_force": 7, "break_torque": 8,
       "damping": 9, "start": -10,
       "drive": {"position": 1, "velocity": 2, "stiffness": 3, "damping": 4, "max_force": 5}},
      {"type": "ball", "a": 2, "b": 3, "limits": [0, 0.5]},
      {"type": "distance", "b": "arm", "anchor_b": [0, 0, 1], "follows": {"joint": 4}},
      {"type": "slider", "b": "hand", "drive": {}, "frames": {"b": {"position": [1, 0, 0]}}},
      {"type": "fixed", "a": 3, "b": 0})"));
}

TEST(SceneJoints, AreReadAndSavedBitForBit) {
  SceneFile expected = parse_scene(balls_with("joints", ""));
  expected.joints = {{0,
                      1,
                      {.name = "elbow",
                       .type = JointType::hinge,
                       .anchor = {1, 2, 3},
                       .axis = {0, -0.0, 2},
                       .limits = JointLimits{.lower = -1},
                       .friction = 0.5,
                       .collide = true},
                      SceneFile::Leader{1, -2, 0.1}},
                     {std::nullopt,
                      2,
                      {.name = "lift",
                       .type = JointType::slider,
                       .drive = Drive{1, 2, 3, 4, 5},
                       .break_force = 7,
                       .break_torque = 8,
                       .damping = 9,
                       .start = -10}},
                     {2, 3, {.type = JointType::ball, .limits = JointLimits{0, 0.5}}},
                     {std::nullopt,
                      0,
                      {.type = JointType::distance, .anchor_b = Vec3(0, 0, 1)},
                      SceneFile::Leader{4}},
                     {std::nullopt,
                      1,
                      {.type = JointType::slider,
                       .frames = JointFrames{.b = moved_to({1, 0, 0})},
                       .drive = Drive{}}},
                     {3, 0}};
  expect_same_scene(scene_of_every_joint(), expected);
  expect_same_scene(saved_and_loaded(expected), expected);
}

TEST(SceneJoints, FillAWorldInTheirOrder) {
  const World world = make_world(scene_of_every_joint());
  const std::vector<JointHandle> joints = world.joints();
  ASSERT_EQ(joints.size(), 6);
  EXPECT_EQ(world.options(joints[2]).name, "joints[2]");
  EXPECT_EQ(world.bodies(joints[2]).first, world.bodies()[2]);
  EXPECT_EQ(world.bodies(joints[2]).second, world.bodies()[3]);
  const Follows follows = world.options(joints[0]).follows.value_or(Follows{});
  EXPECT_EQ(follows.joint, joints[1]);
  EXPECT_EQ(follows.ratio, -2);
  EXPECT_EQ(follows.offset, 0.1);
  EXPECT_EQ(world.options(joints[3]).limits.value_or(JointLimits{}).upper, JointLimits{}.upper)
      << "a distance joint that follows another is no rod";
}

TEST(SceneJoints, AFaultInAFileNamesTheJoint) {
  const auto expect = [](const std::string& keys, const std::string& cause) {
    const std::string text =
        balls_with("joints", R"({"name": "knee", "type": "hinge", )" + keys + R"(},
            {"name": "hip", "type": "hinge", "b": "arm"})");
    for (const std::string& part :
         {cause, std::string("joint \"knee\""), std::string("joints[0]")}) {
      EXPECT_THAT([&] { parse_scene(text); }, throws_error(ErrorCode::malformed_file, part));
    }
  };
  expect(R"("a": "arm")", "b: the key is missing");
  expect(R"("b": "leg")", R"(b: there is no "leg" in bodies)");
  expect(R"("b": "twin")", R"("twin" is the name of both bodies[2] and bodies[3])");
  expect(R"("b": 4)", "b: expected a whole number from 0 to 3");
  expect(R"("a": "arm", "b": 0)", "it joins a body to itself");
  expect(R"("b": 0, "axis": [0, 0, 0])", "its axis is zero");
  expect(R"("b": 0, "limits": [1, -1])", "its lower limit is above its upper limit");
  expect(R"("b": 0, "follows": {"joint": "toe"})", R"(there is no "toe" in joints)");
  expect(R"("b": 0, "follows": {"joint": "knee"})", "cycle");
  expect(R"("b": 0, "drive": {"stifness": 1})", "drive.stifness: unknown key");
  expect(R"("b": 0, "frames": {}, "axis": [1, 0, 0])", "not both");
  const std::string ring = balls_with("joints", R"(
      {"name": "x", "type": "hinge", "b": 0, "follows": {"joint": "y"}},
      {"name": "y", "type": "hinge", "b": 1, "follows": {"joint": "x"}})");
  EXPECT_THAT([&] { parse_scene(ring); },
              throws_error(ErrorCode::malformed_file, R"(joint "y": it would follow itself)"));
}

TEST(SceneJoints, AFaultInCodeNamesTheJoint) {
  const ScratchFolder folder;
  const auto expect = [&](SceneFile::Joint joint, const std::string& cause) {
    joint.options.name = "knee";
    joint.options.type = JointType::hinge;
    const SceneFile scene{.bodies = {{Sphere(1)}}, .joints = {joint}};
    const auto refused =
        throws_error(ErrorCode::invalid_argument, "joints[0]: joint \"knee\": " + cause);
    EXPECT_THAT([&] { make_world(scene); }, refused);
    EXPECT_THAT([&] { save_scene(folder.path() / "scene.json", scene); }, refused);
  };
  expect({.b = 1}, "there is no bodies[1]");
  expect({.follows = SceneFile::Leader{1}}, "there is no joints[1]");
  expect({.options = {.follows = Follows{}}}, "its options name a leader by a handle");
  expect({.options = {.break_force = NAN}}, "its breaking force");
  expect({.keyframes = {{1}}}, "keyframes: only a joint with a drive");
}

TEST(ScenePairs, AreReadSavedAndPassedOn) {
  const SceneFile scene = parse_scene(balls_with("pairs", R"(
      {"a": "arm", "b": "hand", "ignore": true},
      {"a": 3, "b": 2, "material": {"friction": 1, "restitution": 0.5, "rolling_friction": 2,
                                    "spinning_friction": 3, "stiffness": 4, "damping": 5}})"));
  SceneFile expected = parse_scene(balls_with("pairs", ""));
  expected.pairs = {{0, 1}, {3, 2, ContactMaterial{1, 0.5, 2, 3, 4, 5}}};
  expect_same_scene(scene, expected);
  expect_same_scene(saved_and_loaded(scene), expected);
  EXPECT_EQ(make_scene(scene).overlapping_pairs().size(), 5);
}

TEST(ScenePairs, AFaultNamesThePair) {
  const auto expect = [](const std::string& pairs, const std::string& cause) {
    EXPECT_THAT([&] { parse_scene(balls_with("pairs", pairs)); },
                throws_error(ErrorCode::malformed_file, cause));
  };
  expect(R"({"a": 0, "b": 1})", "pairs[0]: a pair takes either");
  expect(R"({"a": 0, "b": 1, "ignore": true, "material": {}})", "pairs[0]: a pair takes either");
  expect(R"({"a": 0, "b": "arm", "ignore": true})", "pairs[0]: it pairs a body with itself");
  expect(R"({"a": 0, "b": "leg", "ignore": true})", R"(pairs[0].b: there is no "leg")");
  expect(R"({"a": 0, "b": 1, "ignore": true}, {"a": 1, "b": 0, "material": {}})",
         "pairs[1]: it has the same bodies as pairs[0]");
}

}  // namespace
}  // namespace graze::test
