#include <gtest/gtest.h>

#include <cstdlib>

#include "graze/graze.hpp"
#include "graze/io.hpp"
#include "io/mesh/file_text.hpp"
#include "samples.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

std::string urdf_with(const std::string& collision, const std::string& more = "") {
  return R"(<robot name="r"><link name="a"><collision>)" + collision + "</collision></link>" +
         more + "</robot>";
}

std::string mesh_urdf(const std::string& name) {
  return urdf_with(R"(<geometry><mesh scale="1 -2 3" filename=")" + name + R"("/></geometry>)");
}

const std::string urdf_ball = R"(<geometry><sphere radius="1"/></geometry>)";

std::string urdf_joint(const std::string& name, const std::string& type, const std::string& parent,
                       const std::string& more = "") {
  return "<link name='" + name + "'><collision>" + urdf_ball +
         "</collision></link><joint name='to_" + name + "' type='" + type + "'><parent link='" +
         parent + "'/><child link='" + name + "'/>" + more + "</joint>";
}

class RobotFiles : public testing::Test {
 protected:
  RobotFiles() {
    for (const char* name : {"ws/src/pkg/urdf", "ws/src/pkg/my meshes", "prefix/share/pkg", "far"})
      std::filesystem::create_directories(folder.path() / name);
    TriangleMesh open = samples::box(Vec3::Ones(), 8);
    open.triangles.pop_back();
    folder.write("ws/src/pkg/my meshes/m.obj", samples::obj_text(open));
    folder.write("prefix/share/pkg/installed.obj", samples::obj_text(open));
  }

  const ScratchFolder folder;
};

TEST_F(RobotFiles, MeshesAreFoundScaledAndSolid) {
  const std::string absolute = (folder.path() / "ws/src/pkg/my meshes/m.obj").string();
  for (const std::string& name : std::vector<std::string>{
           "package://pkg/my meshes/m.obj", "package://renamed/my%20meshes/m.obj",
           "package://my meshes/m.obj", "../my meshes/m.obj", "my meshes\\m.obj", absolute,
           "file://" + absolute}) {
    const Robot robot = load_robot(folder.write("ws/src/pkg/urdf/r.urdf", mesh_urdf(name)));
    const Shape& shape = robot.links()[0].shapes[0].shape;
    EXPECT_TRUE(contains(shape, Pose::Identity(), {0.4, 0.9, 1.4})) << name;
    EXPECT_FALSE(contains(shape, Pose::Identity(), {0.6, 0, 0})) << name;
  }
}

TEST_F(RobotFiles, PackagesComeFromOptionsAndFromRos) {
  const auto urdf = folder.write("far/r.urdf", mesh_urdf("package://pkg/my meshes/m.obj"));
  EXPECT_THAT([&] { load_robot(urdf); },
              throws_error(ErrorCode::unreadable_file, "link \"a\": mesh \"package://pkg/my"));
  EXPECT_THAT(
      [&] {
        load_robot(urdf, {.packages = {{"pkg", "/nowhere"}}});
      },
      throws_error(ErrorCode::unreadable_file, "/nowhere/my meshes/m.obj"));
  EXPECT_NO_THROW(load_robot(urdf, {.packages = {{"pkg", folder.path() / "ws/src/pkg"}}}));

  folder.write("ws/src/pkg/package.xml", "<package><name> pkg </name></package>");
  setenv("ROS_PACKAGE_PATH", ("/nowhere:" + (folder.path() / "ws").string()).c_str(), 1);
  setenv("AMENT_PREFIX_PATH", (folder.path() / "prefix").c_str(), 1);
  EXPECT_NO_THROW(load_robot(urdf));
  EXPECT_NO_THROW(parse_robot(mesh_urdf("package://pkg/installed.obj")));
  unsetenv("ROS_PACKAGE_PATH");
  unsetenv("AMENT_PREFIX_PATH");
  // The same path in the file's own package is not the mesh of another.
  EXPECT_THAT(
      [&] {
        parse_robot(mesh_urdf("package://other/my meshes/m.obj"), {}, folder.path() / "ws/src/pkg");
      },
      throws_error(ErrorCode::unreadable_file, "package other"));
}

TEST(Urdf, VisualShapesMatterOnlyIfTheyAreAskedFor) {
  const std::string text =
      "<robot><link name='a'><visual><geometry><mesh filename='no.stl'/></geometry>"
      "</visual><collision><geometry><capsule radius='1' length='2'/></geometry>"
      "</collision></link></robot>";
  EXPECT_EQ(parse_robot(text).links()[0].shapes[0].shape.type(), ShapeType::capsule);
  EXPECT_THAT([&] { parse_robot(text, {}, {}, {.visual = true}); },
              throws_error(ErrorCode::unreadable_file, "no.stl"));
}

TEST(Urdf, NoShapeIsDroppedOrMisplaced) {
  const auto link = [](const std::string& text) {
    return "<robot><link name='a'>" + text + "</link></robot>";
  };
  const std::string collision = "<collision>" + urdf_ball + "</collision>";
  for (const std::string& text :
       {urdf_with(urdf_ball + urdf_ball),
        urdf_with("<geometry><sphere radius='1'/><sphere radius='2'/></geometry>"),
        urdf_with("<geometry><sphere radius='1'/><origin xyz='1 0 0'/></geometry>"),
        urdf_with("<geometry><sphere radius='1' xyz='1 0 0'/></geometry>"),
        urdf_with("<origin/><origin xyz='1 0 0'/>" + urdf_ball),
        urdf_with("<orgin xyz='1 0 0'/>" + urdf_ball),
        urdf_with("<origin xzy='1 0 0'/>" + urdf_ball), urdf_with(urdf_ball + collision),
        link("<visual>" + collision + "</visual>"), link("<colision>" + urdf_ball + "</colision>"),
        link(urdf_ball)}) {
    EXPECT_THAT([&] { parse_robot(text); }, throws_error(ErrorCode::malformed_file, "link \"a\""))
        << text;
  }
  EXPECT_NO_THROW(
      parse_robot(link(collision + "<contact/><self_filter>" + urdf_ball + "</self_filter>")));
  const std::string drawn = link("<visual>" + urdf_ball + "</visual>");
  EXPECT_THAT([&] { parse_robot(drawn); }, throws_error(ErrorCode::malformed_file, "--visual"));
  EXPECT_EQ(parse_robot(drawn, {}, {}, {.visual = true}).links()[0].shapes.size(), 1U);
}

TEST_F(RobotFiles, TwoSidedAndUncappedMeshesAreSolid) {
  const auto holds_middle = [&](const std::string& faces) {
    folder.write(
        "far/bar.obj",
        "v -3 -1 -1\nv -3 -1 1\nv -3 1 -1\nv -3 1 1\nv 3 -1 -1\nv 3 -1 1\nv 3 1 -1\nv 3 1 1\n" +
            faces);
    const Robot robot = parse_robot(mesh_urdf("bar.obj"), {}, folder.path() / "far");
    const Shape& shape = robot.links()[0].shapes[0].shape;
    EXPECT_FALSE(contains(shape, Pose::Identity(), {3.1, 0, 0}));
    return contains(shape, Pose::Identity(), {0.1, 0.2, 0.3});
  };
  const std::string trough = "f 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\n", tube = trough + "f 2 6 8 4\n";
  const std::string lining = "f 2 6 5 1\nf 7 8 4 3\nf 5 7 3 1\nf 4 8 6 2\n";
  EXPECT_TRUE(holds_middle(tube + lining + "f 1 2 4 3\nf 5 7 8 6\nf 3 4 2 1\nf 6 8 7 5\n"));
  EXPECT_TRUE(holds_middle(tube + "f 1 2 4 3\n"));
  EXPECT_TRUE(holds_middle(tube));
  EXPECT_TRUE(holds_middle(tube + lining));
  EXPECT_FALSE(holds_middle(trough));
}

TEST(Urdf, FaultsAreThrownAndNeverPrintedOrSkipped) {
  testing::internal::CaptureStderr();
  for (const auto& [text, code, message] :
       std::vector<std::tuple<std::string, ErrorCode, const char*>>{
           {urdf_with("<geometry><sphere radius='big'/></geometry>"), ErrorCode::malformed_file,
            "[a]"},
           {urdf_with("<geometry><torus/></geometry>"), ErrorCode::malformed_file, "torus"},
           {urdf_with("<geometry><sphere radius='-1'/></geometry>"), ErrorCode::invalid_shape,
            "link \"a\""},
           {urdf_with(urdf_ball, urdf_joint("b", "spherical", "a")), ErrorCode::unsupported,
            "\"to_b\""},
           {urdf_with(urdf_ball, urdf_joint("b", "revolute", "a")), ErrorCode::malformed_file,
            "limits"},
           {urdf_with(urdf_ball, urdf_joint("b", "fixed", "c")), ErrorCode::malformed_file, "[c]"},
           {urdf_with(urdf_ball, "<xacro:arm/>"), ErrorCode::unsupported, "xacro FILE"},
           {urdf_with("<origin xyz='${x} 0 0'/>" + urdf_ball), ErrorCode::unsupported,
            "xacro FILE"},
           {"<sdf/>", ErrorCode::malformed_file, "sdf"},
           {"<robot><link", ErrorCode::malformed_file, "cut off"}}) {
    EXPECT_THAT([&urdf = text] { parse_robot(urdf); }, throws_error(code, message)) << text;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

const std::string jointed_urdf = urdf_with(
    urdf_ball,
    urdf_joint("z", "planar", "a") + urdf_joint("y", "floating", "z") +
        urdf_joint("x", "prismatic", "y", "<limit lower='1' upper='2' effort='0' velocity='1'/>") +
        urdf_joint("w", "continuous", "x", "<mimic joint='to_x' multiplier='2' offset='1'/>"));

TEST(Urdf, VariablesAreInTheFilesOrder) {
  const Robot robot = parse_robot(jointed_urdf);
  ASSERT_EQ(robot.variables().size(), 10U);
  EXPECT_EQ(robot.variables()[2].name, "to_z/theta");
  const StoredPose pose = robot.link_poses(robot.configuration({{"to_z/y", 5}})).back();
  EXPECT_TRUE(pose.isApprox(
      StoredPose(Eigen::Translation3d(1, 5, 0) * Eigen::AngleAxisd(3, Vec3::UnitX()))));
  EXPECT_EQ(parse_robot(jointed_urdf, {}, {}, {.base = RobotJointType::planar}).variables()[0].name,
            "root_joint/x");
}

TEST(Srdf, PairsGroupsAndPosesAreReadAndWrittenAgain) {
  const Robot read = parse_robot(jointed_urdf, R"(<robot name="r">
    <group name="chain"><chain base_link="y" tip_link="w"/></group>
    <group name="both"><group name="chain"/><group name="both"/><link name="z"/><joint name="virtual"/></group>
    <group_state name="a &lt; b" group="both">
      <joint name="to_y" value="1 2 3 0 0 1 1"/><joint name="to_w" value="9"/></group_state>
    <disable_default_collisions link="w"/><enable_collisions link1="a" link2="w"/>
    <disable_collisions link1="y" link2="a"/><disable_collisions link1="gone" link2="a"/></robot>)");
  const Robot again =
      parse_robot(jointed_urdf, srdf_text(read, *read.description().disabled_pairs));
  for (const Robot& robot : {read, again}) {
    EXPECT_EQ(robot.group_variables("chain"), std::vector<std::size_t>{9});
    EXPECT_EQ(robot.group_variables("both"), (std::vector<std::size_t>{0, 1, 2, 9}));
    EXPECT_NEAR(robot.named_pose("a < b")[robot.variable_index("to_y/yaw")], M_PI / 2, 1e-15);
    EXPECT_EQ((std::vector{robot.is_pair(0, 1), robot.is_pair(0, 2), robot.is_pair(0, 4),
                           robot.is_pair(1, 4)}),
              (std::vector{true, false, true, false}));
  }
  EXPECT_THAT(
      [] { parse_robot(jointed_urdf, "<robot><disable_collisions link1='p' link2='q'/></robot>"); },
      throws_error(ErrorCode::malformed_file, "another robot"));
}

TEST_F(RobotFiles, TablesOfConfigurationsAreReadAsPeopleSaveThem) {
  const Robot robot = parse_robot(jointed_urdf);
  const auto read = [&](const std::string& text) {
    return load_configurations(folder.write("rows.csv", text), robot);
  };
  const std::vector<Configuration> expected{robot.configuration({{"to_x", 1.5}, {"to_z/x", -2}})};
  for (const char* text :
       {"to_x,to_z/x\n1.5,-2",
        "\xEF\xBB\xBF"
        "A title\r\n\r\n\"to_z/x\" ; to_x;\r\n-2;1,5;\r\n;;\r\n",
        "# to_x  to_z/x\n +1.5  -2e0\n", ",time,to_x,to_w,to_z/x\n0,0.1,1.5,4,-2\n"})
    EXPECT_EQ(read(text), expected) << text;
  for (const auto& [text, message] : {std::pair{"1,2\n", "no header"},
                                      {"to_x,to_q\n", "\"to_q\""},
                                      {"to_x\n1\n1,5\n", "line 3: it has 2 values"},
                                      {"to_x\n#N/A\n", "finite"},
                                      {"to_x,to_z/x\n1\n", "to_z/x: the value is missing"},
                                      {"to_x,to_w\n1,0\n", "puts it at 3"}}) {
    EXPECT_THAT(([&, table = text] { read(table); }),
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
}

TEST_F(RobotFiles, ASceneCanJoinItsOwnBodiesToARobotAndBeSaved) {
  const SceneFile scene = parse_scene(R"({
    "bodies": [{"name": "load", "shape": {"type": "sphere", "radius": 0.01}}],
    "joints": [{"type": "slider", "a": "r/palm", "b": "load", "follows": {"joint": "r/gripper"}}],
    "robots": [{"name": "r", "file": "arm.urdf", "positions": {"elbow": 1}}]})",
                                      source_dir() / "data/arm");
  save_scene(folder.path() / "saved.json", scene);
  for (const SceneFile& each : {scene, load_scene(folder.path() / "saved.json")}) {
    EXPECT_EQ(each.name_of(*each.joints[0].a), "r/palm");
    EXPECT_EQ(each.name_of_joint(each.joints[0].follows->joint), "r/gripper");
    EXPECT_EQ(each.name_of_joint(each.joints.back().follows->joint), "r/gripper");
    const World world = make_world(each);
    EXPECT_NEAR(world.state(world.joints()[3]).position, 1, 1e-12);
  }
}

TEST(Urdf, EveryRealRobotLoadsOrIsRefusedByName) {
  if (!exists(shared_data_dir() / "robots")) GTEST_SKIP() << "there is no folder of robots";
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(shared_data_dir() / "robots")) {
    if (entry.path().extension() != ".urdf") continue;
    if (entry.path().stem() == "humanoid") {
      EXPECT_THAT([&] { load_robot(entry); },
                  throws_error(ErrorCode::unsupported, "joint \"chest\""));
    } else {
      EXPECT_NO_THROW(load_robot(entry)) << entry;
    }
  }
}

}  // namespace
}  // namespace graze::test
