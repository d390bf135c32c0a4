// The sample arm at its table: what it carries, its groups, and its pairs.

#include <gtest/gtest.h>

#include "graze/io.hpp"
#include "robot/drawn_robots.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

class ArmCell : public testing::Test {
 protected:
  ArmCell() {
    table = scene.add(Box(2, 2, 0.1), moved_to({0, 0, -0.051}), {.id = 1});
    block = scene.add(Model(samples::box(Vec3::Constant(0.04)), {.solid = true}),
                      moved_to({0.4, -0.2, 0.019}), {.id = 7, .group = 2});
  }

  const std::filesystem::path folder = source_dir() / "data" / "arm";
  const Robot arm = load_robot(folder / "arm.urdf", {.srdf = folder / "arm.srdf"});
  const Configuration pick{-0.4636, 0.9132, 1.4958, 0, 0.7326, -0.4636};
  const Configuration above{-0.4636, 0.6722, 1.4438, 0, 1.0256, -0.4636};
  RobotCheckerOptions options{.group = "arm", .posture = arm.named_pose("pick")};
  Scene scene;
  Scene::Handle table, block;
};

TEST_F(ArmCell, AnObjectIsLiftedOffItsTableButNotPushedIntoIt) {
  for (const double clearance : {0.0, 0.0005}) {
    options.clearance = clearance;
    RobotChecker checker(arm, scene, options);
    EXPECT_EQ(checker.colliding_pairs(pick).size(), 2U);  // The fingers grip it.
    checker.attach(block, "tool", pick);
    EXPECT_TRUE(checker.is_free(pick));
    EXPECT_TRUE(checker.is_free(pick, above));
    Configuration slid = pick;
    slid[0] += 0.3;
    EXPECT_TRUE(checker.is_free(pick, slid));
    const std::optional<EdgeBlock> pressed =
        checker.first_block(pick, between(pick, above, -0.005));
    ASSERT_TRUE(pressed);
    EXPECT_EQ(pressed->a.body.id, 7U);
    EXPECT_EQ(pressed->b.body.handle, table);
  }
}

TEST_F(ArmCell, AnObjectThatIsDeepInItsTableStaysBlocked) {
  scene.move(block, moved_to({0.4, -0.2, 0.01}));
  RobotChecker checker(arm, scene, options);
  checker.attach(block, "tool", pick);
  EXPECT_FALSE(checker.is_free(pick));
  checker.allow(block, table);
  EXPECT_TRUE(checker.is_free(pick));
}

TEST_F(ArmCell, AnAttachedObjectKeepsItsFiltersAndIsLeftWhereItIs) {
  RobotChecker checker(arm, scene, options);
  const RobotChecker before = checker;
  checker.attach(block, "tool", pick);
  const Pose lifted = checker.pose(block, above);
  EXPECT_NEAR(lifted.translation().z(), 0.139, 1e-4);
  const Scene::Handle speck = scene.add(Sphere(0.001), lifted, {.id = 9});
  const auto is_free_with = [&](const auto& edit) {
    Scene edited = scene;
    edit(edited);
    checker.set_scene(edited);
    return checker.is_free(above);
  };
  EXPECT_TRUE(is_free_with([&](Scene& all) { all.set_groups(speck, 1, 1); }));
  EXPECT_TRUE(is_free_with([&](Scene& all) { all.ignore_pair(speck, block); }));
  EXPECT_TRUE(is_free_with([](Scene& all) {
    all.set_pair_filter([](const auto&, const auto& b) { return b.id != 9; });
  }));
  EXPECT_TRUE(is_free_with([&](Scene& all) {
    all.set_shape(block, Compound({{Sphere(0.001), moved_to({0.01, 0, 0})}}));
  }));
  EXPECT_FALSE(is_free_with([](Scene&) {}));
  EXPECT_THAT([&] { checker.set_scene({}); },
              throws_error(ErrorCode::invalid_argument, "attached"));

  checker.detach(block, above);
  EXPECT_TRUE(checker.attached().empty());
  EXPECT_TRUE(checker.scene().pose(block).isApprox(StoredPose(lifted)));
  EXPECT_EQ(checker.scene().options(block).id, 7U);
  EXPECT_TRUE(before.is_free(above));
}

TEST_F(ArmCell, AGroupIsCheckedOnlyWhereItMovesSomething) {
  scene.move(table, moved_to({0, 0, -0.04}));
  RobotChecker checker(arm, scene, options);
  EXPECT_TRUE(checker.is_free(above));
  const Configuration whole = checker.whole_configuration(above);
  checker.set_options({});
  EXPECT_EQ(checker.first_block(whole, whole)->a.link, arm.link_index("base"));
  checker.allow("base", table);
  EXPECT_TRUE(checker.is_free(whole, whole));
  checker.allow("upper_arm", "forearm", false);
  EXPECT_FALSE(checker.is_free(whole));
}

TEST_F(ArmCell, PairsThatAreSaidNeverToTouchDoNot) {
  RobotDescription made = arm.description();
  made.links[0].shapes.push_back({Sphere(0.05), moved_to({0, 0, 0.16})});
  const std::vector<DisabledPair> pairs = find_disabled_pairs(Robot(made), {.samples = 200});
  const auto reason = [&](const std::string& a, const std::string& b) {
    const auto found =
        std::ranges::find_if(pairs, [&](const auto& p) { return p.a == a && p.b == b; });
    return found != pairs.end() ? found->reason : "";
  };
  EXPECT_EQ(reason("base", "turret"), "Adjacent");
  EXPECT_EQ(reason("base", "upper_arm"), "Always");
  EXPECT_EQ(reason("forearm", "left_finger"), "Never");
  EXPECT_EQ(reason("base", "palm"), "");

  const RobotChecker checker{Robot(made)};
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    Configuration values;
    for (const RobotVariable& variable : arm.variables())
      values.push_back(
          random.uniform(std::max(variable.lower, -4.0), std::min(variable.upper, 4.0)));
    for (const auto& [a, b] : checker.colliding_pairs(values))
      ASSERT_NE(reason(arm.links()[*a.link].name, arm.links()[*b.link].name), "Never");
  }
}

}  // namespace
}  // namespace graze::test
