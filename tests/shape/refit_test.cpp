#include <gmock/gmock.h>

#include "graze/graze.hpp"
#include "samples.hpp"
#include "shape/model/model_data.hpp"
#include "support/errors.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

/// Turns each vertex about z by `rate` times its x.
TriangleMesh wrung(TriangleMesh mesh, double rate) {
  for (Vec3& vertex : mesh.vertices)
    vertex = Eigen::AngleAxisd(rate * vertex.x(), Vec3::UnitZ()) * vertex;
  return mesh;
}

void expect_same_answers(const Model& refitted, const Model& fresh, Random& random) {
  const Model other(samples::torus(0.5, 0.1, 12, 6));
  for (int i = 0; i < 10; ++i) {
    const Pose pose = random.pose(1);
    EXPECT_EQ(intersecting_triangles(refitted, origin, other, pose),
              intersecting_triangles(fresh, origin, other, pose));
    EXPECT_NEAR(distance(refitted, origin, other, pose).distance,
                distance(fresh, origin, other, pose).distance, 1e-12);
    const Vec3 point = random.point(1);
    EXPECT_NEAR(signed_distance(refitted, origin, point).distance,
                signed_distance(fresh, origin, point).distance, 1e-12);
  }
  EXPECT_EQ(self_intersections(refitted), self_intersections(fresh));
  EXPECT_NEAR(mass_properties(refitted).mass, mass_properties(fresh).mass, 1e-12);
}

TEST(Refit, AnswersAsAFreshBuildDoes) {
  Random random(1);
  const TriangleMesh torus = samples::torus(0.7, 0.3, 20, 10);
  TriangleMesh holed = torus;
  holed.triangles.pop_back();
  const TriangleMesh soup = soup_of(world_triangles(torus, origin));
  TriangleMesh shuffled = soup;
  std::ranges::reverse(shuffled.triangles);
  for (const TriangleMesh& mesh : {torus, holed, soup, shuffled}) {
    for (const ModelOptions& options :
         {ModelOptions{}, {.solid = true, .scale = {1, -0.8, 1.2}, .box_type = BoxType::aabb}}) {
      Model model(mesh, options);
      for (const double rate : {0.1, 0.5, 3.0}) {
        const TriangleMesh moved = wrung(mesh, rate);
        model.refit(moved.vertices);
        expect_same_answers(model, Model(moved, options), random);
      }
    }
  }
}

TEST(Refit, TakesEitherNumberingAndLetsASeamTear) {
  Random random(2);
  TriangleMesh soup = soup_of(world_triangles(cube_mesh(1, Vec3::Zero(), 3), origin));
  const Model model(soup);
  const TriangleMesh welded = wrung(model.mesh(), 0.2);
  ASSERT_LT(welded.vertices.size(), soup.vertices.size());
  expect_same_answers(model.refitted(welded.vertices), Model(welded), random);
  for (Vec3& vertex : soup.vertices) vertex += random.point(0.05);
  expect_same_answers(model.refitted(soup.vertices), Model(soup), random);
}

TEST(Refit, LeavesCopiesAloneAndReusesWhatIsItsOwn) {
  const TriangleMesh rest = samples::torus(1, 0.3), moved = transformed(rest, 1e6, {0, 0, 1e9});
  Model model(rest);
  const Model copy = model;
  model.refit(moved.vertices);
  EXPECT_EQ(copy.mesh().vertices, rest.vertices);
  EXPECT_EQ(model.mesh().vertices, moved.vertices);
  const auto* packets = detail::ModelData::of(model).trees.whole.packets.data();
  model.refit(rest.vertices);
  EXPECT_EQ(detail::ModelData::of(model).trees.whole.packets.data(), packets);

  std::vector<Vec3> bad = moved.vertices;
  bad[5].x() = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT([&] { model.refit(bad); }, throws_error(ErrorCode::invalid_mesh, "vertex 5"));
  bad.pop_back();
  EXPECT_THAT([&] { model.refit(bad); }, throws_error(ErrorCode::invalid_argument, "but is given"));
  EXPECT_EQ(model.mesh().vertices, rest.vertices);
}

TEST(Refit, RebuildsATreeThatHasGrownPoor) {
  Random random(3);
  TriangleMesh mesh = samples::knot();
  Model model(mesh);
  mesh = wrung(mesh, 4);
  model.refit(mesh.vertices);
  const Model fresh(mesh), other(samples::torus(1, 0.3));
  QueryCounters refitted_work, fresh_work;
  for (int i = 0; i < 50; ++i) {
    const Pose pose = random.pose(1);
    intersecting_triangles(model, origin, other, pose, refitted_work);
    intersecting_triangles(fresh, origin, other, pose, fresh_work);
  }
  EXPECT_EQ(refitted_work.box_tests, fresh_work.box_tests);
}

}  // namespace
}  // namespace graze::test
