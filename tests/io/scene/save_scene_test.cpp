#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "graze/io.hpp"
#include "io/mesh/file_text.hpp"
#include "io/scene/scene_checks.hpp"
#include "samples.hpp"
#include "support/errors.hpp"
#include "support/poses.hpp"
#include "support/random.hpp"

namespace graze::test {
namespace {

std::vector<Shape> storable_shapes(Random& random) {
  const auto size = [&] { return random.uniform(0.2, 1); };
  std::vector<Vec3> cloud(60);
  for (Vec3& point : cloud) point = random.point(0.5);
  std::vector<Shape> shapes{
      Sphere(size()),
      Box(size(), size(), size()),
      Capsule(size(), size()),
      Cylinder(size(), size()),
      Cone(size(), size()),
      Ellipsoid(size(), size(), size()),
      ConvexHull(cloud),
      Model(samples::torus(0.5, 0.2, 8, 5), {.solid = true, .scale = {size(), -size(), size()}}),
      Model(samples::box({1, 1, 1}), {.box_type = BoxType::aabb})};
  const Compound inner({{shapes[6], random.pose(0.3)}, {shapes[7]}});
  shapes.emplace_back(Compound({{inner, random.pose(0.3)}, {shapes[1], random.pose(0.3)}}));
  return shapes;
}

SceneFile random_scene(Random& random) {
  SceneFile scene{{random.point(9), false, 3}, random.uniform(0.005, 0.01)};
  scene.bodies.push_back({HalfSpace({0.01, -0.0, 3}, 0.1), {.type = BodyType::fixed}});
  for (const Shape& shape : storable_shapes(random)) {
    BodyOptions options{.name = std::string("é\"\0\n", 5),
                        .pose = moved_to({1.5 * scene.bodies.size(), 0, 0}) * random.pose(0.2),
                        .velocity = random.point(1),
                        .angular_velocity = {-0.0, 5e-324, random.uniform(0, 1)},
                        .friction = random.uniform(0, 1),
                        .restitution = random.uniform(0, 1),
                        .linear_damping = random.uniform(0, 1),
                        .angular_damping = random.uniform(0, 1),
                        .group = 5,
                        .mask = 7,
                        .id = ~std::uint64_t{0} - scene.bodies.size()};
    if (scene.bodies.size() % 2 == 0) {
      options.density = random.uniform(100, 900);
    } else {
      options.mass = random.uniform(10, 90);
      options.center_of_mass = random.point(0.1);
      options.inertia = random.uniform(1, 2) * Eigen::Matrix3d::Identity();
    }
    scene.bodies.push_back({shape, options});
  }
  return scene;
}

TEST(SaveScene, GivesTheSameSceneAndTheSameMotionBack) {
  Random random(1);
  for (int round = 0; round < 3; ++round) {
    const SceneFile scene = random_scene(random), loaded = saved_and_loaded(scene);
    expect_same_scene(loaded, scene);
    World first = make_world(scene), second = make_world(loaded);
    for (int step = 0; step < 10; ++step) {
      first.step(scene.time_step);
      second.step(loaded.time_step);
    }
    EXPECT_FALSE(first.contacts().empty());
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      EXPECT_EQ(first.pose(first.bodies()[i]).matrix(), second.pose(second.bodies()[i]).matrix());
    }
  }
  expect_same_scene(saved_and_loaded({}), {});
}

TEST(SaveScene, KeepsSharedShapesSharedAtAnyDepth) {
  const Model ring(samples::torus(1, 0.2));
  // Spelled out, this would be a million rings, and nest deeper than JSON may.
  Shape nest = ring;
  for (int level = 0; level < 64; ++level) {
    nest = Compound(std::vector<Compound::Part>(level < 20 ? 2 : 1, {nest}));
  }
  const SceneFile scene = saved_and_loaded({.bodies = {{ring}, {ring}, {nest}}});
  nest = scene.bodies[2].shape;
  for (int level = 0; level < 64; ++level)
    nest = Shape(nest.get_if<Compound>()->parts().back().shape);
  EXPECT_EQ(nest.identity(), scene.bodies[0].shape.identity());
  EXPECT_EQ(nest.identity(), scene.bodies[1].shape.identity());
}

void expect_only_the_earlier_file(const std::filesystem::path& path) {
  std::string content;
  std::getline(std::ifstream(path), content);
  EXPECT_EQ(content, "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
}

TEST(SaveScene, NamesABodyThatNoFileCanHold) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("scene.json", "earlier");
  const auto expect = [&](const SceneFile::Body& body, const char* cause,
                          ErrorCode code = ErrorCode::invalid_argument) {
    const SceneFile scene{.bodies = {{Sphere(1)}, body}};
    EXPECT_THAT([&] { save_scene(path, scene); }, throws_error(code, cause));
  };
  const SupportShape ball([](const Vec3& direction) { return direction; });
  expect({Compound({{ball}}), {.name = "egg"}}, "bodies[1]: body \"egg\": a SupportShape",
         ErrorCode::unsupported);
  expect({Sphere(1), {.mass = NAN}}, "bodies[1]: mass: the number is not finite");
  expect({Sphere(1), {.friction = -1}}, "bodies[1]: friction: expected");
  expect({Sphere(1), {.name = "\xff"}}, "its name is not UTF-8");
  expect({HalfSpace({0, 0, 1e10}, 1e65)}, "bodies[1]: offset: expected a magnitude");
  EXPECT_THAT([&] { save_scene(path, {.time_step = 0}); },
              throws_error(ErrorCode::invalid_argument, "time_step: expected a number above 0"));
  expect_only_the_earlier_file(path);
}

TEST(SaveScene, LeavesAnEarlierFileWhenTheDiskFills) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("scene.json", "earlier");
  const SceneFile scene{.bodies = {{Model(samples::torus(1, 0.2))}}};
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{4096, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    save_scene(path, scene);
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, testing::HasSubstr("scene.json: File too large"));
  expect_only_the_earlier_file(path);
}

TEST(SaveScene, WritesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const fs::path path = folder.write("scene.json", "earlier"), link = folder.path() / "link.json";
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, owner_only);
  fs::create_symlink("scene.json", link);
  save_scene(link, {.time_step = 0.5});
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(load_scene(path).time_step, 0.5);
  EXPECT_EQ(fs::status(path).permissions(), owner_only);
  EXPECT_THAT([&] { save_scene(folder.path(), {}); },
              throws_error(ErrorCode::unwritable_file, "not a regular file"));
  EXPECT_THAT([&] { save_scene(folder.path() / "none" / "a.json", {}); },
              throws_error(ErrorCode::unwritable_file, "No such file"));
}

}  // namespace
}  // namespace graze::test
