#include <gmock/gmock.h>

#include <set>

#include "graze/graze.hpp"
#include "sensed.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"

namespace graze::test {
namespace {

TEST(PointCloud, SkipsAndCountsWhatIsNotFinite) {
  const double far = std::numeric_limits<double>::infinity();
  const PointCloud cloud({{missing, 0, 0}, {0.1, 2, 3}, {0, far, 0}, {4, 5, 6}}, 0.5);
  EXPECT_EQ(cloud.point_count(), 2);
  EXPECT_EQ(cloud.skipped_count(), 2);
  EXPECT_EQ(cloud.point(1), Vec3(0.1, 2, 3));
  EXPECT_TRUE(cloud.points()[2].hasNaN());
  EXPECT_EQ(closest_point(cloud, origin, {9, 9, 9}).part, 3);
}

TEST(PointCloud, OutliersAndRepeatsLeaveEveryPointFound) {
  Random random(1);
  std::vector<Vec3> points(3000, Vec3::Zero());
  for (int i = 0; i < 2000; ++i) points[i] = Vec3(5e5, 4e6, 0) + random.point(i % 2 ? 1 : 1e-6);
  points.emplace_back(3e38, -1e50, 0);
  const PointCloud cloud(points);
  for (std::size_t i = 0; i < points.size(); i += 3)
    EXPECT_EQ(cloud.point(closest_point(cloud, origin, points[i]).part), points[i]);
}

TEST(PointCloud, FloatsTakeAtMost25BytesAPoint) {
  Random random(2);
  std::vector<Vec3> points(20'000);
  for (Vec3& point : points) point = (1024 * random.point(1)).array().round() / 64;
  EXPECT_LE(PointCloud(points).bytes(), 25 * points.size());
}

std::set<Voxels::Cell> cells_of(const Voxels& voxels) {
  std::set<Voxels::Cell> cells;
  for (const auto& [cell, side] : voxels.cubes()) {
    for (int i = 0; i < side * side * side; ++i) {
      EXPECT_TRUE(
          cells.insert({cell[0] + i % side, cell[1] + i / side % side, cell[2] + i / side / side})
              .second);
    }
  }
  return cells;
}

TEST(Voxels, ChangedCopiesFollowASetOfCells) {
  Random random(3);
  Voxels voxels = Voxels::from_cubes(
      0.5, std::vector<Voxels::Cube>{{{0, 0, 0}, 4}, {{1, 1, 1}}, {{-8, 0, 0}, 8}});
  EXPECT_EQ(voxels.cube_count(), 2);
  std::set<Voxels::Cell> expected = cells_of(voxels);
  const auto some_cells = [&](int count) {
    std::vector<Voxels::Cell> cells(count);
    for (Voxels::Cell& cell : cells)
      cell = {random.integer(-6, 6), random.integer(-2, 5), random.integer(-2, 5)};
    return cells;
  };
  for (int round = 0; round < 30; ++round) {
    std::vector<Voxels::Cell> filled = some_cells(round), cleared = some_cells(2 * round);
    if (round == 20) filled.push_back({Voxels::max_index, -Voxels::max_index, 0});
    const Voxels before = voxels;
    voxels = voxels.changed(filled, cleared);
    EXPECT_EQ(cells_of(before), expected);
    for (const Voxels::Cell& cell : cleared) expected.erase(cell);
    expected.insert(filled.begin(), filled.end());
    ASSERT_EQ(cells_of(voxels), expected);
    for (const Voxels::Cell& cell : some_cells(20))
      EXPECT_EQ(voxels.is_filled(cell), expected.contains(cell));
    EXPECT_EQ(voxels.cube(voxels.cube_count() / 2), voxels.cubes()[voxels.cube_count() / 2]);
  }
}

TEST(Voxels, HoldEveryPointThatTheyWereMadeFrom) {
  std::vector<Vec3> points{{missing, 0, 0}};
  for (int i = -300; i < 300; ++i) points.emplace_back(0.01 * i, i / 100.0, 0.07 * i);
  const Voxels voxels = Voxels::from_points(0.01, points);
  for (std::size_t i = 1; i < points.size(); ++i) {
    EXPECT_TRUE(contains(voxels, origin, points[i]));
    EXPECT_TRUE(voxels.is_filled(voxels.cell_at(points[i])));
  }
  EXPECT_EQ(voxels.cell_at({-0.001, 0, 0.019}), (Voxels::Cell{-1, 0, 1}));
}

TEST(SensorShapes, HaveTheMassAndTheSurfaceOfTheirParts) {
  Random random(4);
  const Twins voxels = voxel_twins(random);
  for (const Twins& twins : {cloud_twins(random, 50, 0.1), voxels}) {
    const MassProperties found = mass_properties(twins.shape),
                         expected = mass_properties(twins.compound);
    EXPECT_NEAR(found.mass, expected.mass, 1e-12);
    EXPECT_LT((found.center - expected.center).norm() + (found.inertia - expected.inertia).norm(),
              1e-12);
  }
  const TriangleMesh faces = tessellate(voxels.shape);
  EXPECT_TRUE(summarize(faces).closed);
  EXPECT_NEAR(mass_properties(Model(faces)).mass, mass_properties(voxels.shape).mass, 1e-3);
  EXPECT_NEAR(summarize(tessellate(voxel_floor())).area, 2 * 16 + 4 * 4 * 0.2, 1e-9);
  EXPECT_NEAR(summarize(tessellate(field_floor())).area, 16, 1e-9);
}

TEST(SensorShapes, AHugeMergedCubeCostsNoMoreThanACell) {
  const Voxels block = Voxels::from_cubes(0.01, std::vector<Voxels::Cube>{{{0, 0, -65536}, 65536}});
  EXPECT_EQ(tessellate(block).triangles.size(), 12);
  EXPECT_EQ(contacts(block, origin, Box(0.1, 0.1, 0.1), moved_to({300, 200, 0.049})).size(), 4);
  EXPECT_NEAR(signed_distance(block, origin, Sphere(0.1), moved_to({300, 200, -50})).distance,
              -50.1, 1e-6);
}

TEST(SensorShapes, BadInputIsNamed) {
  const auto refused = [](const std::string& text) {
    return throws_error(ErrorCode::invalid_shape, text);
  };
  const std::vector<Vec3> one{Vec3::Zero()};
  const std::vector<Voxels::Cell> cell{{0, 0, 0}};
  EXPECT_THAT([] { return PointCloud(std::vector{Vec3(missing, 0, 0)}); },
              refused("no finite point"));
  EXPECT_THAT([] { return PointCloud(std::vector{Vec3(1e61, 0, 0)}); }, refused("point 0"));
  EXPECT_THAT([&] { return PointCloud(one, -1); }, refused("radius"));
  EXPECT_THAT([&] { return Voxels(0, cell); }, refused("size of a voxel"));
  EXPECT_THAT([&] { return Voxels(1, cell).changed({}, cell); }, refused("no filled cell"));
  EXPECT_THAT(
      [] {
        return Voxels::from_cubes(1, std::vector<Voxels::Cube>{{{1, 0, 0}, 2}});
      },
      refused("side 2"));
  EXPECT_THAT([&] { return Voxels::from_points(1e-9, std::vector{Vec3(2, 0, 0)}); },
              throws_error(ErrorCode::invalid_argument, "cells of size 1e-09"));
  EXPECT_THAT([] { return HeightField(1, 1, 2, {0, 0, 0}); }, refused("3 samples in all"));
  EXPECT_THAT([] { return HeightField(1, 1, 2, {0, 0, 0, missing}); }, refused("no cell"));
  EXPECT_THAT([] { return HeightField(1, 1, 2, {0, 0, 0, 1e99}); }, refused("row 1, column 1"));
  EXPECT_THAT([] { return HeightField(1, 0, 2, {0, 0, 0, 0}); }, refused("size along y"));
  EXPECT_THAT([] { return mass_properties(field_floor()); }, refused("height field"));
}

}  // namespace
}  // namespace graze::test
