#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "samples.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

std::vector<double> tree_numbers(const Model& model) {
  std::vector<double> numbers;
  for (const TreeBox& box : tree_boxes(model)) {
    numbers.insert(numbers.end(), box.center.begin(), box.center.end());
    numbers.insert(numbers.end(), box.half_size.begin(), box.half_size.end());
    numbers.insert(numbers.end(), box.axes.data(), box.axes.data() + 9);
    numbers.push_back(box.triangles);
  }
  return numbers;
}

std::uint32_t tree_depth(const Model& model) {
  return std::ranges::max(tree_boxes(model), {}, &TreeBox::level).level;
}

TEST(Model, NamesWhatIsWrongWithAMesh) {
  const auto building = [](const TriangleMesh& mesh) {
    return [mesh] { const Model model(mesh); };
  };
  EXPECT_THAT(building({}), throws_error(ErrorCode::invalid_mesh, "empty"));
  TriangleMesh mesh = samples::box({1, 1, 1});
  for (const double bad : {std::nan(""), -HUGE_VAL}) {
    mesh.vertices[5].y() = bad;
    EXPECT_THAT(building(mesh), throws_error(ErrorCode::invalid_mesh, "vertex 5"));
  }
  mesh.vertices[5].y() = 1e200;
  EXPECT_THAT(building(mesh), throws_error(ErrorCode::invalid_mesh, "beyond 1e+60"));
  mesh.vertices[5].y() = 0;
  mesh.triangles[7][2] = 8;
  EXPECT_THAT(building(mesh),
              throws_error(ErrorCode::invalid_mesh, "triangle 7 has the vertex index 8"));
}

TEST(Model, KeepsTheCallersTrianglesWhenItWelds) {
  const std::vector<Corners> triangles = world_triangles(samples::knot(), origin);
  const Model model(soup_of(triangles));
  EXPECT_EQ(world_triangles(model.mesh(), origin), triangles);
  EXPECT_EQ(model.triangle(17)[2].x(), triangles[17][2][0]);
  EXPECT_THAT([&] { model.triangle(model.triangle_count()); },
              throws_error(ErrorCode::invalid_argument, "out of range"));
  EXPECT_LE(model.bytes(), 125 * model.triangle_count());
}

TEST(Model, BuildsOneTreeOnAnyThreadCountAndVectorTarget) {
  const TriangleMesh mesh = samples::knot(1, 500, 20);
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 4);
  for (const BoxType type : {BoxType::obb, BoxType::aabb}) {
    const auto build = [&] { return tree_numbers(Model(mesh, with_boxes(type))); };
    const std::vector<double> expected = tbb::task_arena(1).execute(build);
    on_each_vector_target([&] { EXPECT_TRUE(tbb::task_arena(4).execute(build) == expected); });
  }
}

TEST(Model, StaysShallowOnIdenticalOrEverLargerTriangles) {
  const Corners unit{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  const Model repeated(soup_of(std::vector<Corners>(20000, unit)));
  EXPECT_LE(tree_depth(repeated), 8);
  EXPECT_EQ(count_self_intersections(repeated, 1000), 1000);

  std::vector<Corners> growing;
  for (int i = 0; i < 6000; ++i) {
    const double size = std::pow(1.02, i);
    growing.push_back({{{size, 0, 0}, {size, size, 0}, {size, 0, size}}});
  }
  EXPECT_LE(tree_depth(Model(soup_of(growing))), 16);
}

TEST(Summary, CountsOpenEdgesAfterWelding) {
  std::vector<Corners> triangles = world_triangles(samples::box({1, 2, 3}, 2), origin);
  const MeshSummary whole = summarize(soup_of(triangles));
  EXPECT_TRUE(whole.closed);
  EXPECT_EQ(whole.vertices, 26);
  EXPECT_DOUBLE_EQ(whole.area, 22);
  EXPECT_EQ(whole.max, Vec3(0.5, 1, 1.5));
  triangles.pop_back();
  EXPECT_EQ(summarize(soup_of(triangles)).open_edges, 3);
  EXPECT_FALSE(summarize(soup_of(triangles)).closed);
}

TEST(Model, IsRefusedIfTinyAfterScaling) {
  TriangleMesh speck = cube_mesh(1e-170);
  speck.vertices.emplace_back(1, 1, 1);
  const auto is_below_limit = throws_error(ErrorCode::invalid_shape, "the limit is 1e-60");
  EXPECT_THAT([&] { return Model(speck); }, is_below_limit);
  EXPECT_THAT([] { return Model(cube_mesh(1), {.scale = Vec3::Constant(1e-61)}); }, is_below_limit);
  EXPECT_NO_THROW(Model(cube_mesh(1e-100), {.scale = Vec3::Constant(1e50)}));
}

}  // namespace
}  // namespace graze::test
