#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "depth_judge.hpp"
#include "graze/io.hpp"
#include "support/meshes.hpp"
#include "support/paths.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

/// What every depth promises, in both orders. Returns the depth.
double checked_depth(const Overlap& overlap, double size, const DepthOptions& options = {}) {
  const Separation found = overlap.measured(options);
  const double rounding = 1e-9 * size + 4e-15 * found.point_a.norm();
  EXPECT_LE(found.distance, 0);
  EXPECT_NEAR(found.normal.norm(), 1, 1e-12);
  EXPECT_TRUE(overlap.is_left_by(found, size));
  EXPECT_LE((found.point_b - found.point_a - found.distance * found.normal).norm(), rounding);
  EXPECT_LE(closest_point(overlap.a, overlap.pose_a, found.point_a).distance, rounding);
  EXPECT_LE(closest_point(overlap.b, overlap.pose_b, found.point_b).distance, 2 * rounding);
  const Separation other = overlap.swapped().measured(options);
  EXPECT_NEAR(other.distance, found.distance, rounding);
  EXPECT_TRUE(overlap.swapped().is_left_by(other, size));
  return -found.distance;
}

TriangleMesh without_top(TriangleMesh mesh, double height) {
  std::erase_if(mesh.triangles, [&](const auto& corners) {
    return std::ranges::all_of(corners, [&](auto i) { return mesh.vertices[i].z() >= height; });
  });
  return mesh;
}

/// A regular prism along z, or a tube if it has a hole. Its flats are these distances from the
/// axis.
TriangleMesh prism(int sides, double outer, double hole, double length, int bands) {
  std::vector<Eigen::Vector2d> profile;
  for (int i = 0; i <= bands; ++i) profile.emplace_back(outer, length * (1.0 * i / bands - 0.5));
  for (int i = bands; i >= 0; i -= hole > 0 ? 1 : bands)
    profile.emplace_back(hole, length * (1.0 * i / bands - 0.5));
  const double half_angle = std::numbers::pi / sides;
  TriangleMesh mesh;
  const auto count = static_cast<std::uint32_t>(profile.size());
  for (int side = 0; side < sides; ++side) {
    const double angle = (2 * side + 1) * half_angle;
    const std::uint32_t here = side * count, next = (side + 1) % sides * count;
    for (std::uint32_t i = 0; i < count; ++i) {
      const double radius = profile[i].x() / std::cos(half_angle);
      mesh.vertices.emplace_back(radius * std::cos(angle), radius * std::sin(angle),
                                 profile[i].y());
      const std::uint32_t j = (i + 1) % count;
      if (radius > 0) mesh.triangles.push_back({here + i, next + i, next + j});
      if (profile[j].x() > 0) mesh.triangles.push_back({here + i, next + j, here + j});
    }
  }
  return mesh;
}

std::vector<Shape> all_kinds(double scale) {
  const auto solid = [&](const TriangleMesh& mesh) { return solid_of(transformed(mesh, scale)); };
  const auto surface = [&](const TriangleMesh& mesh) { return Model(transformed(mesh, scale)); };
  const Shape ring = solid(samples::torus(0.7, 0.2, 16, 6));
  const Shape ball = Sphere(0.3 * scale), brick = Box(scale * Vec3(1.1, 0.6, 0.3));
  return {ring,
          ball,
          brick,
          surface(samples::knot(1, 40, 4)),
          solid(samples::bowl(1, 0.1, 12)),
          surface(without_top(samples::sphere(0.9, 4), 0)),
          surface(cube_mesh(1)),
          solid(cube_mesh(0.1)),
          solid(cube_mesh(1.2, Vec3::Zero(), 3)),
          Cylinder(0.3 * scale, 0.9 * scale),
          Capsule(0.1 * scale, scale),
          Compound({{ring, origin},
                    {ball, moved_to({0, 0, 0.5 * scale})},
                    {brick, moved_to({0.5 * scale, 0, 0})}}),
          HalfSpace(Vec3::UnitZ(), 0)};
}

TEST(Depth, AlwaysPartsEveryPairOfShapesAtAnyScaleAndPlace) {
  Random random(1);
  int overlaps = 0;
  for (const auto& [scale, away] : {std::pair{1.0, 1.0}, {1e-50, 1.0}, {1e50, 1.0}, {1.0, 1e5}}) {
    const std::vector<Shape> shapes = all_kinds(scale);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const auto is_concave = [&](std::size_t k) {
          return shapes[k].type() == ShapeType::model || shapes[k].type() == ShapeType::compound;
        };
        for (int round = 0; round < 3 && (is_concave(i) || is_concave(j)); ++round) {
          const Pose world = random.pose(away * scale);
          const Overlap overlap{shapes[i], world, shapes[j],
                                round == 0 ? world : world * random.pose(0.3 * round * scale)};
          if (overlap.is_free(Vec3::Zero())) continue;
          SCOPED_TRACE(testing::Message()
                       << i << " " << j << " " << round << " " << scale << " " << away);
          // The promises hold for any number of starts, and a few take each kind of step.
          checked_depth(overlap, scale, scale * away == 1 ? DepthOptions{} : DepthOptions{8});
          ++overlaps;
        }
      }
    }
  }
  EXPECT_GT(overlaps, 600);
}

TEST(Depth, PartsTrianglesThatAreCollapsedOrInOnePlane) {
  Random random(9);
  int parted = 0;
  for (int round = 0; round < 3000; ++round) {
    const TriangleMesh soup_a = soup_of(degenerate_triangles(random, random.integer(1, 8), 1, 0));
    const TriangleMesh soup_b = soup_of(degenerate_triangles(random, random.integer(1, 8), 1, 0));
    if (is_too_small(soup_a) || is_too_small(soup_b)) continue;
    const Model a(soup_a), b(soup_b);
    const Overlap overlap{a, origin, b, origin};
    const Separation found = overlap.measured();
    if (found.distance >= 0) continue;
    EXPECT_TRUE(overlap.is_left_by(found, 2)) << round;
    ++parted;
  }
  EXPECT_GT(parted, 1000);
}

TEST(Depth, IsTheShortestForConvexSolidsHoweverTheyAreCut) {
  Random random(2);
  const Box brick(Vec3(1, 0.8, 0.5));
  const TriangleMesh ball = samples::sphere(0.6, 5);
  const Model ball_mesh = solid_of(ball);
  const ConvexHull ball_hull(ball.vertices);
  for (const int divisions : {1, 7}) {
    const Model mesh = solid_of(samples::box({1, 0.8, 0.5}, divisions));
    for (int round = 0; round < 40; ++round) {
      const Pose pose_a = random.pose(0.1), pose_b = random.pose(0.3);
      EXPECT_NEAR(checked_depth({mesh, pose_a, mesh, pose_b}, 1),
                  -signed_distance(brick, pose_a, brick, pose_b).distance, 1e-10);
      EXPECT_NEAR(checked_depth({mesh, pose_a, ball_mesh, pose_b}, 1),
                  -signed_distance(brick, pose_a, ball_hull, pose_b).distance, 1e-10);
    }
  }
}

TEST(Depth, IsContinuousThroughFlushFaces) {
  const Pose world = Random(3).pose(1);
  for (const bool solid : {false, true}) {
    for (const int divisions : {1, 6}) {
      const Model cube(cube_mesh(1, Vec3::Zero(), divisions), {.solid = solid});
      // The speck keeps it from being convex.
      const Model base(together(samples::box({1, 1, 1}, 2), cube_mesh(0.1, {0, 0, -1})),
                       {.solid = solid});
      for (const double gap : {1e-3, 1e-9, 0.0, -1e-9, -1e-3, -0.05, -1.0 / 3}) {
        for (const double aside : {0.0, 0.25}) {
          SCOPED_TRACE(testing::Message()
                       << solid << " " << divisions << " " << gap << " " << aside);
          const Pose above = moved_to({aside, 0, 1 + gap});
          const Separation found = signed_distance(base, origin, cube, above);
          EXPECT_NEAR(found.distance, gap, gap == 0 ? 0 : 1e-12);
          EXPECT_NEAR(found.normal.z(), 1, 1e-7);
          EXPECT_NEAR(signed_distance(base, world, cube, world * above).distance, gap, 1e-11);
        }
      }
    }
  }
}

TEST(Depth, IsZeroForAPegAsWideAsItsHole) {
  for (const int sides : {4, 32}) {
    for (const bool solid : {false, true}) {
      const Model block(prism(sides, 1, 0.5, 1, 2), {.solid = solid});
      const Model peg(prism(sides, 0.5, 0, 2, 3), {.solid = solid});
      for (const Pose& world : {origin, Random(4).pose(10)}) {
        for (const double along : {0.0, 0.5, 0.9}) {
          SCOPED_TRACE(testing::Message() << sides << " " << solid << " " << along);
          const Pose pose = world * moved_to({0, 0, along});
          EXPECT_EQ(signed_distance(block, world, peg, pose).distance, 0);
          EXPECT_EQ(signed_distance(peg, pose, block, world).distance, 0);
          EXPECT_NEAR(signed_distance(block, world, peg, pose * moved_to({1e-3, 0, 0})).distance,
                      -1e-3, 1e-9);
        }
      }
    }
  }
  EXPECT_EQ(signed_distance(solid_of(prism(4, 1, 0.5, 1, 1)), origin, Box(Vec3(1, 1, 3)), origin)
                .distance,
            0);
  EXPECT_EQ(signed_distance(solid_of(prism(6, 1, 0.5, 1, 1)), origin, Sphere(0.5), origin).distance,
            0);
}

TEST(Depth, MovesAPegPressedAgainstItsHoleSideways) {
  Random random(5);
  for (const auto& [sides, bands] : {std::pair{4, 1}, {4, 12}, {48, 1}, {96, 12}}) {
    for (const double play : {0.05, 1e-3, 1e-5}) {
      const Model block = solid_of(prism(sides, 1, 0.5 + play, 1, bands));
      const Model peg = solid_of(prism(sides, 0.5, 0, 2, bands));
      const Cylinder rod(0.5, 2);
      for (const double press : {1e-6, 0.01, 0.1}) {
        SCOPED_TRACE(testing::Message() << sides << " " << bands << " " << play << " " << press);
        const Pose world = random.pose(1);
        const double angle = random.uniform(0, 6.3);
        const double out = play / std::cos(std::numbers::pi / sides) + press;
        const Pose pose = world * moved_to({out * std::cos(angle), out * std::sin(angle), 0.1});
        for (const ShapeRef shape : {ShapeRef(peg), ShapeRef(rod)}) {
          const double depth = checked_depth({block, world, shape, pose}, 1);
          EXPECT_GE(depth, press - 1e-9);
          EXPECT_LE(depth, out - play + 1e-6);
        }
      }
    }
  }
}

TEST(Depth, KeepsClearOfTheWallsOfAWedge) {
  // Straight up out of the floor, the cube would run into a roof that slopes down over it.
  const Pose roof =
      moved_to({0.5, 0, 0.95}) * Eigen::AngleAxisd(0.3, Vec3::UnitY()) * moved_to({0, 0, 0.5});
  const Model slab = solid_of(samples::box({40, 40, 1}));
  const Compound wedge({{slab, moved_to({0, 0, -0.5})}, {slab, roof}});
  const double back = 0.05 / std::tan(0.3);
  EXPECT_NEAR(checked_depth({wedge, origin, solid_of(cube_mesh(1)), moved_to({0, 0, 0.44})}, 20),
              std::hypot(back, 0.06), 1e-4);
}

TEST(Depth, LeavesLinkedRingsLinkedAndLetsASurfaceEscapeInward) {
  const Model ring = solid_of(samples::torus(1, 0.2, 64, 16));
  const Pose linked =
      moved_to({1.65, 0, 0}) * Eigen::AngleAxisd(std::numbers::pi / 2, Vec3::UnitX());
  EXPECT_NEAR(checked_depth({ring, origin, ring, linked}, 1), 0.05, 0.004);

  const Model small = solid_of(cube_mesh(0.2));
  const Pose poking = moved_to({0.43, 0.1, 0});
  EXPECT_NEAR(checked_depth({Model(cube_mesh(1)), origin, small, poking}, 1), 0.03, 1e-10);
  EXPECT_NEAR(checked_depth({solid_of(cube_mesh(1)), origin, small, poking}, 1), 0.17, 1e-10);
  EXPECT_NEAR(
      checked_depth({ring, origin, solid_of(samples::sphere(0.05)), moved_to({1.1, 0, 0})}, 1),
      0.15, 0.004);
}

TEST(Depth, IsEndlessOnlyWhereHalfSpacesLeaveNoRoom) {
  const Compound gap(
      {{HalfSpace(Vec3::UnitZ(), 0), origin}, {HalfSpace(-Vec3::UnitZ(), -1), origin}});
  const Pose low = moved_to({0, 0, 0.1});
  EXPECT_NEAR(checked_depth({gap, origin, Model(cube_mesh(0.5)), low}, 1), 0.15, 1e-12);
  const double endless = -std::numeric_limits<double>::infinity();
  EXPECT_EQ(signed_distance(gap, origin, Sphere(0.6), low).distance, endless);
  EXPECT_EQ(signed_distance(gap, origin, HalfSpace(Vec3::UnitX(), 0), low).distance, endless);
}

/// The share of shallow overlaps that a dense search leaves by a move that is 5% shorter.
double share_beaten(const TriangleMesh& mesh_a, const TriangleMesh& mesh_b, int poses) {
  const Model a(at_unit_radius(mesh_a)), b(at_unit_radius(mesh_b));
  Random random(6);
  int beaten = 0;
  for (int i = 0; i < poses; ++i) {
    const Overlap overlap = shallow_overlap(a, b, 0.1, random);
    const Separation found = overlap.measured();
    EXPECT_TRUE(overlap.is_left_by(found, 1));
    if (overlap.can_leave_within(-found.distance / 1.05, 1500)) ++beaten;
  }
  return 1.0 * beaten / poses;
}

TEST(Depth, IsNearlyTheShortestOnConcaveMeshes) {
  EXPECT_LE(share_beaten(samples::knot(), samples::knot(), 60), 0.05);
  EXPECT_LE(share_beaten(samples::gear(), samples::bowl(), 40), 0.05);
  EXPECT_LE(share_beaten(samples::chain_link(), samples::piston(), 40), 0.05);
}

TEST(Depth, IsNearlyTheShortestOnKnotsThatAreEntangled) {
  const Model knot(samples::knot());
  const ConvexHull hull(samples::knot().vertices);
  Random random(10);
  int shallow = 0, beaten = 0;
  while (shallow < 40) {
    const Overlap overlap{knot, origin, knot, random.pose(1.3)};
    const double depth = -overlap.measured().distance;
    if (depth <= 0) continue;
    EXPECT_LE(depth, 1e-9 - signed_distance(hull, origin, hull, overlap.pose_b).distance);
    const bool is_beaten = overlap.can_leave_within(std::min(depth / 1.05, 0.1), 400);
    beaten += is_beaten ? 1 : 0;
    shallow += is_beaten || depth <= 0.1 ? 1 : 0;
  }
  EXPECT_LE(beaten, 2);
}

TEST(Depth, FindsThePocketsOfDeepOverlaps) {
  Random random(11);
  int beaten = 0;
  // Branch and bound solves the coarse knot, and the others need the push.
  for (const auto& [segments, sides, solid] :
       {std::tuple(24, 3, true), {120, 10, true}, {60, 6, false}}) {
    const Model knot(samples::knot(1, segments, sides), {.solid = solid});
    for (int round = 0; round < 20; ++round) {
      const Overlap overlap{knot, origin, knot, random.pose(0.4)};
      const Separation found = overlap.measured();
      if (found.distance >= 0) continue;
      EXPECT_TRUE(overlap.is_left_by(found, 1));
      EXPECT_FALSE(overlap.can_leave_within(-found.distance / 1.5, 1500)) << segments;
      beaten += overlap.can_leave_within(-found.distance / 1.05, 3000) ? 1 : 0;
    }
  }
  EXPECT_LE(beaten, 1);
}

TEST(Depth, IsTheSameOnAnyTreeForAFineMeshOnItsCopy) {
  const TriangleMesh ring = samples::torus(1, 0.3, 64, 16);
  const Model reference(ring);
  const double depth = checked_depth({reference, origin, reference, origin}, 1);
  EXPECT_NEAR(depth, 0.6, 0.01);
  for_each_tree_and_target(ring, false, [&](const Model& model) {
    EXPECT_EQ(signed_distance(model, origin, model, origin).distance, -depth);
  });
}

TEST(Depth, IsNearlyTheShortestOnTheSharedMeshes) {
  const std::filesystem::path folder = shared_data_dir() / "meshes";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  for (const auto& [a, b] : {std::pair{"scorpion.obj", "fish.obj"},
                             {"boot.obj", "hammer.obj"},
                             {"so101_base.stl", "so101_wrist.stl"},
                             {"fcl_env.obj", "fcl_rob.obj"}})
    EXPECT_LE(share_beaten(load_mesh(folder / a), load_mesh(folder / b), 40), 0.05) << a;
}

TEST(Depth, NeverGrowsWithMoreStartsInAnyFormOfTheQuery) {
  const Model knot(samples::knot(1, 60, 6));
  Random random(7);
  int improved = 0;
  for (int round = 0; round < 20; ++round) {
    const Overlap overlap{knot, origin, knot, random.pose(0.2)};
    const Separation quick = overlap.measured({.starts = 0});
    const Separation careful = overlap.measured({.starts = 1000});
    EXPECT_TRUE(overlap.is_left_by(quick, 1));
    EXPECT_GE(overlap.measured().distance, quick.distance);
    EXPECT_GE(careful.distance, overlap.measured().distance);
    if (careful.distance > quick.distance) ++improved;
    QueryCache cache;
    EXPECT_EQ(signed_distance(knot, origin, knot, overlap.pose_b, cache, {.starts = 0}).distance,
              quick.distance);
    EXPECT_EQ(
        signed_distance_batch(knot, origin, knot, overlap.pose_b, {.starts = 0}).at(0).distance,
        quick.distance);
  }
  EXPECT_GT(improved, 3);
}

TEST(Depth, IsTheSameBitsOnAnyTreeInstructionSetAndScale) {
  const TriangleMesh knot = samples::knot(1, 60, 6);
  const Model reference(knot), large(transformed(knot, 0x1p20));
  Random random(8);
  for (int round = 0; round < 4; ++round) {
    const Overlap overlap = shallow_overlap(reference, reference, 0.2, random);
    const Separation wanted = overlap.measured();
    for_each_tree_and_target(knot, false, [&](const Model& model) {
      const Separation found = signed_distance(model, overlap.pose_a, model, overlap.pose_b);
      EXPECT_EQ(found.distance, wanted.distance);
      EXPECT_EQ(found.normal, wanted.normal);
    });
    Overlap enlarged{large, overlap.pose_a, large, overlap.pose_b};
    enlarged.pose_a.translation() *= 0x1p20;
    enlarged.pose_b.translation() *= 0x1p20;
    EXPECT_EQ(enlarged.measured().distance, 0x1p20 * wanted.distance);
  }
}

}  // namespace
}  // namespace graze::test
