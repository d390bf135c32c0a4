#include <gtest/gtest.h>

#include "graze/io.hpp"
#include "robot/drawn_robots.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

TEST(Kinematics, PosesFollowTheDefinitionOfEveryJoint) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const Robot robot = drawn_robot(random, 1);
    const Pose base = random.pose(1);
    const Configuration values = drawn_configuration(random, robot, 1, seed % 10 == 0 ? 30 : 1);
    const std::vector<Pose> expected = plain_link_poses(robot, values, base);
    const std::vector<StoredPose> poses = robot.link_poses(values, base);
    for (std::size_t i = 0; i < poses.size(); ++i)
      ASSERT_LT((poses[i].matrix() - expected[i].matrix()).norm(), 1e-11) << seed;
  }
}

TEST(Kinematics, JacobiansAreTheDerivativesOfPoses) {
  constexpr double step = 1e-6;
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Robot robot = drawn_robot(random, 1);
    const Pose base = random.pose(1);
    const Vec3 point = random.point(0.2);
    const Configuration values = drawn_configuration(random, robot, 1);
    const LinkJacobian columns = robot.jacobian(values, robot.links().size() - 1, point, base);
    for (Eigen::Index i = 0; i < columns.cols(); ++i) {
      Configuration less = values, more = values;
      less[i] -= step;
      more[i] += step;
      const Pose p = plain_link_poses(robot, less, base).back();
      const Pose q = plain_link_poses(robot, more, base).back();
      const Eigen::AngleAxisd turn(q.linear() * p.linear().transpose());
      EXPECT_LT((Vec3(columns.col(i).head(3)) - (q * point - p * point) / (2 * step)).norm(), 1e-7);
      EXPECT_LT((Vec3(columns.col(i).tail(3)) - turn.angle() * turn.axis() / (2 * step)).norm(),
                1e-7);
    }
  }
}

/// What Pinocchio 4.1 gives for a link, with variable i at sin(1 + i) times 2 radians or 0.03, and
/// moving at the rate cos(2 i).
struct PinocchioValues {
  const char *file, *link;
  Vec3 position, turned_1_2_3, velocity, angular_velocity;
};

void expect_as_pinocchio(const std::filesystem::path& folder,
                         std::initializer_list<PinocchioValues> cases) {
  for (const PinocchioValues& known : cases) {
    SCOPED_TRACE(known.file);
    const Robot robot = load_robot(folder / known.file);
    Eigen::VectorXd values(robot.variables().size()), rates(values.size());
    for (Eigen::Index i = 0; i < values.size(); ++i) {
      values[i] = std::sin(1.0 + i) * (robot.variables()[i].is_angle ? 2 : 0.03);
      rates[i] = std::cos(2.0 * i);
    }
    const std::size_t link = robot.link_index(known.link);
    const Pose pose = robot.link_poses(values)[link];
    const Eigen::Matrix<double, 6, 1> twist = robot.jacobian(values, link).lazyProduct(rates);
    EXPECT_LT((pose.translation() - known.position).norm(), 1e-11);
    EXPECT_LT((pose.linear() * Vec3(1, 2, 3) - known.turned_1_2_3).norm(), 1e-11);
    EXPECT_LT((twist.head<3>() - known.velocity).norm(), 1e-11);
    EXPECT_LT((twist.tail<3>() - known.angular_velocity).norm(), 1e-11);
  }
}

TEST(Kinematics, TheBundledArmAgreesWithPinocchio) {
  expect_as_pinocchio(source_dir(), {{"data/arm/arm.urdf",
                                      "right_finger",
                                      {-0.121446870866, 0.531394636429, -0.030629871810},
                                      {-3.529089500114, -0.216427803034, -1.224208440692},
                                      {-0.328408881772, 0.054555830323, 1.252106803691},
                                      {1.728209630635, 1.327033797320, 0.456702719787}},
                                     {"data/arm/arm.urdf",
                                      "tool",
                                      {-0.162064460831, 0.516249054817, -0.041084105155},
                                      {-3.529089500114, -0.216427803034, -1.224208440692},
                                      {-0.527678935511, 0.038722042878, 0.458328748818},
                                      {1.728209630635, 1.327033797320, 0.456702719787}}});
}

TEST(Kinematics, RealRobotsAgreeWithPinocchio) {
  if (!exists(shared_data_dir() / "robots")) GTEST_SKIP() << "there is no folder of robots";
  expect_as_pinocchio(shared_data_dir() / "robots",
                      {{"example-robot-data/robots/panda_description/urdf/panda.urdf",
                        "panda_rightfinger",
                        {-0.100847289880, 0.300114010721, -0.013240088417},
                        {-1.790927501895, 1.904081923337, 2.677134795295},
                        {-0.165385820166, 0.123753218678, 0.185363486832},
                        {1.587021051709, -1.289393488279, 1.930416991893}},
                       {"example-robot-data/robots/ur_description/urdf/ur5_robot.urdf",
                        "tool0",
                        {-0.033710334405, -0.425865823604, -0.697201530554},
                        {2.927282178649, -0.840113113271, 2.173759187094},
                        {0.376530558875, 0.504987566825, -0.270595538285},
                        {-0.257198584961, 0.713175658246, 0.683949373186}},
                       {"example-robot-data/robots/pr2_description/urdf/pr2.urdf",
                        "l_gripper_r_finger_tip_link",
                        {0.209328810990, 0.022783885901, 0.626271321857},
                        {-2.532756889428, 2.606077970997, -0.890786252777},
                        {0.164029896656, 0.055142532664, 0.604499252145},
                        {-0.090390131388, 0.869434339575, 1.636496424388}},
                       {"example-robot-data/robots/anymal_c_simple_description/urdf/anymal.urdf",
                        "RH_FOOT",
                        {0.010217547391, 0.202833899359, 0.383415313730},
                        {-1.202895869040, -1.661898556426, -3.129078892645},
                        {-0.147610096258, -0.288725148790, 0.183975414694},
                        {0.660316708247, -0.274762136652, 0.524238724461}},
                       {"so100/so100.urdf",
                        "jaw",
                        {0.072457815603, -0.056155556556, 0.028856258715},
                        {-3.368775797148, -1.158332338911, -1.144384472625},
                        {0.108742248167, 0.084476232247, -0.021640155349},
                        {0.758764998405, -0.312064087998, 1.355932762815}}});
}

RobotDescription two_links() {
  return {.links = {{"a", {{Sphere(1)}}}, {"b", {{Sphere(1)}}}},
          .joints = {{.name = "j",
                      .type = RobotJointType::revolute,
                      .parent = "a",
                      .child = "b",
                      .lower = 1,
                      .upper = 2}}};
}

TEST(RobotModel, AVariableThatIsLeftOutIsAtItsNearerLimit) {
  const Robot robot(two_links());
  EXPECT_EQ(robot.configuration(), Configuration{1});
  EXPECT_TRUE(robot.is_within_limits({2}));
  EXPECT_FALSE(robot.is_within_limits(robot.configuration({{"j", 3}})));
}

TEST(RobotModel, PairsFollowTheListOrElseTheJoints) {
  RobotDescription made = two_links();
  made.links.insert(made.links.end(), {{"fixed", {{Sphere(1)}}}, {"far", {{Sphere(1)}}}});
  made.joints.push_back({"k", RobotJointType::fixed, "b", "fixed"});
  made.joints.push_back({"l", RobotJointType::continuous, "fixed", "far"});
  const auto pairs = [&] {
    const Robot robot(made);
    return std::vector{robot.is_pair(0, 1), robot.is_pair(2, 0), robot.is_pair(1, 2),
                       robot.is_pair(0, 3)};
  };
  EXPECT_EQ(pairs(), (std::vector{false, false, false, true}));
  made.disabled_pairs = std::vector{DisabledPair{"far", "a"}};
  EXPECT_EQ(pairs(), (std::vector{true, true, false, false}));
}

TEST(RobotModel, BadInputIsRefusedByName) {
  using Edit = void (*)(RobotDescription&);
  const std::vector<std::pair<Edit, const char*>> cases{
      {[](auto& made) { made.links[1].name = "a"; }, "more than one link \"a\""},
      {[](auto& made) { made.joints[0].child = "c"; }, "joint \"j\": the robot has no link \"c\""},
      {[](auto& made) { made.joints.clear(); }, "no joints lead from link \"a\" to link \"b\""},
      {[](auto& made) { made.joints[0].parent = "b"; }, "link \"b\" hangs on a loop"},
      {[](auto& made) { made.joints[0].axis.setZero(); }, "its axis is zero"},
      {[](auto& made) { made.joints[0].lower = 3; }, "lower limit is above"},
      {[](auto& made) { made.joints[0].mimic = {"j"}; }, "mimics itself"},
      {[](auto& made) {
         made.groups = {{"g", {"x"}}};
       },
       "group \"g\": the robot has no joint"},
      {[](auto& made) {
         made.disabled_pairs = std::vector{DisabledPair{"a", "x"}};
       },
       "no link \"x\""}};
  for (const auto& [edit, message] : cases) {
    RobotDescription made = two_links();
    edit(made);
    EXPECT_THAT([&] { return Robot(made); }, throws_error(ErrorCode::invalid_argument, message));
  }
  const Robot robot(two_links());
  EXPECT_THAT(([&] {
                robot.link_poses({1, 2});
              }),
              throws_error(ErrorCode::invalid_argument, "needs 1"));
  EXPECT_THAT([&] { robot.link_poses({endless}); },
              throws_error(ErrorCode::invalid_argument, "variable \"j\" is not finite"));
}

}  // namespace
}  // namespace graze::test
