#include "graze/collision.hpp"
#include "graze/io.hpp"
#include "io/scene/scene_checks.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/poses.hpp"

namespace graze::test {
namespace {

/// Files as the first release read them. They must never be edited to suit the reader.
std::filesystem::path stored_scene(const char* name) {
  return source_dir() / "tests" / "io" / "scene" / "version_1" / name;
}

std::string with_ball(const std::string& keys) {
  return R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}, )" + keys + "}]}";
}

TEST(LoadScene, ReadsEveryKeyOfAStoredFile) {
  const TriangleMesh wedge{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  const Model mirrored(wedge, {.solid = true, .scale = {1, -2, 3}});
  Pose quarter_turn = moved_to({0, 0, 1}), rounded_turn = moved_to({3, 0, 1});
  quarter_turn.linear() << 0, -1, 0, 1, 0, 0, 0, 0, 1;
  rounded_turn.linear() << 0.866025, -0.5, 0, 0.5, 0.866025, 0, 0, 0, 1;
  const SceneFile expected{
      {.gravity = {0, 0.5, -3}, .sleeping = false},
      0.01,
      {{HalfSpace({0, 0, 2}, -1), {.name = "floor", .type = BodyType::fixed, .friction = 0}},
       {mirrored, {.name = "wedge", .pose = quarter_turn, .mass = 2, .restitution = 1}},
       {mirrored, {.name = "wedge", .pose = rounded_turn, .density = 7500}},
       {Sphere(0.25), {.velocity = {1, 2, 3}, .angular_velocity = {4, 5, 6}}},
       {Box(1, 2, 3),
        {.name = "Gehäuse 齿\"\n",
         .type = BodyType::kinematic,
         .pose = moved_to({6, 0, 1}),
         .velocity = {0, 0, 0.1}}},
       {Capsule(0.1, 0), {.pose = moved_to({9, 0, 0})}},
       {Cylinder(0.2, 0.5), {.pose = moved_to({9, 0, 0.3})}},
       {Cone(0.3, 0.6), {.pose = moved_to({12, 0, 0})}},
       {Ellipsoid(0.1, 0.2, 0.3), {.pose = moved_to({12, 0, 1})}},
       {ConvexHull({{15, 0, 0}, {16, 0, 0}, {15, 1, 0}, {15, 0, 1}, {15.1, 0.1, 0.1}})},
       {Model(TriangleMesh{{{18, 0, 0}, {20, 0, 0}, {18, 2, 0}}, {{0, 1, 2}}})},
       {Model(wedge), {.pose = moved_to({24, 0, 0})}}}};

  const SceneFile scene = load_scene(stored_scene("every_key.json"));
  expect_same_scene(scene, expected);
  EXPECT_EQ(scene.bodies[1].shape.identity(), scene.bodies[2].shape.identity());
  EXPECT_EQ(scene.mesh_paths.at(0), stored_scene("parts/wedge.obj"));
  EXPECT_EQ(scene.name_of(2), "wedge");
  EXPECT_EQ(scene.name_of(3), "bodies[3]");
  EXPECT_EQ(make_world(scene).size(), 12);
}

TEST(LoadScene, KeepsTheDefaultsOfVersion1) {
  expect_same_scene(load_scene(stored_scene("defaults.json")),
                    {{.gravity = {0, 0, -9.81}, .sleeping = true},
                     1.0 / 120,
                     {{Sphere(1), {.density = 1000, .friction = 0.5, .restitution = 0}}}});
}

TEST(LoadScene, ReadsTheRestOfBodyOptions) {
  const SceneFile scene = parse_scene(with_ball(R"("center_of_mass": [0.1, 0.2, 0.3],
      "inertia": [[2, 0.5, 0], [0.5, 3, 0], [0, 0, 4]], "linear_damping": 0.25,
      "angular_damping": 4, "group": 6.0, "mask": 4294967294, "id": 18446744073709551615)"));
  Eigen::Matrix3d inertia;
  inertia << 2, 0.5, 0, 0.5, 3, 0, 0, 0, 4;
  expect_same_scene(scene, {.bodies = {{Sphere(1),
                                        {.center_of_mass = Vec3(0.1, 0.2, 0.3),
                                         .inertia = inertia,
                                         .linear_damping = 0.25,
                                         .angular_damping = 4,
                                         .group = 6,
                                         .mask = all_groups - 1,
                                         .id = ~std::uint64_t{0}}}}});
}

TEST(LoadScene, ReadsLoadsMaterialsAndBodiesWithNoShape) {
  const SceneFile scene = parse_scene(R"({"allowed_overlap": 0.002, "bodies": [
      {"shape": {"type": "sphere", "radius": 1}, "force": [1, 2, 3], "torque": [4, 5, 6],
       "rolling_friction": 0.01, "spinning_friction": 0.02, "contact_stiffness": 1e4,
       "contact_damping": 30, "surface_velocity": [0, 7, 0], "sensor": true, "allowed_overlap": 0.1},
      {"mass": 2, "inertia": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, {"motion": "static"}]})");
  const SceneFile expected{
      .options = {.allowed_overlap = 0.002},
      .bodies = {{Sphere(1),
                  {.force = {1, 2, 3},
                   .torque = {4, 5, 6},
                   .rolling_friction = 0.01,
                   .spinning_friction = 0.02,
                   .contact_stiffness = 1e4,
                   .contact_damping = 30,
                   .surface_velocity = {0, 7, 0},
                   .is_sensor = true,
                   .allowed_overlap = 0.1}},
                 {Sphere(0), {.mass = 2, .inertia = Eigen::Matrix3d::Identity()}, false},
                 {Sphere(0), {.type = BodyType::fixed}, false}}};
  expect_same_scene(scene, expected);
  expect_same_scene(saved_and_loaded(scene), expected);
  const World world = make_world(scene);
  EXPECT_TRUE(world.has_shape(world.bodies()[0]) && !world.has_shape(world.bodies()[1]));
  EXPECT_TRUE(make_scene(scene).overlapping_pairs().empty());
}

TEST(LoadScene, ACompoundNamesShapesInAnyOrderOrSpellsThemOut) {
  const SceneFile scene = parse_scene(R"({"shapes": {
      "pair": {"type": "compound", "parts": [
        {"shape": "wedge"}, {"shape": "wedge", "pose": {"position": [2, 0, 0]}}]},
      "wedge": {"type": "mesh", "file": "parts/wedge.obj"}},
    "bodies": [{"shape": {"type": "compound", "parts": [
      {"shape": {"type": "sphere", "radius": 1}}, {"shape": "pair", "pose": {"position": [0, 5, 0]}}]}}]})",
                                      stored_scene(""));
  const Model wedge(load_mesh(stored_scene("parts/wedge.obj")));
  const Compound pair({{wedge}, {wedge, moved_to({2, 0, 0})}});
  expect_same_scene(scene, {.bodies = {{Compound({{Sphere(1)}, {pair, moved_to({0, 5, 0})}})}}});
  EXPECT_EQ(scene.mesh_paths.size(), 1);
}

TEST(LoadScene, NamesTheKeyAndTheCause) {
  const auto expect = [](const std::string& text, const std::string& cause,
                         ErrorCode code = ErrorCode::malformed_file) {
    EXPECT_THAT([&] { parse_scene(text); }, throws_error(code, cause));
  };
  const auto with_parts = [](const std::string& parts) {
    return R"({"bodies": [], "shapes": {"c": {"type": "compound", "parts": )" + parts + "}}}";
  };
  for (const char* group : {"-1", "1.5", "4294967296", "1e30"}) {
    expect(with_ball(std::string("\"group\": ") + group), "group: expected a whole number from 0");
  }
  expect(with_ball(R"("id": 18446744073709551616)"), "bodies[0].id: expected a whole number");
  expect(with_ball(R"("inertia": [1, 2, 3])"), "bodies[0].inertia[0]: expected a list of 3");
  expect(with_ball(R"("linear_damping": -1)"), "linear_damping: expected a number of at least 0");
  expect(R"({"bodies": [], "substeps": 0})", "substeps: expected a whole number from 1");
  expect(R"({"bodies": [{"mass": 1}]})", "bodies[0].shape: the key is missing, and without it");
  expect(with_ball(R"("contact_stiffness": 0)"), "contact_stiffness: expected a number above 0");
  expect(R"({"version": 2})", "of version 2", ErrorCode::unsupported);
  expect(with_parts("[]"), "shapes.c.parts: a compound needs", ErrorCode::invalid_shape);
  expect(with_parts(R"([{"shape": "c"}])"), R"(parts[0].shape: "c" would be a part of itself)");
  expect(with_parts(R"([{"shape": "d"}])"), R"(parts[0].shape: there is no "d" in shapes)");
  expect(with_parts(R"([{"type": "sphere"}])"), "parts[0].shape: the key is missing");
  expect(with_parts(R"([{"shape": {"type": "mesh", "file": "gone.obj"}}])"),
         "parts[0].shape.file: gone.obj: cannot read", ErrorCode::unreadable_file);

  std::string chain = R"({"bodies": [], "shapes": {)";
  for (int i = 0; i < 20000; ++i) {
    chain += '"' + std::to_string(i) + R"(": {"type": "compound", "parts": [{"shape": ")" +
             std::to_string(i + 1) + "\"}]},";
  }
  chain.back() = '}';
  expect(chain + '}', "nested more than 64 deep", ErrorCode::limit_exceeded);
  EXPECT_THAT([] { load_scene("gone.json"); },
              throws_error(ErrorCode::unreadable_file, "gone.json: cannot read the file"));
}

TEST(LoadScene, ReadsUtf16AsWindowsWritesIt) {
  const std::string text = with_ball("\r\n\"name\": \"ball\"");
  std::string wide = "\xff\xfe";
  for (const char letter : text) wide += {letter, '\0'};
  expect_same_scene(parse_scene(wide), parse_scene(text));
  expect_same_scene(parse_scene("\xef\xbb\xbf" + text), parse_scene(text));
}

TEST(SceneFile, FillsAWorldAndASceneInItsOrder) {
  SceneFile file{.options = {.gravity = {0, -2, 0}},
                 .bodies = {{Sphere(1), {.type = BodyType::fixed, .id = 7}},
                            {Sphere(1), {.type = BodyType::fixed, .id = 8}},
                            {Sphere(1), {.name = "ghost", .mask = 0}},
                            {Sphere(1), {.pose = moved_to({0, 0, 1.5}), .group = 2, .id = 9}}}};
  World world = make_world(file);
  world.step(0.5);
  EXPECT_EQ(world.name(world.bodies()[1]), "bodies[1]");
  EXPECT_NEAR(world.velocity(world.bodies()[2]).y(), -1, 1e-12);

  std::vector<std::array<std::uint64_t, 3>> pairs;
  for (const Scene::Pair& pair : make_scene(file).overlapping_pairs()) {
    pairs.push_back({pair.a.id, pair.b.id, pair.b.handle.index()});
  }
  EXPECT_EQ(pairs, (decltype(pairs){{7, 9, 3}, {8, 9, 3}}));

  file.bodies[2].shape = HalfSpace({0, 0, 1}, 0);
  EXPECT_THAT([&] { make_world(file); },
              throws_error(ErrorCode::invalid_argument, "bodies[2]: body \"ghost\""));
}

TEST(QueryReader, ReadsCompoundsAndKeepsTheIdOfABadLine) {
  const QueryReader reader(stored_scene("parts"));
  std::string id;
  const PairQuery query = reader.read(R"({"id": [1, "é"], "query": "contacts", "margin": 2,
      "a": {"shape": {"type": "sphere", "radius": 1}, "pose": {"position": [1, 2, 3]}},
      "b": {"shape": {"type": "compound", "parts": [{"shape": {"type": "mesh", "file": "wedge.obj"}}]}}})",
                                      id);
  EXPECT_EQ(id, "[1,\"\\u00e9\"]");
  EXPECT_EQ(query.type, PairQuery::Type::contacts);
  EXPECT_EQ(query.margin, 2);
  EXPECT_EQ(Vec3(query.a.end_pose.translation()), Vec3(1, 2, 3));
  EXPECT_EQ(query.b.shape.get_if<Compound>()->parts().at(0).shape.type(), ShapeType::model);
  EXPECT_THAT([&] { reader.read(R"({"id": 5, "a": x})", id); },
              throws_error(ErrorCode::malformed_file, "a: not valid JSON at column 16"));
  EXPECT_EQ(id, "5");
}

}  // namespace
}  // namespace graze::test
