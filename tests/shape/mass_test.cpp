#include "shape/model/model_data.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

void expect_mass_within(double share, const MassProperties& got, const MassProperties& want) {
  EXPECT_NEAR(got.mass, want.mass, share * want.mass);
  const double size = std::sqrt(want.inertia.trace() / want.mass);
  EXPECT_LT((got.center - want.center).norm(), share * size);
  EXPECT_LT((got.inertia - want.inertia).norm(), 2 * share * want.inertia.norm());
}

TEST(Mass, CountsOverlappingShellsOnce) {
  const auto bar = [](const Vec3& size, double x) {
    return transformed(samples::box(size), 1, {x, 0, 0});
  };
  const MassProperties stepped =
      mass_properties(Compound({{Box(4, 2, 2)}, {Box(1, 1, 1), moved_to({2.5, 0, 0})}}));
  const TriangleMesh overlapping = together(bar({4, 2, 2}, 0), bar({4, 1, 1}, 1));
  expect_mass_within(0.005, mass_properties(Model(overlapping)), stepped);
  expect_mass_within(0.005, mass_properties(solid_of(turned_over(overlapping))), stepped);
  expect_mass_within(
      1e-12, mass_properties(Model(together(bar({4, 2, 2}, 0), bar({1, 1, 1}, 2.5)))), stepped);

  const TriangleMesh ring = samples::torus(1, 0.1);
  expect_mass_within(0.005, mass_properties(Model(together(ring, ring))),
                     mass_properties(Model(ring)));
}

TEST(Mass, OfSeparateShellsDoesNotDependOnHowEachIsWound) {
  const Compound cubes({{Box(1, 1, 1)}, {Box(1, 1, 1), moved_to({50, 0, 0})}});
  const TriangleMesh mesh = together(cube_mesh(1), turned_over(cube_mesh(1, {50, 0, 0})));
  expect_mass_within(1e-12, mass_properties(solid_of(mesh)), mass_properties(cubes));
  expect_mass_within(0.005, mass_properties(Model(mesh)), mass_properties(cubes));
}

TEST(Model, GivesTheSameAnswersAfterItsCacheIsDropped) {
  const Model ring = solid_of(samples::torus(1, 0.3));
  const Pose pose = moved_to({0.1, 0, 0.5});
  const std::size_t fresh = ring.bytes();
  const double depth = contacts(ring, origin, ring, pose).at(0).depth;
  EXPECT_GT(ring.bytes(), fresh);
  const_cast<detail::ModelData&>(detail::ModelData::of(ring)).drop_cache();
  EXPECT_EQ(ring.bytes(), fresh);
  EXPECT_EQ(contacts(ring, origin, ring, pose).at(0).depth, depth);
}

}  // namespace
}  // namespace graze::test
