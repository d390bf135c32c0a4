#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "graze/tessellate.hpp"
#include "query/contacts/contact_scenes.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

TEST(Contacts, CubeAtRestGivesItsFourCorners) {
  Random random(1);
  for (const double size : {1.0, 0x1p-20, 0x1p20}) {
    const auto all_floors = floors(size);
    for (const auto& [cube_name, cube] : cubes(size)) {
      for (const auto& [floor_name, floor] : all_floors) {
        for (const double depth : {-0.01 * size, 0.0, 1e-6 * size, 0.01 * size}) {
          SCOPED_TRACE(testing::Message()
                       << cube_name << " on " << floor_name << ", depth " << depth);
          const bool is_plain = size == 1;
          const Pose world = is_plain ? origin : random.pose(10 * size);
          const Pose pose = world * moved_to({0.2 * size, -0.3 * size, size / 2 - depth}) *
                            turned(is_plain ? 0 : random.uniform(0, 3), Vec3::UnitZ());
          const ContactOptions options{std::max(-2 * depth, 0.0)};
          const bool swap = random.integer(0, 1) == 1;
          const auto found = swap ? contacts(cube, pose, floor, world, options)
                                  : contacts(floor, world, cube, pose, options);
          ASSERT_EQ(found.size(), 4);
          EXPECT_EQ(patch_count(found), 1);
          Vec3 sum = Vec3::Zero();
          for (const Contact& contact : found) {
            const Vec3 local = pose.inverse() * contact.point / size;
            sum += local;
            EXPECT_LT((local.cwiseAbs() - Vec3(0.5, 0.5, 0.5 - depth / size / 2)).norm(), 1e-7);
            EXPECT_LT((contact.normal - (swap ? -1 : 1) * world.linear().col(2)).norm(), 1e-9);
            EXPECT_NEAR(contact.depth, depth, 1e-9 * size);
          }
          EXPECT_LT(sum.head<2>().norm(), 1e-6);
        }
      }
    }
  }
}

TEST(Contacts, StackedCubesTouchWhereTheirFacesOverlap) {
  const auto all = cubes(1);
  for (const auto& [name_a, a] : all) {
    for (const auto& [name_b, b] : all) {
      for (const double offset : {0.0, 0.02, 0.7}) {
        for (const double depth : {-0.001, 0.0, 0.005}) {
          SCOPED_TRACE(testing::Message()
                       << name_b << " on " << name_a << " " << offset << " " << depth);
          const auto found = contacts(a, origin, b, moved_to({offset, offset, 1 - depth}), {0.002});
          ASSERT_EQ(found.size(), 4);
          for (const Contact& contact : found) {
            EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-6);
            EXPECT_NEAR(contact.depth, depth, 1e-9);
            for (int i = 0; i < 2; ++i)
              EXPECT_NEAR(std::abs(contact.point[i] - offset / 2), 0.5 - offset / 2, 1e-6);
          }
        }
      }
    }
  }
}

TEST(Contacts, CornerGivesAPatchForEachWall) {
  TriangleMesh room;
  for (int i = 0; i < 3; ++i)
    append(room, sheet(Vec3::Zero(), 3 * Vec3::Unit(i), 3 * Vec3::Unit((i + 1) % 3), 7));
  const Model walls(room);
  auto bodies = cubes(1);
  bodies.emplace_back("ball", Sphere(0.5));
  bodies.emplace_back("mesh ball", solid(samples::sphere(0.5, 3)));
  for (const auto& [name, body] : bodies) {
    for (const Vec3& depths : {Vec3(0, 0, 0), Vec3(-0.001, -0.002, 0), Vec3(0.01, 0.003, 0.02)}) {
      SCOPED_TRACE(testing::Message() << name << ", depths " << depths.transpose());
      const auto found =
          contacts(walls, origin, body, moved_to(Vec3::Constant(0.5) - depths), {0.0021});
      EXPECT_EQ(patch_count(found), 3);
      EXPECT_EQ(found.size(), name.ends_with("ball") ? 3 : 12);
      for (const Contact& contact : found) {
        int axis = 0;
        EXPECT_NEAR(contact.normal.maxCoeff(&axis), 1, 1e-12);
        EXPECT_NEAR(contact.depth, depths[axis], 1e-9);
      }
    }
  }
}

TEST(Contacts, RoundShapesRestOnTheirEnds) {
  const Pose lying = turned(std::numbers::pi / 2, Vec3::UnitY());
  for (const auto& [name, floor] : floors(1)) {
    for (const double depth : {-0.001, 0.0, 0.01}) {
      SCOPED_TRACE(testing::Message() << name << ", depth " << depth);
      for (const Shape& rod : {Shape(Cylinder(0.25, 2)), Shape(Capsule(0.25, 2))}) {
        const auto ends =
            contacts(floor, origin, rod, moved_to({0, 0.03, 0.25 - depth}) * lying, {0.002});
        ASSERT_EQ(ends.size(), 2);
        EXPECT_NEAR(std::abs(ends[0].point.x() - ends[1].point.x()), 2, 1e-5);
        EXPECT_NEAR(deepest(ends), depth, 1e-7);
      }
      for (const Shape& upright : {Shape(Cylinder(0.5, 1)), Shape(Cone(0.5, 1))}) {
        const auto rim = contacts(floor, origin, upright, moved_to({0, 0, 0.5 - depth}), {0.002});
        ASSERT_EQ(rim.size(), 4);
        for (const Contact& contact : rim) EXPECT_NEAR(contact.point.head<2>().norm(), 0.5, 1e-6);
      }
    }
  }
  const Capsule log(0.25, 2);
  const auto logs = contacts(log, origin, log, moved_to({0.49, 0, 0.5}));
  ASSERT_EQ(logs.size(), 2);
  EXPECT_NEAR(std::abs(logs[0].point.z() - logs[1].point.z()), 1.5, 1e-9);
}

TEST(Contacts, RodAlongAnEdgeRestsOnBothEnds) {
  // The prism's edge is sharp, and its bevelled ends look more along x than its sides do.
  const ConvexHull prism(std::vector<Vec3>{
      {0, 0, -0.5}, {0, 0, 0.5}, {-1, 0.2, -1}, {-1, -0.2, -1}, {-1, 0.2, 1}, {-1, -0.2, 1}});
  const Pose on_edge = turned(std::numbers::pi / 4, Vec3::UnitZ()) * moved_to({-0.5, 0.5, 0});
  std::vector<std::tuple<std::string, Shape, Pose>> blocks{{"prism", prism, origin}};
  for (const auto& [name, cube] : cubes(1)) {
    if (name != "support" && name != "fine") blocks.emplace_back(name, cube, on_edge);
  }
  Random random(13);
  for (const auto& [name, block, own] : blocks) {
    for (int i = 0; i < 48; ++i) {
      SCOPED_TRACE(testing::Message() << name << " " << i);
      const double length = i % 2 == 0 ? 2 : 0.5;
      const double depth = i % 3 == 0 ? 0.001 : -0.001;
      const double skew = i < 36 ? 0 : 1e-3;
      const Shape rod = i % 4 < 2 ? Shape(Cylinder(0.1, length)) : Shape(Capsule(0.1, length));
      const Pose world = random.pose(1);
      const Pose around = world * turned(random.uniform(-0.7, 0.7), Vec3::UnitZ());
      const Pose pose = around * moved_to({0.1 - depth, 0, 0}) * turned(skew, Vec3::UnitX());
      const auto found = contacts(block, world * own, rod, pose, {0.01});
      ASSERT_EQ(patch_count(found), 1);
      EXPECT_TRUE(found.size() == 2 || skew > 0) << found.size();
      std::set<double> heights;
      for (const Contact& contact : found) {
        EXPECT_LT((contact.normal - around.linear().col(0)).norm(), 1e-4 + 10 * skew);
        EXPECT_LT(contact.depth, depth + 1e-8);
        EXPECT_LT(closest_point(block, world * own, contact.point).distance,
                  std::abs(contact.depth) / 2 + 1e-5);
        if (contact.depth > depth - 1e-7 - 2 * skew * skew)
          heights.insert((world.inverse() * contact.point).z());
      }
      ASSERT_FALSE(heights.empty());
      EXPECT_NEAR(*heights.rbegin() - *heights.begin(), std::min(length, 1.0), 1e-4 + skew);
    }
  }
}

TEST(Contacts, FlatGroundHasNoInnerEdges) {
  TriangleMesh tiles = sheet({-3, -3, 0}, {3, 0, 0}, {0, 6, 0}, 7);
  append(tiles, sheet({0, -3, 0}, {3, 0, 0}, {0, 6, 0}, 12));
  TriangleMesh mended{{{-9, 0, 0}, {9, 0, 0}, {0, 9, 0}, {0, -9, 0}, {0.25, 0, 0}},
                      {{0, 1, 2}, {0, 4, 1}, {0, 3, 4}, {4, 3, 1}}};
  const std::vector<Named> grounds{
      {"fine", Model(ground(6, 90))},
      {"solid", solid(transformed(samples::box({6, 6, 1}, 40), 1, {0, 0, -0.5}))},
      {"tiles that meet at a T", Model(tiles)},
      {"a triangle with no area", Model(mended)}};
  auto bodies = cubes(1);
  bodies.pop_back();
  bodies.insert(bodies.end(), {{"ball", Sphere(0.5)},
                               {"capsule", Capsule(0.2, 1)},
                               {"cylinder", Cylinder(0.5, 0.5)},
                               {"ring", solid(samples::torus(0.5, 0.1))}});
  Random random(2);
  for (const auto& [ground_name, floor] : grounds) {
    for (const auto& [name, body] : bodies) {
      for (int i = 0; i < 25; ++i) {
        SCOPED_TRACE(testing::Message() << name << " on " << ground_name << " " << i);
        Pose pose =
            moved_to(random.point(0.6) + Vec3(0, 0, 3)) *
            turned(i % 5 == 0 ? 0 : std::pow(10, random.uniform(-5, 0)), random.direction());
        const double depth = random.uniform(-0.01, 0.01);
        pose.translation().z() -= distance(floor, origin, body, pose).distance + depth;
        const auto found = contacts(floor, origin, body, pose, {0.02});
        ASSERT_EQ(patch_count(found), 1);
        EXPECT_NEAR(deepest(found), depth, 2e-6);
        for (const Contact& contact : found)
          EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-4);
      }
    }
  }
}

TEST(Contacts, ManyOverlappingTilesAreOneFloor) {
  TriangleMesh tiles;
  for (int i = -12; i < 12; ++i) {
    for (int j = -12; j < 12; ++j)
      append(tiles, sheet({0.1 * i, 0.1 * j, 0}, {0.12, 0, 0}, {0, 0.12, 0}, 1));
  }
  const Model floor(tiles);
  Random random(12);
  for (const auto& [name, body] : cubes(1.4)) {
    for (int i = 0; i < 10; ++i) {
      SCOPED_TRACE(testing::Message() << name << " " << i);
      Pose pose = moved_to(random.point(0.1) + Vec3(0, 0, 3)) * turned(0.005, random.direction());
      pose.translation().z() -= distance(floor, origin, body, pose).distance + 0.004;
      const auto found = contacts(floor, origin, body, pose, {0.02});
      ASSERT_EQ(patch_count(found), 1);
      for (const Contact& contact : found) EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-4);
    }
  }
}

TEST(Contacts, SheetsPushFromEitherSide) {
  const std::vector<Named> sheets{{"open", Model(ground(6, 5))},
                                  {"thin", solid(samples::box({6, 6, 1e-4}))}};
  const std::vector<Named> bodies{{"box", Box(1, 1, 0.01)},
                                  {"mesh", solid(samples::box({1, 1, 0.01}))},
                                  {"surface", Model(samples::box({1, 1, 0.01}))},
                                  {"ball", Sphere(0.005)}};
  for (const auto& [sheet_name, thin] : sheets) {
    for (const auto& [name, body] : bodies) {
      for (const double height : {0.008, 0.002, -0.002, -0.008}) {
        SCOPED_TRACE(testing::Message() << name << " at " << height << " by " << sheet_name);
        const auto found = contacts(thin, origin, body, moved_to({0.1, 0.2, height}), {0.05});
        ASSERT_EQ(patch_count(found), 1);
        EXPECT_NEAR(found[0].normal.z(), height > 0 ? 1 : -1, 1e-12);
        EXPECT_NEAR(found[0].depth, 0.005 - std::abs(height), 6e-5);
      }
    }
  }
}

TEST(Contacts, WedgeIsPushedByBothWalls) {
  TriangleMesh slot = transformed(samples::box({1, 4, 4}), 1, {-1, 0, 0});
  append(slot, transformed(samples::box({1, 4, 4}), 1, {1, 0, 0}));
  const Model walls = solid(slot);
  for (const double excess : {0.0, 0.001, 0.03}) {
    for (const auto& [name, peg] : cubes(1 + 2 * excess)) {
      SCOPED_TRACE(testing::Message() << name << ", excess " << excess);
      const auto found = contacts(walls, origin, peg, moved_to({0, 0.1, 0.2}));
      ASSERT_EQ(found.size(), 8);
      for (const Contact& contact : found) {
        EXPECT_NEAR(contact.normal.x(), contact.point.x() > 0 ? -1 : 1, 1e-12);
        EXPECT_NEAR(contact.depth, excess, 1e-9);
      }
    }
  }
}

TEST(Contacts, IdsLastWhileABodySlides) {
  for (const auto& [floor_name, floor] : floors(1)) {
    for (const auto& [name, cube] : cubes(1)) {
      if (name == "support") continue;
      SCOPED_TRACE(testing::Message() << name << " on " << floor_name);
      const auto ids_at = [&, &floor = floor, &cube = cube](int step) {
        const Pose pose = moved_to({0.13 * step, 0, 0.5 + (step % 2 == 0 ? 1e-3 : -1e-3)}) *
                          turned(0.1 * step, Vec3::UnitZ());
        return ids_of(contacts(floor, origin, cube, pose, {0.01}));
      };
      ASSERT_EQ(ids_at(0).size(), 4);
      for (int step = 1; step < 6; ++step) EXPECT_EQ(ids_at(step), ids_at(0));
    }
  }
}

std::vector<Named> assorted_shapes() {
  return {
      {"ball", Sphere(0.6)},
      {"box", Box(1, 0.6, 1.4)},
      {"capsule", Capsule(0.3, 1)},
      {"cylinder", Cylinder(0.4, 1.2)},
      {"cone", Cone(0.6, 1.2)},
      {"ellipsoid", Ellipsoid(0.4, 0.7, 0.9)},
      {"hull", ConvexHull(samples::knot(0.8, 24, 5).vertices)},
      {"compound", Compound({{Sphere(0.4), moved_to({0.5, 0, 0})}, {Box(1, 0.3, 0.3), origin}})},
      {"ring", solid(samples::torus(0.7, 0.15, 32, 12))},
      {"knot", Model(samples::knot())},
      {"gear", solid(samples::gear())},
      {"sheet", Model(ground(2, 4))}};
}

/// Brings `b` in along a random line, until it is `gap` from `a` or as far past the first touch.
Pose approached(const Shape& a, const Shape& b, double gap, Random& random) {
  Pose pose = random.pose(0);
  pose.translation() = 4 * random.direction();
  const Separation nearest = distance(a, origin, b, pose);
  pose.translation() -= (nearest.distance - 0.05) * nearest.normal;
  const Separation nearer = distance(a, origin, b, pose);
  pose.translation() -= (nearer.distance - gap) * nearer.normal;
  return pose;
}

TEST(Contacts, DeepestPointAgreesWithTheSignedDistance) {
  Random random(3);
  const auto shapes = assorted_shapes();
  int overlaps = 0;
  int deeper = 0;
  for (const auto& [name_a, a] : shapes) {
    for (const auto& [name_b, b] : shapes) {
      for (const double gap : {0.03, 0.01, 1e-6, -1e-6, -0.002, -0.02}) {
        SCOPED_TRACE(testing::Message() << name_a << " and " << name_b << " at " << gap);
        const Pose pose = approached(a, b, gap, random);
        const double expected = signed_distance(a, origin, b, pose).distance;
        const auto found = contacts(a, origin, b, pose, {0.02});
        expect_well_formed(found, 0.02);
        ASSERT_EQ(found.empty(), expected > 0.02);
        if (found.empty()) continue;
        if (expected > 0) {
          EXPECT_NEAR(deepest(found), -expected, 1e-6);
          continue;
        }
        EXPECT_GT(deepest(found), -0.3 * expected);
        ++overlaps;
        deeper += deepest(found) > -1.05 * expected + 1e-8 ? 1 : 0;
      }
    }
  }
  EXPECT_LT(deeper, overlaps / 20);
}

// The meshes are convex, so their hulls give the depth by a method that shares nothing with theirs.
TEST(Contacts, ShallowPressOnARidgeIsNoDeeperThanItsWayOut) {
  const std::vector<TriangleMesh> meshes{samples::box({2, 2, 0.1}), tessellate(Cone(1, 0.5), 16),
                                         tessellate(Cylinder(0.5, 1), 8)};
  const std::vector<Shape> tools{Cone(1, 0.5), Cone(0.25, 2), Cylinder(0.5, 0.1), Box(1, 1, 0.1)};
  Random random(14);
  for (const TriangleMesh& mesh : meshes) {
    const Model model = solid(mesh);
    const ConvexHull hull(mesh.vertices);
    for (const Shape& tool : tools) {
      for (int i = 0; i < 150; ++i) {
        const Pose pose = approached(hull, tool, -std::pow(10, random.uniform(-4, -2)), random);
        const double depth = -signed_distance(hull, origin, tool, pose).distance;
        if (depth <= 0) continue;
        const double found = deepest(contacts(model, origin, tool, pose, {0.01}));
        EXPECT_LE(found, 2 * depth + 1e-6) << i;
        EXPECT_GE(found, depth / 2) << i;
      }
    }
  }
}

TEST(Contacts, MeshOnItsOwnCopyIsPushedRightOut) {
  TriangleMesh open = samples::torus(0.7, 0.15, 24, 8);
  open.triangles.pop_back();
  for (const Model& model : {solid(samples::knot(1, 40, 6)), Model(open)}) {
    for (const double offset : {0.0, 1e-4, 0.01}) {
      const Pose pose = moved_to(offset * Vec3(0.6, 0, 0.8));
      const double depth = -signed_distance(model, origin, model, pose).distance;
      EXPECT_NEAR(deepest(contacts(model, origin, model, pose)), depth, 0.5 * depth) << offset;
    }
  }
}

// Each convex chip is nearest to the ball at one place, which a convex query finds without a tree.
TEST(Contacts, EachChipAroundABallHasAPointAtItsDistance) {
  Random random(11);
  const TriangleMesh ball = samples::sphere(1, 5);
  const ConvexHull ball_hull(ball.vertices);
  for (int trial = 0; trial < 200; ++trial) {
    const Pose spread = random.pose(0);
    TriangleMesh chips;
    std::vector<double> gaps;
    for (int octant = 0; octant < 8; ++octant) {
      const auto sign = [&](int bit) { return (octant >> bit & 1) != 0 ? 1.0 : -1.0; };
      TriangleMesh chip = samples::box(Vec3::Constant(0.16) + random.point(0.15));
      const Pose pose = spread * moved_to(0.9 * Vec3(sign(0), sign(1), sign(2))) * random.pose(0);
      for (Vec3& vertex : chip.vertices) vertex = pose * vertex;
      const Separation far = signed_distance(ball_hull, origin, ConvexHull(chip.vertices), origin);
      gaps.push_back(random.uniform(1e-4, 0.1));
      append(chips, transformed(chip, 1, (gaps.back() - far.distance) * far.normal));
    }
    const Pose world = random.pose(trial % 2 == 0 ? 1 : 1e4);
    const ModelOptions options{.solid = trial % 4 < 2};
    const auto found = contacts(Model(ball, options), world, Model(chips, options), world, {0.1});
    for (const double gap : gaps) {
      EXPECT_TRUE(std::ranges::any_of(
          found, [&](const Contact& contact) { return std::abs(contact.depth + gap) < 1e-7; }))
          << "trial " << trial << ", gap " << gap;
    }
  }
}

TEST(Contacts, DeepOverlapsPushAlongAWayOut) {
  Random random(4);
  const auto shapes = assorted_shapes();
  for (const auto& [name_a, a] : shapes) {
    for (const auto& [name_b, b] : shapes) {
      SCOPED_TRACE(testing::Message() << name_a << " and " << name_b);
      const Pose pose = random.pose(0.4);
      const auto found = contacts(a, origin, b, pose);
      expect_well_formed(found, 0);
      ASSERT_EQ(!found.empty(), intersects(a, origin, b, pose));
      EXPECT_TRUE(found.empty() || deepest(found) > 0);
    }
  }
  const auto inside = contacts(solid(samples::box({4, 4, 4})), origin,
                               solid(samples::box({1, 1, 1})), moved_to({0, 0.1, 1}));
  ASSERT_EQ(inside.size(), 4);
  EXPECT_NEAR(inside[0].normal.z(), 1, 1e-9);
  EXPECT_NEAR(inside[0].depth, 1.5, 1e-8);
}

TEST(Contacts, NameTheirTrianglesAndParts) {
  const Model floor(ground(4, 8));
  const Compound dumbbell(
      {{Sphere(0.5), moved_to({-1, 0.1, 0})}, {Sphere(0.5), moved_to({1, 0.1, 0})}});
  const auto found = contacts(floor, origin, dumbbell, moved_to({0.2, 0.2, 0.5}));
  ASSERT_EQ(found.size(), 2);
  for (const Contact& contact : found) {
    EXPECT_EQ(contact.part_b, contact.point.x() > 0 ? 1 : 0);
    const auto [p, q, r] = floor.triangle(contact.triangle_a);
    EXPECT_LT(closest_point(ConvexHull({p, q, r}), origin, contact.point).distance, 1e-9);
  }
}

TEST(Contacts, DegenerateShapesStillTouch) {
  const Model wire(TriangleMesh{{{-1, 0, 0}, {1, 0, 0}}, {{0, 1, 1}}});
  const Model speck(TriangleMesh{{{0, 0, 0}}, {{0, 0, 0}}});
  for (const auto& [name, floor] : floors(1)) {
    for (const Shape& thin :
         {Shape(wire), Shape(speck), Shape(Box(0, 0, 0)), Shape(Box(1, 1, 0))}) {
      SCOPED_TRACE(name);
      const auto found = contacts(floor, origin, thin, moved_to({0, 0, 0.01}), {0.02});
      ASSERT_FALSE(found.empty());
      EXPECT_NEAR(found[0].depth, -0.01, 1e-12);
      EXPECT_NEAR(found[0].normal.z(), 1, 1e-12);
      EXPECT_FALSE(contacts(floor, origin, thin, origin).empty());
    }
  }
}

/// Each contact is at its own corner of the unit cube, and pushes along an axis.
void expect_corners(const std::vector<Contact>& found, const Pose& cube, double depth) {
  std::set<std::array<int, 4>> seen;
  for (const Contact& contact : found) {
    const Vec3 local = cube.inverse() * contact.point;
    int axis = 0;
    EXPECT_NEAR(contact.normal.maxCoeff(&axis), 1, 1e-6);
    EXPECT_NEAR(contact.depth, depth, 2e-5);
    EXPECT_LT((local.cwiseAbs() - Vec3::Constant(0.5)).norm(), 2 * std::abs(depth) + 1e-4);
    seen.insert({axis, local.x() > 0, local.y() > 0, local.z() > 0});
  }
  EXPECT_EQ(seen.size(), found.size());
}

TEST(Contacts, CubeRestsOnItsCornersWhenMeshesAreRoundedToFloats) {
  Random random(5);
  for (const double offset : {0.0, 1.0, 40.0}) {
    const auto [rough_ground, ground_pose] = stored_in_floats(ground(4, 40), offset, random);
    const auto [rough_cube, back] = stored_in_floats(samples::box({1, 1, 1}, 8), offset, random);
    const Model floor(rough_ground);
    const std::vector<std::tuple<std::string, Shape, Pose>> bodies{
        {"box", Box(1, 1, 1), origin},
        {"surface", Model(samples::box({1, 1, 1})), origin},
        {"rough solid", solid(rough_cube), back},
        {"rough surface", Model(rough_cube), back}};
    for (const auto& [name, body, own] : bodies) {
      std::set<std::set<std::uint64_t>> ids;
      for (const double depth : {-0.002, 0.0, 1e-5, 0.002}) {
        for (const double slide : {0.0, 0.137}) {
          SCOPED_TRACE(testing::Message() << name << " " << offset << " " << depth << " " << slide);
          const Pose pose = moved_to({slide, 0, 0.5 - depth}) * turned(slide, Vec3::UnitZ());
          const auto found = contacts(floor, ground_pose, body, pose * own, {0.005});
          ASSERT_EQ(found.size(), 4);
          expect_corners(found, pose, depth);
          if (slide > 0) ids.insert(ids_of(found));
        }
      }
      EXPECT_EQ(ids.size(), 1) << name << " " << offset;
    }
  }
}

TEST(Contacts, FacesOfFarFloatsTouchAtFourPoints) {
  Random random(15);
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    const double offset = i % 2 == 0 ? 100 : 800;
    Random again = random;
    const TriangleMesh cube = samples::box({1, 1, 1}, 1 + i % 3);
    const auto [lower, back] = stored_in_floats(cube, offset, random);
    const TriangleMesh upper =
        stored_in_floats(transformed(cube, 1, {0, 0, 1}), offset, again).first;
    const auto found = i % 4 < 2 ? contacts(solid(lower), back, solid(upper), back, {0.005})
                                 : contacts(Box(1, 1, 1), origin, solid(upper), back, {0.005});
    EXPECT_EQ(found.size(), 4);
    for (const Contact& contact : found) {
      EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 1e-3);
      EXPECT_LT((contact.point.cwiseAbs() - Vec3::Constant(0.5)).norm(), 1e-3);
    }
  }
}

TEST(Contacts, HullOfRoundedPointsHasWholeFaces) {
  Random random(6);
  for (int i = 0; i < 20; ++i) {
    const auto [rough, back] = stored_in_floats(samples::box({1, 1, 1}, 8), 1, random);
    const Pose pose = moved_to({0, 0, 1.001});
    const auto found =
        contacts(Box(1, 1, 1), origin, ConvexHull(rough.vertices), pose * back, {0.002});
    ASSERT_EQ(found.size(), 4);
    expect_corners(found, pose, -0.001);
  }
}

TEST(Contacts, RoundingGivesNoInnerEdges) {
  Random random(7);
  const auto [rough, back] = stored_in_floats(ground(4, 40), 40, random);
  const Model floor(rough);
  for (int i = 0; i < 20; ++i) {
    const Pose pose = moved_to({random.uniform(-1, 1), random.uniform(-1, 1), 0.402}) *
                      turned(random.uniform(0, 3), Vec3::UnitZ()) *
                      turned(std::numbers::pi / 2, Vec3::UnitY());
    const auto found = contacts(floor, back, Cylinder(0.4, 1), pose, {0.005});
    ASSERT_GE(found.size(), 2);
    for (const Contact& contact : found) EXPECT_LT((contact.normal - Vec3::UnitZ()).norm(), 2e-3);
  }
}

TEST(Contacts, CubeInARoomKeepsItsCornersOnEachWall) {
  const TriangleMesh room = transformed(samples::box({4, 4, 4}, 5), 1, {2, 2, 2});
  TriangleMesh walls = inside_out(room);
  append(walls, transformed(samples::box({6, 6, 6}), 1, {2, 2, 2}));
  const TriangleMesh cube = samples::box({1, 1, 1}, 3);
  Random random(8);
  for (const bool is_solid : {false, true}) {
    for (const double depth : {0.0, 1e-5, 0.002, 0.003, 0.01}) {
      SCOPED_TRACE(testing::Message() << "solid " << is_solid << ", depth " << depth);
      const auto [rough, back] = stored_in_floats(is_solid ? walls : room, 1, random);
      const Pose pose = moved_to(Vec3::Constant(0.5 - depth));
      const auto found = contacts(Model(rough, {.solid = is_solid}), back,
                                  Model(cube, {.solid = is_solid}), pose, {1e-4});
      ASSERT_EQ(found.size(), 12);
      expect_corners(found, pose, depth);
    }
  }
}

TEST(Contacts, WideMarginOnFineMeshesFindsTheGap) {
  const Model ball = solid(samples::sphere(1, 50));
  const Pose pose = moved_to({0.3, 1, 2.5});
  const auto found = contacts(ball, origin, ball, pose, {1e9});
  ASSERT_FALSE(found.empty());
  EXPECT_NEAR(deepest(found), -distance(ball, origin, ball, pose).distance, 1e-9);
}

// Each ball of the cloud is convex, so its hull tells how near it is.
TEST(Contacts, WideMarginOnFineMeshesLosesNoContact) {
  Random random(16);
  const TriangleMesh ball = samples::sphere(1, 20);
  const ConvexHull ball_hull(ball.vertices);
  for (int trial = 0; trial < 4; ++trial) {
    const Pose spread = random.pose(0);
    TriangleMesh cloud;
    std::vector<double> gaps;
    for (int i = 0; i < 6; ++i) {
      // In every other trial, the first one is sunk.
      const double way = i == 0 && trial % 2 == 1 ? 1.29 : random.uniform(1.4, 3);
      const Vec3 center = spread * ((i < 3 ? way : -way) * Vec3::Unit(i % 3));
      const TriangleMesh bead = transformed(samples::sphere(0.3, 7), 1, center);
      gaps.push_back(
          signed_distance(ball_hull, origin, ConvexHull(bead.vertices), origin).distance);
      append(cloud, bead);
    }
    const Pose world = random.pose(10);
    const ModelOptions options{.solid = trial < 2};
    const auto found = contacts(Model(ball, options), world, Model(cloud, options), world, {5});
    for (const double gap : gaps) {
      const double tolerance = gap < 0 ? 1e-3 : trial % 2 == 1 ? 1e-4 : 1e-9;
      EXPECT_TRUE(std::ranges::any_of(
          found, [&](const Contact& contact) { return std::abs(contact.depth + gap) < tolerance; }))
          << "trial " << trial << ", gap " << gap;
    }
  }
}

TEST(Contacts, RefuseABadMargin) {
  const auto with = [](double margin) {
    return [=] { contacts(Sphere(1), origin, Sphere(1), origin, {margin}); };
  };
  EXPECT_THAT(with(-1), throws_error(ErrorCode::invalid_argument, "margin is negative"));
  EXPECT_THAT(with(NAN), throws_error(ErrorCode::invalid_argument, "not a finite length"));
  EXPECT_THAT(with(INFINITY), throws_error(ErrorCode::invalid_argument, "not a finite length"));
}

}  // namespace
}  // namespace graze::test
