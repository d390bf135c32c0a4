#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/probe.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

const Pose at_rest = Pose::Identity();

/// The winding number as a sum of solid angles, by Van Oosterom and Strackee's formula.
long winding_by_angles(const TriangleMesh& mesh, const Vec3& point) {
  double sum = 0;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Vec3 a = (mesh.vertices[i] - point).normalized();
    const Vec3 b = (mesh.vertices[j] - point).normalized();
    const Vec3 c = (mesh.vertices[k] - point).normalized();
    sum += std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return std::lround(sum / (2 * std::numbers::pi));
}

TriangleMesh as_soup(const TriangleMesh& mesh) {
  TriangleMesh soup;
  for (const auto& triangle : mesh.triangles) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    for (const std::uint32_t vertex : triangle) soup.vertices.push_back(mesh.vertices[vertex]);
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  return soup;
}

double cube_distance(const Vec3& point, const Vec3& center = Vec3::Zero()) {
  return (point - center).cwiseAbs().maxCoeff();
}

/// The points of this lattice lie on faces, edges and corners, and in line with them.
void expect_on_lattice(const char* name, const TriangleMesh& mesh,
                       const std::function<bool(const Vec3&)>& is_inside) {
  SCOPED_TRACE(name);
  ASSERT_TRUE(summarize(mesh).closed);
  for_each_tree_and_target(mesh, true, [&](const Model& model) {
    for (int i = 0; i < 13 * 13 * 13; ++i) {
      const Vec3 point =
          Eigen::Vector3i(i % 13 - 6, i / 13 % 13 - 6, i / 169 - 6).cast<double>() / 2;
      ASSERT_EQ(contains(model, at_rest, point), is_inside(point)) << point.transpose();
    }
  });
}

TEST(Solids, ContainThePointsThatTheyWindAround) {
  const TriangleMesh mesh = together(samples::knot(1, 60, 6), samples::torus(0.6, 0.3, 16, 8));
  Random random(1);
  const Pose pose = random.pose(100);
  std::vector<std::pair<Vec3, bool>> cases;
  for (int i = 0; i < 600; ++i) {
    const Vec3 point = random.point(1).cwiseProduct(Vec3(1, 1, 0.4));
    cases.emplace_back(pose * point, winding_by_angles(mesh, point) != 0);
  }
  EXPECT_GT(std::ranges::count(cases, true, &std::pair<Vec3, bool>::second), 100);
  for (const TriangleMesh& form : {mesh, turned_over(mesh), as_soup(turned_over(mesh, 0, 3))}) {
    for_each_tree_and_target(form, true, [&](const Model& model) {
      for (const auto& [point, inside] : cases) ASSERT_EQ(contains(model, pose, point), inside);
      for (const Vec3& vertex : mesh.vertices)
        ASSERT_TRUE(contains(model, pose, world_vertex(pose, vertex)));
    });
  }
}

TEST(Solids, HaveCavitiesAndOverlappingShells) {
  const TriangleMesh outer = cube_mesh(4, Vec3::Zero(), 4);
  const TriangleMesh hollow = together(outer, turned_over(cube_mesh(2, Vec3::Zero(), 2)));
  const auto in_cube = [](const Vec3& p) { return cube_distance(p) <= 2; };
  const auto in_wall = [&](const Vec3& p) { return in_cube(p) && cube_distance(p) >= 1; };
  expect_on_lattice("cavity", hollow, in_wall);
  expect_on_lattice("inside out", turned_over(hollow), in_wall);
  expect_on_lattice("strays", turned_over(hollow, 0, 4), in_wall);
  expect_on_lattice("nested", together(outer, cube_mesh(2)), in_cube);
  const auto in_either = [&](const Vec3& p) {
    return in_cube(p) || cube_distance(p, {1, 1, 0}) <= 1.5;
  };
  expect_on_lattice("overlap", together(outer, cube_mesh(3, {1, 1, 0})), in_either);
  TriangleMesh mirrored = together(outer, turned_over(cube_mesh(3, {1, 1, 0})));
  expect_on_lattice("overlap, with one inside out", mirrored, in_either);
  mirrored.triangles.erase(mirrored.triangles.begin());
  EXPECT_TRUE(contains(solid_of(mirrored), origin, {1, 1, 0.2}));
}

TEST(Solids, MayBeNonManifold) {
  const Vec3 left(-1, -1, 0);
  for (const Vec3& right : {Vec3(1, -1, 0), Vec3(1, 1, 0), Vec3(1, 1, 2), left}) {
    SCOPED_TRACE(right.transpose());
    const auto in_either = [&](const Vec3& p) {
      return cube_distance(p, left) <= 1 || cube_distance(p, right) <= 1;
    };
    const TriangleMesh pair = together(cube_mesh(2, left), cube_mesh(2, right));
    expect_on_lattice("as made", pair, in_either);
    for (std::size_t stray = 0; stray < 24; ++stray) {
      const Model model = solid_of(turned_over(pair, stray, 24));
      Random random(stray);
      for (int i = 0; i < 400; ++i) {
        const Vec3 point = random.point(2.5);
        ASSERT_EQ(contains(model, at_rest, point), in_either(point)) << stray;
      }
    }
  }
}

TEST(Solids, MayHaveRepeatedAndCollapsedTriangles) {
  const auto in_cube = [](const Vec3& p) { return cube_distance(p) <= 2; };
  for (std::size_t repeated = 0; repeated < 12; repeated += 2) {
    TriangleMesh mesh = cube_mesh(4);
    const auto [a, b, c] = mesh.triangles[repeated];
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, b, c}, {a, a, b}, {c, c, c}});
    expect_on_lattice("thrice", mesh, in_cube);
  }
  TriangleMesh split = cube_mesh(4);
  const auto [a, b, c] = split.triangles[0];
  const auto middle = static_cast<std::uint32_t>(split.vertices.size());
  split.vertices.emplace_back((split.vertices[a] + split.vertices[b]) / 2);
  split.triangles[0] = {a, middle, c};
  split.triangles.insert(split.triangles.end(), {{middle, b, c}, {a, middle, b}});
  expect_on_lattice("a sliver seals a T-junction", split, in_cube);
}

TEST(Solids, UseParityWhereAShellHasOneSide) {
  // The tetrahemihexahedron: half of an octahedron's faces, and its three equatorial squares.
  const TriangleMesh mesh{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                          {{0, 1, 2},
                           {0, 4, 5},
                           {3, 1, 5},
                           {3, 4, 2},
                           {0, 1, 3},
                           {0, 3, 4},
                           {1, 2, 4},
                           {1, 4, 5},
                           {2, 0, 5},
                           {2, 5, 3}}};
  const Model model = solid_of(mesh);
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    const Vec3 point = random.point(0.7);
    const Pose pose = random.pose(1);
    ASSERT_EQ(contains(model, pose, pose * point), point.lpNorm<1>() < 1 && point.prod() > 0);
  }
}

void expect_gap(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, bool meet) {
  const Separation found = distance(a, pose_a, b, pose_b);
  EXPECT_EQ(intersects(a, pose_a, b, pose_b), meet);
  EXPECT_EQ(intersects_batch(a, pose_a, b, pose_b).at(0), meet);
  EXPECT_EQ(within_distance(a, pose_a, b, pose_b, 0.01), meet);
  EXPECT_EQ(found.distance == 0, meet);
  if (!meet) return;
  EXPECT_EQ(found.point_a, found.point_b);
  EXPECT_LT(closest_point(a, pose_a, found.point_a).distance, 1e-9);
  EXPECT_LT(closest_point(b, pose_b, found.point_b).distance, 1e-9);
  EXPECT_LE(signed_distance(a, pose_a, b, pose_b).distance, 0);
}

TEST(Solids, MeetEveryShapeInsideThemInBothOrders) {
  const TriangleMesh hollow = together(cube_mesh(12), turned_over(cube_mesh(4)));
  const Model solid = solid_of(hollow);
  const std::vector<Shape> shapes{Sphere(0.5),
                                  Box(1, 1, 1),
                                  Capsule(0.2, 1),
                                  Cylinder(0.5, 1),
                                  Cone(0.5, 1),
                                  Ellipsoid(0.2, 0.5, 0.7),
                                  ConvexHull(cube_mesh(1).vertices),
                                  SupportShape([](const Vec3& v) { return Vec3(0.5 * v); }),
                                  Model(cube_mesh(1)),
                                  solid_of(cube_mesh(1)),
                                  Compound({{Sphere(0.5)}, {Model(cube_mesh(1))}})};
  Random random(3);
  for (const Shape& shape : shapes) {
    for (const double x : {0.0, 4.0, 8.0}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(shape.type()) << " at " << x);
      const Pose pose = random.pose(50);
      const Pose inner = pose * moved_to({x, 0, 0}) * random.pose(0.1);
      for (const Shape& container : {Shape(solid), Shape(Compound({{solid}}))}) {
        expect_gap(shape, inner, container, pose, x == 4);
        expect_gap(container, pose, shape, inner, x == 4);
      }
      expect_gap(Model(hollow), pose, shape, inner, false);
    }
  }
  EXPECT_DOUBLE_EQ(distance(Sphere(0.5), at_rest, solid, at_rest).distance, 1.5);
}

TEST(Solids, FindAnyOnePieceOfTheOtherMesh) {
  TriangleMesh dust;
  Random random(4);
  std::vector<Vec3> centers;
  for (int i = 0; i < 64; ++i) {
    centers.emplace_back(4 * Eigen::Vector3i(i % 4, i / 4 % 4, i / 16).cast<double>() +
                         random.point(0.3));
    dust = together(dust, cube_mesh(0.1, centers.back()));
  }
  const Model pieces(dust);
  const Model ball = solid_of(samples::sphere(1, 4));
  for (std::uint32_t i = 0; i < centers.size(); ++i) {
    const Pose pose = random.pose(10);
    const Pose around = pose * moved_to(centers[i]) * random.pose(0.3);
    const Separation found = distance(ball, around, pieces, pose);
    EXPECT_EQ(found.distance, 0);
    EXPECT_EQ(found.triangle_a, no_index);
    EXPECT_EQ(found.triangle_b / 12, i);
    EXPECT_TRUE(intersects(pieces, pose, ball, around));
    EXPECT_FALSE(intersects(pieces, pose, ball, pose * moved_to(centers[i] + Vec3(2, 2, 2))));
  }
}

TEST(Solids, BuildWhatTheyNeedOnceAndThenAllocateNothing) {
  const Model big = solid_of(samples::sphere(2, 32));
  const Model small(samples::knot());
  const std::size_t big_bytes = big.bytes();
  const std::size_t small_bytes = small.bytes();
  EXPECT_EQ(big_bytes, Model(big.mesh()).bytes());
  const std::vector<Pose> poses(256, at_rest);
  EXPECT_THAT(intersects_batch(big, at_rest, small, poses), testing::Each(true));
  EXPECT_EQ(big.bytes(), big_bytes + big.triangle_count());
  EXPECT_GT(small.bytes(), small_bytes);

  const std::size_t before = allocation_count();
  distance(big, at_rest, small, at_rest);
  cast_ray(big, at_rest, {{5, 0, 0}, {-1, 0, 0}});
  closest_point(small, at_rest, {1, 2, 3});
  EXPECT_EQ(allocation_count(), before);
}

TEST(Solids, MustEncloseSomething) {
  TriangleMesh open = cube_mesh(2);
  open.triangles.resize(10);
  EXPECT_THAT([&] { solid_of(open); },
              throws_error(ErrorCode::invalid_mesh, "4 open edges; one is on triangle"));
  const TriangleMesh line{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}, {2, 1, 0}}};
  EXPECT_FALSE(summarize(line).closed);
  EXPECT_THAT([&] { solid_of(line); }, throws_error(ErrorCode::invalid_mesh, "no area"));
  EXPECT_THAT([&] { solid_of({{}, {{0, 1, 2}}}); }, throws_error(ErrorCode::invalid_mesh, "index"));
  EXPECT_TRUE(summarize(cube_mesh(1e-200)).closed);
  EXPECT_TRUE(contains(solid_of(together(cube_mesh(1e-200), cube_mesh(1, {2, 2, 2}))), at_rest,
                       Vec3::Zero()));
}

TEST(Scale, MultipliesEachAxisAndMayMirror) {
  const TriangleMesh mesh = cube_mesh(1, {1, 1, 1}, 3);
  const Vec3 scale(0.1, -3, 7);
  const Model model(mesh, {.solid = true, .scale = scale});
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    for (int corner = 0; corner < 3; ++corner) {
      EXPECT_EQ(model.triangle(i)[corner],
                mesh.vertices[mesh.triangles[i][corner]].cwiseProduct(scale));
    }
  }
  EXPECT_TRUE(contains(model, at_rest, scale));
  EXPECT_FALSE(contains(model, at_rest, scale.cwiseAbs()));
}

TEST(Scale, IsChecked) {
  const auto scaled_by = [](double y) {
    return [y] { return Model(cube_mesh(8), {.scale = {1, y, 1}}); };
  };
  EXPECT_THAT(scaled_by(0), throws_error(ErrorCode::invalid_shape, "zero"));
  EXPECT_THAT(scaled_by(std::nan("")), throws_error(ErrorCode::invalid_shape, "not finite"));
  EXPECT_THAT(scaled_by(-1e308), throws_error(ErrorCode::invalid_shape, "vertex 0 out of range"));
}

}  // namespace
}  // namespace graze::test
