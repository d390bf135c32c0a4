#include "graze/clash.hpp"

#include "graze/graze.hpp"
#include "query/clash/parts.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

namespace graze::test {
namespace {

struct MeshCase {
  const char* name;
  TriangleMesh a, b;
  std::optional<Verdict> verdict;
};

std::vector<MeshCase> mesh_cases() {
  using enum Verdict;
  const TriangleMesh cube = cube_mesh(1);
  const TriangleMesh hollow = together(cube_mesh(3), turned_over(cube_mesh(1, Vec3::Zero(), 2)));
  const TriangleMesh sleeve = tube(2, 1, 2, 48, 1);
  return {
      {"apart", cube, cube_mesh(1, {1.1, 0, 0}), std::nullopt},
      {"flush", cube_mesh(1, {0, 0, 0}, 7), cube_mesh(1, {1, 0.3, 0.2}, 3), touching},
      {"edge to edge", cube, cube_mesh(1, {1, 1, 0}), touching},
      {"fine on coarse", slab({9, 9, 1}), cube_mesh(1, {0, 0, 1}, 20), touching},
      {"in a notch", together(cube, slab({3, 1, 1}, {1, 0, -1})), cube_mesh(1, {1, 0, 0}),
       touching},
      {"coplanar sides", cube, cube_mesh(1, {0.9, 0, 0}), penetrating},
      {"nearly a duplicate", cube, cube_mesh(1, {0.05, 0, 0}), penetrating},
      {"crossed bars", slab({9, 1, 1}, {2, 0, 0}), slab({1, 9, 1}, {0, 3, 0}), penetrating},
      {"through a plate", slab({9, 9, 0.1}, {1, 2, 0}), slab({0.1, 0.1, 9}), penetrating},
      {"a shared shell", together(cube, cube_mesh(1, {3, 0, 0})),
       together(cube, cube_mesh(1, {0, 3, 0})), penetrating},
      {"a shared cube, joined at a corner", together(cube_mesh(1, {1, 1, 1}, 9), cube),
       together(cube_mesh(1, {-1, 1, 1}, 9), cube), penetrating},
      {"retessellated", cube_mesh(1, {0, 0, 0}, 4), turned_over(cube_mesh(1, {0, 0, 0}, 7)),
       duplicate},
      {"inside", cube, turned_over(cube_mesh(3)), contained},
      {"in a corner", cube_mesh(1, {1, 1, 1}), cube_mesh(3), contained},
      {"a half", slab({1, 1, 0.5}, {0, 0, 0.25}), cube, contained},
      {"one shell of two", cube, together(cube, cube_mesh(1, {3, 0, 0})), contained},
      {"across overlapping shells", cube,
       together(cube_mesh(2, {0.8, 0, 0}), cube_mesh(2, {-0.8, 0, 0})), contained},
      {"the same, hollowed", hollow, cube_mesh(3), contained},
      {"loose in a cavity", cube_mesh(0.5), hollow, std::nullopt},
      {"on a cavity's floor", cube_mesh(0.5, {0, 0, -0.25}), hollow, touching},
      {"filling a cavity", cube, hollow, touching},
      {"around a cavity", cube_mesh(2), hollow, penetrating},
      {"snug shaft", tube(1, 0, 5, 48, 7), sleeve, touching},
      {"oversize shaft", tube(1.02, 0, 5, 48, 1), sleeve, penetrating},
      {"a sheet on a face", sheet(0.5, 0.5), cube, touching},
      {"a sheet inside", sheet(1, 0.1), cube, contained},
      {"a sheet through", sheet(20, 0.1), cube_mesh(1, {3, 1, 0}), penetrating},
      {"a sheet twice", sheet(1, 0), turned_over(sheet(1, 0)), duplicate},
      {"a sheet on a sheet", sheet(1, 0), sheet(2, 0), touching},
      {"crossed sheets", sheet(1, 0),
       placed(sheet(2, 0), Pose(Eigen::AngleAxisd(1, Vec3::UnitX()))), penetrating},
  };
}

TEST(Clash, VerdictsHoldForFloatFilesAnywhereAtAnyScale) {
  Random random(1);
  const std::array poses{unmoved, random.pose(1), random.pose(3000),
                         moved_to({4000.1, -2000.2, 3000.3})};
  for (const MeshCase& test : mesh_cases()) {
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const auto part = [&](TriangleMesh mesh) {
        mesh = placed(mesh, poses[i]);
        for (Vec3& vertex : mesh.vertices) vertex *= std::array{0x1p-20, 0x1p20, 1.0, 1.0}[i];
        return saved_part(mesh);
      };
      EXPECT_EQ(verdict_of(judged(part(test.a), unmoved, part(test.b), unmoved)), test.verdict)
          << test.name << ", pose " << i;
    }
  }
}

TEST(Clash, VerdictsHoldForPosesAndAxisAlignedTreesWithNoTolerance) {
  const Pose pose = moved_to({8, -2, 0.5});
  for (const MeshCase& test : mesh_cases()) {
    const auto part = [](const TriangleMesh& mesh) {
      return Model(mesh, {.solid = summarize(mesh).closed, .box_type = BoxType::aabb});
    };
    EXPECT_EQ(verdict_of(judged(part(test.a), pose, part(test.b), pose, {.tolerance = 0})),
              test.verdict)
        << test.name;
  }
}

using Cell = std::array<int, 3>;
using Cells = std::set<Cell>;

TriangleMesh boundary_of(const Cells& cells) {
  TriangleMesh mesh;
  for (const Cell& cell : cells) {
    const Vec3 center(cell[0], cell[1], cell[2]);
    TriangleMesh cube = cube_mesh(1, center);
    std::erase_if(cube.triangles, [&](const auto& corners) {
      const Vec3 sum =
          cube.vertices[corners[0]] + cube.vertices[corners[1]] + cube.vertices[corners[2]];
      const Eigen::Vector3i out = ((sum - 3 * center) / 1.25).cast<int>();
      return cells.contains({cell[0] + out[0], cell[1] + out[1], cell[2] + out[2]});
    });
    mesh = together(std::move(mesh), cube);
  }
  return mesh;
}

std::optional<Verdict> verdict_by_sets(const Cells& a, const Cells& b) {
  if (a == b) return Verdict::duplicate;
  if (std::ranges::includes(a, b) || std::ranges::includes(b, a)) return Verdict::contained;
  int least_steps = 2;
  for (const Cell& p : a) {
    for (const Cell& q : b) {
      least_steps =
          std::min(least_steps,
                   std::max({std::abs(p[0] - q[0]), std::abs(p[1] - q[1]), std::abs(p[2] - q[2])}));
    }
  }
  if (least_steps == 2) return std::nullopt;
  return least_steps == 0 ? Verdict::penetrating : Verdict::touching;
}

TEST(Clash, PartsMadeOfGridCellsAreJudgedAsTheirSets) {
  Random random(7);
  std::set<std::optional<Verdict>> seen;
  for (int i = 0; i < 150; ++i) {
    // Each cell is in both parts, in one or in neither, and some of these have no chance.
    std::array<double, 3> chances{};
    for (double& chance : chances) chance = random.integer(0, 2) * random.uniform(0, 0.3);
    Cells a, b;
    for (int k = 0; k < 27; ++k) {
      const Cell cell{k % 3, k / 3 % 3, k / 9};
      const double draw = random.uniform(0, 1);
      const bool is_shared = draw<chances[0] * chances[0], is_own = draw> 1 - chances[1];
      if (is_shared || is_own) a.insert(cell);
      if (is_shared || (!is_own && draw > 1 - chances[1] - chances[2])) b.insert(cell);
    }
    if (a.empty() || b.empty()) continue;
    const Pose pose = i % 3 == 0 ? unmoved : random.pose(i % 3 == 1 ? 1 : 2000);
    const auto clash = check_clash(saved_part(placed(boundary_of(a), pose)), unmoved,
                                   saved_part(placed(boundary_of(b), pose)), unmoved,
                                   {i % 2 == 0 ? std::optional(0.05) : std::nullopt});
    EXPECT_EQ(verdict_of(clash), verdict_by_sets(a, b)) << i;
    seen.insert(verdict_of(clash));
  }
  EXPECT_GE(seen.size(), 4);
}

TEST(Clash, ASnugFitGivesItsInterference) {
  const Pose pose = Random(2).pose(5);
  const Model sleeve = solid_of(tube(2, 1, 2, 32, 1)), shaft = solid_of(tube(1.001, 0, 5, 32, 3));
  const auto snug = judged(shaft, pose, sleeve, pose, {.tolerance = 0.00102}).value();
  EXPECT_EQ(snug.verdict, Verdict::touching);
  EXPECT_NEAR(snug.distance, -0.001, 1e-5);
  EXPECT_NEAR((pose.inverse() * snug.point).head<2>().norm(), 1, 0.01);
  const auto forced = judged(shaft, pose, sleeve, pose, {.tolerance = 0.00098}).value();
  EXPECT_EQ(forced.verdict, Verdict::penetrating);
  EXPECT_LT(forced.distance, -1);
}

TEST(Clash, GapsAreMeasuredAgainstToleranceAndClearance) {
  const Model cube = solid_of(cube_mesh(1));
  const auto at = [&](double gap) {
    return judged(cube, unmoved, cube, moved_to({1 + gap, 0, 0}), {0.125, 0.5});
  };
  EXPECT_EQ(verdict_of(at(0.125)), Verdict::touching);
  EXPECT_EQ(verdict_of(at(0.25)), Verdict::too_close);
  EXPECT_EQ(verdict_of(at(0.5)), std::nullopt);
  for (const double gap : {-0.25, -0.0625, 0.0, 0.125, 0.25}) {
    EXPECT_NEAR(at(gap).value().distance, gap, 1e-9);
    EXPECT_NEAR(at(gap).value().point.x(), 0.5 + gap / 2, std::abs(gap) / 2 + 1e-9);
  }
}

TEST(Clash, APartSmallerThanTheToleranceIsStillContained) {
  EXPECT_EQ(verdict_of(judged(solid_of(cube_mesh(0.01, {0.49, 0, 0})), unmoved,
                              solid_of(cube_mesh(1)), unmoved, {.tolerance = 0.1})),
            Verdict::contained);
}

TEST(Clash, BoxMeshesPenetrateJustWhereShrunkenBoxesMeet) {
  Random random(3);
  int overlaps = 0;
  for (int i = 0; i < 600; ++i) {
    const Vec3 size_a = random.point(0.9) + Vec3::Ones(), size_b = random.point(0.9) + Vec3::Ones();
    const Pose pose = random.pose(1), place = random.pose(10);
    const double depth = std::max(reach_into_box(Box(size_a), pose, size_b),
                                  reach_into_box(Box(size_b), pose.inverse(), size_a));
    if (depth == 0 || depth > 0.2 * std::min(size_a.minCoeff(), size_b.minCoeff())) continue;
    ++overlaps;
    const Model a = solid_of(samples::box(size_a, 1 + i % 3)), b = solid_of(samples::box(size_b));
    const auto at = [&](double tolerance) {
      return verdict_of(check_clash(a, place * pose, b, place, {.tolerance = tolerance}));
    };
    EXPECT_EQ(at(0.997 * depth), Verdict::penetrating) << i;
    EXPECT_EQ(at(1.003 * depth), Verdict::touching) << i;
  }
  EXPECT_GT(overlaps, 15);
}

TEST(Clash, NoSampledPointOfConcavePartsIsDeeperThanTheVerdictAllows) {
  Random random(4);
  const TriangleMesh mesh = samples::torus(1, 0.4, 7, 5);
  const Model solid = solid_of(mesh), skin(mesh);
  const auto depth = [&](const Pose& pose, const Vec3& point) {
    return contains(solid, pose, point) ? closest_point(skin, pose, point).distance : 0;
  };
  int overlaps = 0;
  for (int i = 0; i < 40; ++i) {
    const Pose pose = random.pose(1.5);
    double sampled = 0;
    for (int k = 0; k < 4000; ++k) {
      const auto [p, q, r] = skin.triangle(k % skin.triangle_count());
      const Vec3 point = p + random.uniform(0, 1) * (q - p + random.uniform(0, 1) * (r - q));
      sampled = std::max({sampled, depth(unmoved, pose * point), depth(pose, point)});
    }
    if (sampled == 0) continue;
    ++overlaps;
    const Clash clash = check_clash(solid, unmoved, solid, pose, {0.997 * sampled}).value();
    EXPECT_EQ(clash.verdict, Verdict::penetrating) << i;
    EXPECT_GT(std::max(depth(unmoved, clash.point), depth(pose, clash.point)), 0.997 * sampled);
  }
  EXPECT_GT(overlaps, 15);
}

std::vector<Shape> convex_shapes() {
  return {Sphere(0.5),
          Box(1, 0.8, 0.6),
          Capsule(0.3, 0.5),
          Cylinder(0.4, 0.7),
          Cone(0.5, 0.9),
          Ellipsoid(0.6, 0.4, 0.2),
          ConvexHull(samples::sphere(0.5, 2).vertices)};
}

TEST(Clash, ConvexShapesAreJudgedByTheirTrueSurfaces) {
  using enum Verdict;
  Random random(5);
  const Pose below = moved_to({0, 0, -2});
  const std::array<Shape, 4> floors{HalfSpace({0, 0, 2}, 4), Box(4, 4, 4), Cylinder(3, 4),
                                    solid_of(cube_mesh(4))};
  for (const Shape& shape : convex_shapes()) {
    SCOPED_TRACE(static_cast<int>(shape.type()));
    const Pose turn = random.pose(0);
    EXPECT_EQ(verdict_of(judged(shape, turn, shape, turn)), duplicate);
    EXPECT_EQ(verdict_of(judged(shape, turn, shape, moved_to({0.01, 0, 0}) * turn)), penetrating);
    const double lowest = signed_distance(shape, turn, HalfSpace({0, 0, 1}, 0), unmoved).distance;
    const double highest =
        -signed_distance(shape, turn, HalfSpace({0, 0, -1}, 0), unmoved).distance;
    for (const Shape& floor : floors) {
      SCOPED_TRACE(static_cast<int>(floor.type()));
      const auto at = [&](double z) {
        return judged(shape, moved_to({0, 0, z}) * turn, floor, below, {.tolerance = 1e-4}).value();
      };
      EXPECT_EQ(at(-lowest - 0.9e-4).verdict, touching);
      EXPECT_NEAR(at(-lowest - 0.9e-4).distance, -0.9e-4, 1e-6);
      EXPECT_EQ(at(-lowest - 1.1e-4).verdict, penetrating);
      EXPECT_EQ(at(-highest + 1.1e-4).verdict, penetrating);
      EXPECT_EQ(at(-highest + 0.9e-4).verdict, contained);
    }
  }
}

TEST(Clash, ACornerMustReachPastTheToleranceIntoAConvexShape) {
  Random random(6);
  const Model needle(TriangleMesh{{{0, 0, 0}, {0, 0, 3}, {0.01, 0, 3}}, {{0, 1, 2}}});
  for (const Shape& shape : convex_shapes()) {
    for (int i = 0; i < 5; ++i) {
      // The way out from a point inside ends on a face, and is normal to it.
      const Separation out =
          signed_distance(shape, unmoved, Sphere(0), moved_to(random.point(0.1)));
      const auto at = [&](double depth) {
        const Pose pose = moved_to(out.point_a - depth * out.normal) *
                          Eigen::Quaterniond::FromTwoVectors(Vec3::UnitZ(), out.normal);
        return verdict_of(judged(shape, unmoved, needle, pose, {.tolerance = 0.01}));
      };
      EXPECT_EQ(at(0.0099), Verdict::touching) << static_cast<int>(shape.type());
      EXPECT_EQ(at(0.0101), Verdict::penetrating) << static_cast<int>(shape.type());
    }
  }
}

TEST(Clash, HalfSpacesAndCompoundsGetVerdicts) {
  const HalfSpace floor({0, 0, 1}, 0);
  const auto with_floor = [&](ShapeRef other) {
    return verdict_of(judged(other, unmoved, floor, unmoved, {.tolerance = 1e-6}));
  };
  EXPECT_EQ(with_floor(floor), Verdict::duplicate);
  EXPECT_EQ(with_floor(HalfSpace({0, 0, 1}, -1)), Verdict::contained);
  EXPECT_EQ(with_floor(HalfSpace({1, 0, 0}, 0)), Verdict::penetrating);
  EXPECT_EQ(with_floor(HalfSpace({0, 0, -1}, 0)), Verdict::touching);
  const Compound pair({{Box(1, 1, 1), moved_to({0, 0, 0.5})}, {Sphere(1), moved_to({3, 0, 1})}});
  EXPECT_EQ(with_floor(pair), Verdict::touching);
  EXPECT_EQ(verdict_of(judged(Sphere(0.5), moved_to({3, 0, 1}), pair, unmoved)),
            Verdict::contained);
}

TEST(Clash, RefusesBadLengths) {
  const auto with = [](const ClashOptions& options) {
    return [options] { check_clash(Sphere(1), unmoved, Sphere(1), unmoved, options); };
  };
  EXPECT_THAT(with({-1}), throws_error(ErrorCode::invalid_argument, "tolerance is negative"));
  EXPECT_THAT(with({0, NAN}), throws_error(ErrorCode::invalid_argument, "clearance"));
}

TEST(Tessellate, GivesClosedOutwardMeshesWithCornersOnTheShape) {
  for (const Shape& shape : convex_shapes()) {
    const TriangleMesh mesh = tessellate(shape, 12);
    EXPECT_TRUE(summarize(mesh).closed);
    for (const auto& [a, b, c] : mesh.triangles) {
      const std::vector<Vec3>& v = mesh.vertices;
      EXPECT_GT(v[a].cross(v[b]).dot(v[c]), 0);
      EXPECT_NEAR(signed_distance(shape, unmoved, Sphere(0), moved_to(v[a])).distance, 0, 1e-7);
    }
  }
  EXPECT_THAT([] { tessellate(Sphere(1), 5); }, throws_error(ErrorCode::invalid_argument, "5"));
  EXPECT_THAT(
      [] {
        tessellate(HalfSpace({0, 0, 1}, 0));
      },
      throws_error(ErrorCode::unsupported, "half-space"));
}

}  // namespace
}  // namespace graze::test
