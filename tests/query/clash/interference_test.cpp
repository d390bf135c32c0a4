#include "graze/graze.hpp"
#include "query/clash/parts.hpp"
#include "support/random.hpp"

namespace graze::test {
namespace {

void expect_interference(ShapeRef a, ShapeRef b, double expected, const char* name) {
  const Pose pose = Random(11).pose(3);
  for (const auto& clash : {check_clash(a, pose, b, pose), check_clash(b, pose, a, pose)}) {
    EXPECT_NEAR(clash.value().interference, expected, 0.002 * expected + 1e-9) << name;
  }
}

TEST(Interference, InAFlatEllipsoidIsTheDepthOfThePoint) {
  Random random(12);
  const Ellipsoid lens(3, 1.5, 0.5);
  for (int i = 0; i < 40; ++i) {
    const Vec3 point = random.point(0.55).cwiseProduct(Vec3(3, 1.5, 0.5));
    const double depth = -signed_distance(lens, unmoved, point).distance;
    EXPECT_NEAR(
        check_clash(lens, unmoved, Sphere(0), Pose(Eigen::Translation3d(point)))->interference,
        depth, 1e-6);
  }
}

TEST(Interference, HasItsClosedForm) {
  const TriangleMesh cube = cube_mesh(1);
  const double to_flat = std::cos(std::numbers::pi / 48);
  const auto expect = [](const char* name, const TriangleMesh& a, const TriangleMesh& b,
                         double depth) {
    expect_interference(part_of(a), part_of(b), depth, name);
  };
  expect("flush", cube, cube_mesh(1, {1, 0.3, 0.2}), 0);
  expect("a press fit", tube(10.007, 0, 50, 48, 2), tube(20, 10, 20, 48, 1), 0.007);
  expect("pushed together", cube, cube_mesh(1, {0.8, 0, 0}, 3), 0.2);
  expect("a pin through a plate", tube(0.5, 0, 9, 48, 1), slab({9, 9, 0.2}, {1, 2, 0}),
         0.5 * to_flat);
  expect("inside", cube_mesh(1, {3, 0, 0}), cube_mesh(10), 2.5);
  expect("a sheet inside", sheet(1, 0.1), cube, 0.4);
  // In these, the deepest point lies on neither surface.
  expect("around the middle", cube_mesh(1, {0.1, 0.2, 0}), cube_mesh(4), 2);
  expect("nearly the same", cube, cube_mesh(1, {0.05, 0, 0}), 0.5);
  expect("less nearly", cube, cube_mesh(1, {0.45, 0.01, 0}), 0.5);
  expect("a duplicate", slab({3, 2, 1}), slab({3, 2, 1}, Vec3::Zero(), 2), 0.5);
  expect("a duplicate tube", tube(2, 1.9, 3, 48, 1), tube(2, 1.9, 3, 48, 2), 0.05 * to_flat);
  const TriangleMesh handle = together(slab({20, 0.3, 0.3}), cube_mesh(0.4, {12, 0, 0}));
  expect("a duplicate that is thickest at one end", handle, handle, 0.2);
}

TEST(Interference, OfPrimitivesHasItsClosedForm) {
  const auto at = [](const Shape& shape, const Vec3& place) {
    return Compound({{shape, moved_to(place)}});
  };
  expect_interference(Sphere(1), Sphere(1), 1, "the same ball");
  expect_interference(Box(1, 2, 3), Cylinder(4, 10), 4, "a box on the axis");
  expect_interference(Sphere(1), HalfSpace({0, 0, 2}, 4), 3, "below the floor");
  expect_interference(Sphere(1), solid_of(cube_mesh(4, {2.7, 0, 0})), 0.3, "a ball in a mesh");
  expect_interference(Sphere(1), at(Sphere(2), {1.68, 2.24, 0}), 0.2, "a ball in a compound");
  EXPECT_EQ(
      check_clash(HalfSpace({0, 0, 1}, 0), unmoved, HalfSpace({1, 0, 0}, 0), unmoved)->interference,
      std::numeric_limits<double>::infinity());
}

TEST(Interference, OfBoxMeshesIsWhereShrunkenBoxesPart) {
  Random random(12);
  int overlaps = 0;
  for (int i = 0; i < 200; ++i) {
    const Vec3 size_a = random.point(0.9) + Vec3::Ones(), size_b = random.point(0.9) + Vec3::Ones();
    const Pose pose = random.pose(i % 2 == 0 ? 1 : 0.3), place = random.pose(10);
    const double depth = std::max(reach_into_box(Box(size_a), pose, size_b),
                                  reach_into_box(Box(size_b), pose.inverse(), size_a));
    if (depth < 1e-3) continue;
    ++overlaps;
    const Model a = solid_of(samples::box(size_a, 1 + i % 3)), b = solid_of(samples::box(size_b));
    EXPECT_NEAR(check_clash(a, place * pose, b, place)->interference, depth, 0.002 * depth) << i;
  }
  EXPECT_GT(overlaps, 100);
}

TEST(Interference, IsReachedAtItsPointAndPassedByNoSample) {
  Random random(13);
  const TriangleMesh mesh = samples::knot(1, 30, 5);
  const Model solid = solid_of(mesh), skin(mesh);
  int overlaps = 0;
  for (int i = 0; i < 24; ++i) {
    const Pose pose = i % 3 == 0 ? moved_to(random.point(0.03)) : random.pose(0.7);
    const auto clash = check_clash(solid, unmoved, solid, pose);
    if (!clash) continue;
    ++overlaps;
    const auto depth = [&](const Vec3& point, double slack) {
      if (closest_point(solid, unmoved, point).distance > slack) return 0.0;
      if (closest_point(solid, pose, point).distance > slack) return 0.0;
      return std::max(closest_point(skin, unmoved, point).distance,
                      closest_point(skin, pose, point).distance);
    };
    EXPECT_NEAR(depth(clash->point, 1e-9), clash->interference, 1e-9) << i;
    double sampled = 0;
    for (int k = 0; k < 3000; ++k) {
      const Vec3 center = k % 2 == 0 ? mesh.vertices[k / 2 % mesh.vertices.size()] : clash->point;
      sampled = std::max(sampled, depth(center + random.point(k % 2 == 0 ? 0.2 : 0.03), 0));
    }
    EXPECT_LE(sampled, 1.003 * clash->interference) << i;
  }
  EXPECT_GT(overlaps, 15);
}

TEST(Interference, IsNotMeasuredToBuriedTriangles) {
  Random random(14);
  const Model probe = solid_of(cube_mesh(0.1, {0, 0, 0.5}));
  const TriangleMesh left = slab({2, 4, 4}, {-1, 0, 0});
  for (const double overlap : {0.0, 0.02, 1.0}) {
    const TriangleMesh right = slab({2 + overlap, 4, 4}, {1 - overlap / 2, 0, 0}, 3);
    expect_interference(probe, solid_of(together(left, right)), 1.55, "two halves");
    const Pose turn = random.pose(0);
    const Model rounded = saved_part(placed(together(left, right), turn));
    EXPECT_NEAR(check_clash(probe, turn, rounded, unmoved)->interference, 1.55, 0.004);
  }
  // The top of the plate is buried only under the block.
  const Model stand = solid_of(together(slab({9, 9, 1}), slab({4, 4, 3}, {0, 0, 1.9})));
  expect_interference(part_of(sheet(0.1, 0.5)), stand, 1, "under the block");
  expect_interference(probe, Compound({{Box(9, 9, 1)}, {Box(4, 4, 3), moved_to({0, 0, 2})}}), 1.05,
                      "in a compound");
  expect_interference(solid_of(cube_mesh(1, {3, 3, 1})), stand, 0, "beside the block");

  // A pin that runs in along the seam is never far from a buried face.
  const Model halves = solid_of(together(left, slab({2, 4, 4}, {1, 0, 0})));
  EXPECT_EQ(verdict_of(judged(solid_of(slab({0.01, 0.01, 2}, {0, 0, 2})), unmoved, halves, unmoved,
                              {.tolerance = 0.1})),
            Verdict::penetrating);
}

// Only the triangles along the crossing tell that those beyond them are buried.
TEST(Interference, IsNotMeasuredToTheBuriedEndOfOneShell) {
  // A ring that runs on for a tenth of a turn past its start, narrowing all the way.
  constexpr std::uint32_t steps = 111, sides = 32;
  TriangleMesh ring;
  for (std::uint32_t i = 0; i < steps; ++i) {
    const double turn = 2 * std::numbers::pi * i / 100, radius = 1 - 0.005 * i;
    for (std::uint32_t j = 0; j < sides; ++j) {
      const double around = 2 * std::numbers::pi * j / sides, out = 8 + radius * std::cos(around);
      ring.vertices.emplace_back(out * std::cos(turn), out * std::sin(turn),
                                 radius * std::sin(around));
      const std::uint32_t here = i * sides + j, next = i * sides + (j + 1) % sides;
      if (i + 1 < steps) ring.triangles.push_back({here, here + sides, next + sides});
      if (i + 1 < steps) ring.triangles.push_back({here, next + sides, next});
      if (j == 0 || j + 1 == sides) continue;
      if (i == 0) ring.triangles.push_back({0, here, next});
      if (i + 1 == steps) ring.triangles.push_back({i * sides, next, here});
    }
  }
  const double turn = 2 * std::numbers::pi * 0.05;
  const Model probe = solid_of(cube_mesh(0.01, {8 * std::cos(turn), 8 * std::sin(turn), 0}));
  EXPECT_NEAR(check_clash(probe, unmoved, solid_of(ring), unmoved).value().interference, 0.97,
              0.01);
}

TEST(OpenParts, TubesInASnugFitTouch) {
  const auto wall = [](double radius, double length, std::uint32_t segments) {
    TriangleMesh mesh = tube(radius, 0, length, segments, 2);
    mesh.triangles.resize(4 * segments);
    return Model(mesh);
  };
  const Pose pose = Random(15).pose(2);
  const Model outer = wall(1, 2, 48), inner = wall(1, 5, 40);
  const Clash snug = judged(inner, pose, outer, pose, {.tolerance = 0.005}).value();
  EXPECT_EQ(snug.verdict, Verdict::touching);
  EXPECT_GT(snug.interference, 0);
  for (const double shift : {0.02, 0.3}) {
    const Clash off = judged(inner, pose * moved_to({shift, 0, 0}), outer, pose, {0.005}).value();
    EXPECT_EQ(off.verdict, Verdict::penetrating) << shift;
  }
}

TEST(OpenParts, SheetsThatCrossDeeplyPenetrate) {
  Random random(16);
  TriangleMesh dome = samples::sphere(1, 6);
  std::erase_if(dome.triangles,
                [&](const auto& corners) { return dome.vertices[corners[0]].z() < 0; });
  const std::array sheets{Model(dome), Model(sheet(2, 0))};
  int crossings = 0;
  for (int i = 0; i < 90; ++i) {
    const Model &a = sheets[i % 3 / 2], &b = sheets[i % 3 > 0 ? 1 : 0];
    const Pose pose = random.pose(0.7);
    if (signed_distance(a, unmoved, b, pose).distance > -0.1) continue;
    ++crossings;
    EXPECT_EQ(verdict_of(check_clash(a, unmoved, b, pose, {0.02})), Verdict::penetrating) << i;
  }
  EXPECT_GT(crossings, 30);
}

TEST(OpenParts, ACopyThatLacksAFewTrianglesIsADuplicate) {
  const TriangleMesh ball = samples::sphere(1, 6);
  TriangleMesh dome = ball;
  std::erase_if(dome.triangles,
                [&](const auto& corners) { return dome.vertices[corners[0]].z() < 0; });
  const auto without = [](TriangleMesh mesh, std::size_t first) {
    for (const std::size_t i : {first + 90, first + 41, first})
      mesh.triangles.erase(mesh.triangles.begin() + i);
    return part_of(mesh);
  };
  const Pose pose = Random(17).pose(2);
  for (const TriangleMesh& mesh : {ball, dome}) {
    EXPECT_EQ(verdict_of(judged(part_of(mesh), pose, without(mesh, 0), pose)), Verdict::duplicate);
    EXPECT_EQ(verdict_of(judged(without(mesh, 7), pose, without(mesh, 0), pose)),
              Verdict::duplicate);
  }
  const Model square(sheet(1, 0));
  EXPECT_EQ(verdict_of(judged(square, unmoved, square, moved_to({0.2, 0, 0}))), Verdict::touching);
}

TEST(Clash, TheMembersOfACompoundAreJudgedByTheirTrueSurfaces) {
  using enum Verdict;
  Random random(18);
  const Compound balls({{Sphere(1), random.pose(0)}, {Sphere(1), moved_to({0, 0, 5})}});
  const Compound room({{HalfSpace({0, 0, 1}, -1)}, {HalfSpace({1, 0, 0}, -9)}});
  for (const Shape& floor : {Shape(room), Shape(solid_of(cube_mesh(4, {0, 0, -3})))}) {
    const auto at = [&](double z) {
      return judged(balls, moved_to({0, 0, z}), floor, unmoved, {1e-4});
    };
    EXPECT_EQ(verdict_of(at(0.1)), std::nullopt);
    EXPECT_EQ(verdict_of(at(-0.9e-4)), touching);
    EXPECT_EQ(verdict_of(at(-1.1e-4)), penetrating);
    EXPECT_NEAR(at(-0.25)->interference, 0.25, 1e-6);
    EXPECT_NEAR(at(-0.25)->distance, -0.25, 1e-6);
  }
  EXPECT_EQ(verdict_of(judged(Box(1, 1, 1), moved_to({0, 0, -3}), room, unmoved)), contained);
  EXPECT_EQ(verdict_of(judged(Sphere(1), unmoved, balls, unmoved)), contained);
  EXPECT_EQ(verdict_of(judged(balls, unmoved, balls, unmoved)), duplicate);
}

}  // namespace
}  // namespace graze::test
