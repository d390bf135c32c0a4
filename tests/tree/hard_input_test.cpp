// Input that takes special paths to stay quick: repeated triangles, crowds that are tiny beside
// their mesh, fans, compounds of many parts, and hulls with crowded faces.

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numbers>

#include "geometry/ball_tree.hpp"
#include "graze/study.hpp"
#include "mesh/fans.hpp"
#include "shape/model/model_data.hpp"
#include "support/errors.hpp"
#include "support/hard_meshes.hpp"
#include "support/meshes.hpp"
#include "support/predicates.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

using detail::ModelData;

constexpr double none = std::numeric_limits<double>::infinity();

/// So that neither copies nor crowds lie in one run of indices.
TriangleMesh shuffled(TriangleMesh mesh) {
  Random random(7);
  for (int i = 1; i < std::ssize(mesh.triangles); ++i)
    std::swap(mesh.triangles[i], mesh.triangles[random.integer(0, i)]);
  return mesh;
}

TriangleMesh ball_with_repeats() {
  return shuffled(with_repeats(with_repeats(samples::sphere(1, 3), 5, 400), 6, 400));
}

/// A ball with repeats, a crowd a million times smaller within it, and one huge triangle.
TriangleMesh three_scales() {
  const TriangleMesh ball = with_repeats(samples::sphere(1, 4), 9, 400);
  const TriangleMesh speck = transformed(samples::sphere(1, 4), 1e-7, {0.1, 0.2, 0.3});
  return shuffled(with_huge_triangle(together(ball, speck), 1e7, -0.8));
}

std::vector<Model> one_by_one(const TriangleMesh& mesh) {
  std::vector<Model> singles;
  for (const Corners& corners : world_triangles(mesh, origin))
    singles.emplace_back(soup_of({corners}));
  return singles;
}

TEST(HardInput, TakesTheSpecialPathsOnlyWhereItMust) {
  const Model repeats(ball_with_repeats()), scales(three_scales()), plain(samples::knot());
  EXPECT_FALSE(ModelData::of(repeats).trees.copies.empty());
  EXPECT_EQ(ModelData::of(scales).trees.forest.size(), 3);
  EXPECT_TRUE(ModelData::of(plain).trees.forest.empty());

  std::size_t listed = 0;
  for (const TreeBox& box : tree_boxes(scales)) listed += box.is_leaf ? box.triangles : 0;
  EXPECT_EQ(listed, scales.triangle_count());
}

TEST(HardInput, GivesThePairsOfBruteForce) {
  const TriangleMesh a = three_scales();
  Random random(1);
  for (const TriangleMesh& b : {a, ball_with_repeats()}) {
    const Model model_b(b);
    for (const Pose& pose : {origin, random.pose(0.5), moved_to({2e-8, 3e-8, 0}),
                             moved_to({0, 0, 1.9}), moved_to({0, 0, 2.1})}) {
      const auto expected = pairs_by_brute_force(world_triangles(a, origin),
                                                 world_triangles(b, pose), triangles_meet);
      for_each_tree_and_target(a, false, [&](const Model& model_a) {
        EXPECT_TRUE(intersecting_triangles(model_a, origin, model_b, pose) == expected);
        EXPECT_EQ(intersects(model_b, pose, model_a, origin), !expected.empty());
        EXPECT_EQ(distance(model_a, origin, model_b, pose).distance == 0, !expected.empty());
      });
    }
  }
}

TEST(HardInput, IsAsNearAsItsNearestTriangle) {
  const TriangleMesh mesh = three_scales();
  const Model model(mesh);
  const std::vector<Model> singles = one_by_one(mesh);
  const std::vector<Shape> others{Sphere(0.05), Box(0.1, 0.2, 0.05),
                                  Model(transformed(ball_with_repeats(), 0.1)),
                                  Model(with_huge_triangle(samples::sphere(0.1, 4), 1e6, 9))};
  Random random(2);
  QueryCache cache;
  for (int round = 0; round < 40; ++round) {
    const Shape& other = others[round % others.size()];
    const Pose pose = moved_to(random.point(round < 20 ? 0.5 : 2));
    double least = none;
    for (const Model& single : singles)
      least = std::min(least, distance(single, origin, other, pose).distance);
    const Separation found = distance(model, origin, other, pose);
    EXPECT_NEAR(found.distance, least, 1e-6) << round;
    EXPECT_NEAR(distance(singles.at(found.triangle_a), origin, other, pose).distance, least, 1e-6);
    EXPECT_NEAR(distance(other, pose, model, origin, cache).distance, least, 1e-6);
    EXPECT_TRUE(within_distance(model, origin, other, pose, least + 1e-5));
    EXPECT_EQ(within_distance(model, origin, other, pose, least / 2), least == 0);
  }
}

TEST(HardInput, GivesRaysTheFirstAndLowestTriangle) {
  const TriangleMesh mesh = three_scales();
  const Model model(mesh);
  const std::vector<Model> singles = one_by_one(mesh);
  Random random(3);
  for (int round = 0; round < 100; ++round) {
    const auto [a, b, c] = model.triangle(random.integer(0, std::ssize(singles) - 1));
    const Vec3 start = random.point(1.5);
    const Ray ray{start, (a + b + c) / 3 - start};
    std::pair expected{none, no_index};
    for (std::uint32_t i = 0; i < singles.size(); ++i) {
      if (const auto hit = cast_ray(singles[i], origin, ray))
        expected = std::min(expected, {hit->distance, i});
    }
    const RayHit hit = cast_ray(model, origin, ray).value_or(RayHit{none});
    EXPECT_EQ(std::pair(hit.distance, hit.triangle), expected);
    EXPECT_TRUE(contains(model, origin, a));
    EXPECT_FALSE(contains(model, origin, start));
  }
}

TEST(HardInput, IsHitWhenItsFirstTriangleIs) {
  const TriangleMesh mesh = three_scales();
  const Model model(mesh);
  const std::vector<Model> singles = one_by_one(mesh);
  const std::vector<Shape> others{Sphere(0.1), Model(transformed(ball_with_repeats(), 0.1))};
  Random random(4);
  for (int round = 0; round < 12; ++round) {
    // From within the ball, through the speck; or from above, down to the huge triangle.
    const Vec3 start = round < 4 ? random.point(0.05) : Vec3(random.point(1.5) + Vec3(0, 0, 3));
    const Motion motion(moved_to(start),
                        moved_to(round < 4 ? Vec3(0.4, 0.8, 1.2) : Vec3(start - Vec3(0, 0, 6))));
    const Shape& other = others[round % 2];
    double first = none;
    for (const Model& single : singles) {
      if (const auto impact = time_of_impact(single, origin, other, motion))
        first = std::min(first, impact->time);
    }
    const auto impact = time_of_impact(model, origin, other, motion);
    ASSERT_TRUE(impact);
    EXPECT_LE(impact->time, first + 1e-3);
    EXPECT_LT(distance(model, origin, other, motion.at(impact->time)).distance, 0.01);
    EXPECT_FALSE(stays_clear(other, motion, model, origin));
  }
}

/// The cube of side 2 about the origin, with pairs of repeats on top, or with a far neighbour.
std::vector<Model> hard_cubes() {
  const TriangleMesh cube = cube_mesh(2, Vec3::Zero(), 4);
  TriangleMesh repeating = cube;
  for (std::size_t i = 0; i < cube.triangles.size(); ++i) {
    const auto is_on_top = [&](std::uint32_t vertex) { return cube.vertices[vertex].z() == 1; };
    if (std::ranges::all_of(cube.triangles[i], is_on_top))
      repeating = with_repeats(repeating, i, 100);
  }
  const std::vector cubes{solid_of(shuffled(repeating)),
                          solid_of(shuffled(together(cube, cube_mesh(1e6, {0, 1e7, 0}))))};
  for (const Model& model : cubes) EXPECT_FALSE(ModelData::of(model).trees.forest.empty());
  return cubes;
}

TEST(HardInput, KeepsTheInsideOfASolid) {
  Random random(5);
  for (const Model& cube : hard_cubes()) {
    // Turned, so that the rays which count windings cross the top.
    const Pose pose = moved_to({0, 0, 0}) * Eigen::AngleAxisd(1.3, Vec3::UnitY());
    for (int i = 0; i < 200; ++i) {
      const Vec3 point = random.point(1.5);
      const double outside = (point.cwiseAbs().array() - 1).max(0).matrix().norm();
      EXPECT_EQ(contains(cube, pose, pose * point), outside == 0);
      EXPECT_NEAR(closest_point(cube, pose, pose * point).distance, outside, 1e-9);
    }
  }
}

TEST(HardInput, GivesTheDepthContactsAndVerdictOfAPlainCube) {
  const std::vector<Shape> blocks{Box(0.6, 0.6, 0.6), solid_of(cube_mesh(0.6))};
  for (const Model& cube : hard_cubes()) {
    for (const Shape& block : blocks) {
      for (const double depth : {-0.01, 0.02}) {
        const Pose pose = moved_to({0.1, 0.15, 1.3 - depth});
        EXPECT_NEAR(signed_distance(cube, origin, block, pose).distance, -depth, 1e-4);
        const auto found = contacts(cube, origin, block, pose, {.margin = 0.05});
        EXPECT_EQ(found.size(), 4);
        for (const Contact& contact : found) {
          EXPECT_NEAR(contact.depth, depth, 1e-4);
          EXPECT_NEAR(contact.normal.z(), 1, 1e-6);
        }
        const auto clash = check_clash(cube, origin, block, pose, {0.005, 0.05});
        ASSERT_TRUE(clash);
        EXPECT_EQ(clash->verdict, depth > 0 ? Verdict::penetrating : Verdict::too_close);
      }
    }
  }
}

TEST(HardInput, BearsABody) {
  for (const Model& cube : hard_cubes()) {
    World world;
    world.add(cube, {.type = BodyType::fixed});
    const World::Handle block =
        world.add(solid_of(cube_mesh(0.6)), {.pose = moved_to({0.1, 0.15, 1.35})});
    for (int step = 0; step < 40; ++step) world.step(1.0 / 60);
    EXPECT_LT((world.pose(block).translation() - Vec3(0.1, 0.15, 1.3)).norm(), 0.005);
  }
}

/// Two fans that cross each other and a box. One folds over itself, and has collapsed blades.
TriangleMesh tangled_fans() {
  constexpr std::uint32_t blades = 200;
  TriangleMesh folded = fan_mesh(blades, Vec3::Zero());
  std::swap(folded.vertices[10], folded.vertices[14]);
  folded.vertices[50] = 0.5 * folded.vertices[60];
  folded.vertices[100].z() = 0.3;
  folded.triangles.insert(folded.triangles.end(), {{blades, blades, 30},
                                                   {70, blades, 70},
                                                   {blades, blades, blades},
                                                   {99, 102, blades},
                                                   {20, blades, 120}});
  const TriangleMesh cone = transformed(fan_mesh(blades, {0.2, 0, 1}), 0.7, {0, 0, -0.3});
  return shuffled(with_repeats(together(together(folded, cone), cube_mesh(0.8)), 12, 400));
}

TEST(HardInput, CrossesItselfWhereBruteForceSays) {
  const Model fans(tangled_fans());
  const ModelData& data = ModelData::of(fans);
  EXPECT_EQ(detail::Fans(data.mesh, data.trees.copies.originals(fans.triangle_count())).fans.size(),
            2);

  const TriangleMesh points{{Vec3::Ones()}, {{0, 0, 0}}};
  for (const TriangleMesh& mesh :
       {tangled_fans(), three_scales(), ball_with_repeats(), with_repeats(points, 0, 400)}) {
    const std::vector<Corners> triangles = world_triangles(mesh, origin);
    auto expected =
        pairs_by_brute_force(triangles, triangles, triangles_meet_beyond_shared_corners);
    std::erase_if(expected, [](const TrianglePair& pair) { return pair.a >= pair.b; });
    for_each_tree_and_target(mesh, false, [&](const Model& model) {
      EXPECT_TRUE(self_intersections(model) == expected);
      EXPECT_EQ(count_self_intersections(model, SIZE_MAX), expected.size());
      EXPECT_EQ(count_self_intersections(model, 9), std::min<std::size_t>(9, expected.size()));
    });
  }
}

TEST(HardInput, CostsAFewTestsForEachTriangle) {
  const TriangleMesh triangle{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  const Pose turned = moved_to({1.001, 0, 0}) * Eigen::AngleAxisd(std::numbers::pi, Vec3::UnitZ());
  const Pose above = moved_to({0.1, 0, 0.001}) * Eigen::AngleAxisd(1, Vec3::UnitZ());
  const std::vector<std::pair<TriangleMesh, Pose>> near_misses{
      {with_repeats(triangle, 0, 5000), turned},
      {with_huge_triangle(samples::sphere(1, 25), 1e12, -5), moved_to({1.601, 0, 1.2})},
      {fan_mesh(5000, Vec3::Zero()), above}};
  for (const auto& [mesh, pose] : near_misses) {
    const Model model(mesh);
    QueryCounters work;
    EXPECT_FALSE(intersects(model, origin, model, pose, work));
    EXPECT_TRUE(intersecting_triangles(model, origin, model, pose, work).empty());
    EXPECT_LT(distance(model, origin, model, pose, work).distance, 0.01);
    EXPECT_LT(work.box_tests + work.triangle_tests, 20 * mesh.triangles.size());
  }
}

/// Shapes on a lattice, in no order. Some places have two, so that answers tie.
std::vector<Compound::Part> lattice_parts(Random& random) {
  const std::vector<Shape> shapes{Sphere(0.25), Box(0.5, 0.5, 0.5), Model(cube_mesh(0.5))};
  std::vector<Compound::Part> parts;
  parts.reserve(151);
  for (int i = 0; i < 150; ++i)
    parts.push_back({shapes[i % 3], moved_to(random.point(2.5).array().round())});
  return parts;
}

TEST(ManyParts, AnswerAsAScanDoes) {
  Random random(6);
  std::vector<Compound::Part> parts = lattice_parts(random);
  for (int round = 0; round < 200; ++round) {
    if (round == 100) parts.push_back({HalfSpace(Vec3::UnitZ(), -2)});
    const Compound compound(parts);
    const Sphere probe(0.125);
    const Vec3 place = (random.point(10).array().round() / 4).matrix();
    const Ray ray{place, round % 2 == 0 ? Vec3::UnitX() : random.direction()};
    std::pair nearest{none, no_index}, first_hit{none, no_index};
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      const Pose pose(parts[i].pose);
      nearest =
          std::min(nearest, {distance(parts[i].shape, pose, probe, moved_to(place)).distance, i});
      if (const auto hit = cast_ray(parts[i].shape, pose, ray))
        first_hit = std::min(first_hit, {hit->distance, i});
    }
    const RayHit hit = cast_ray(compound, origin, ray).value_or(RayHit{none});
    EXPECT_EQ(std::pair(hit.distance, hit.part), first_hit);
    const Separation gap = distance(compound, origin, probe, moved_to(place));
    EXPECT_NEAR(gap.distance, nearest.first, 1e-12);
    EXPECT_EQ(gap.part_a, nearest.second);
    EXPECT_EQ(intersects(probe, moved_to(place), compound, origin), nearest.first == 0);
    EXPECT_EQ(contacts(compound, origin, probe, moved_to(place), {.margin = 0.2}).empty(),
              nearest.first > 0.2);
  }
}

TEST(ManyParts, AreHitWhenTheFirstOfThemIs) {
  Random random(10);
  std::vector<Compound::Part> parts = lattice_parts(random);
  const Compound pair({{Sphere(0.1)}, {Box(0.2, 0.1, 0.1), moved_to({0.3, 0, 0})}});
  int hits = 0;
  for (int round = 0; round < 40; ++round) {
    if (round == 30) parts.push_back({HalfSpace(Vec3::UnitZ(), -4)});
    const Shape other = round % 2 == 0 ? Shape(pair) : Shape(Sphere(0.1));
    const Motion turning = Motion::from_velocities(origin, random.point(0.3), random.point(0.5));
    const Motion passing(random.pose(4), random.pose(4));
    double first = none;
    for (const Compound::Part& part : parts) {
      if (const auto impact = time_of_impact(Compound({part}), turning, other, passing))
        first = std::min(first, impact->time);
    }
    const auto impact = time_of_impact(Compound(parts), turning, other, passing);
    ASSERT_EQ(impact.has_value(), first != none) << round;
    EXPECT_EQ(stays_clear(other, passing, Compound(parts), turning), !impact);
    if (!impact) continue;
    EXPECT_NEAR(impact->time, first, 1e-5);
    ++hits;
  }
  EXPECT_GT(hits, 10);
  EXPECT_LT(hits, 40);
}

TEST(ManyParts, AreRefusedPastTheLimits) {
  const auto nested = [](int levels, std::size_t copies) {
    Shape shape = Sphere(1);
    for (int i = 0; i < levels; ++i) shape = Compound(std::vector<Compound::Part>(copies, {shape}));
    return shape;
  };
  EXPECT_TRUE(intersects(nested(64, 1), origin, Sphere(1), origin));
  EXPECT_THAT([&] { nested(65, 1); }, throws_error(ErrorCode::limit_exceeded, "more than 64 deep"));
  EXPECT_TRUE(intersects(nested(24, 2), origin, Sphere(1), origin));
  EXPECT_THAT([&] { nested(25, 2); }, throws_error(ErrorCode::limit_exceeded, "16777216 shapes"));
}

TEST(ManyParts, AreSearchedInAFewSteps) {
  Random random(8);
  std::vector<detail::BoundingBall> balls(20'000);
  for (auto& ball : balls) ball = {detail::to_point(random.point(50)), 0.5};
  const detail::BallTree tree(balls);
  const auto gap = [](const detail::BoundingBall& ball) {
    return detail::to_vec3(ball.center).norm() - ball.radius;
  };
  int steps = 0;
  double least = none;
  tree.search([&](const detail::BoundingBall& ball) { return ++steps, gap(ball); }, least,
              [&](std::uint32_t i) { return least = gap(balls[i]), false; });
  EXPECT_EQ(least, gap(std::ranges::min(balls, {}, gap)));
  EXPECT_LT(steps, 600);
}

TEST(CrowdedHull, KeepsEveryPointThatStandsOut) {
  constexpr std::uint32_t sides = 1200;
  // Far less than Qhull moves the points by.
  const double peak = 1 + 0x1p-48;
  std::vector<Vec3> points = prism_corners(sides);
  points.emplace_back(0.3, 0.2, peak);
  const ConvexHull hull(points);

  const Box lid(4, 4, 2);
  EXPECT_TRUE(intersects(hull, origin, lid, moved_to({0, 0, 1 + peak})));
  EXPECT_FALSE(intersects(hull, origin, lid, moved_to({0, 0, std::nextafter(1 + peak, 3)})));
  Random random(9);
  for (int round = 0; round < 50; ++round) {
    const Vec3 down = random.direction();
    double reach = 0;
    for (const Vec3& point : points) reach = std::max(reach, down.dot(point));
    EXPECT_NEAR(distance(hull, origin, HalfSpace(-down, -3), origin).distance, 3 - reach, 1e-13);
  }
  EXPECT_NEAR(mass_properties(hull).mass, sides * std::sin(2 * std::numbers::pi / sides), 1e-9);
  EXPECT_TRUE(summarize({hull.vertices(), hull.triangles()}).closed);
  const auto resting = contacts(lid, moved_to({0, 0, -2}), hull, origin, {.margin = 0.01});
  EXPECT_EQ(resting.size(), 4);
  for (const Contact& contact : resting) EXPECT_GT(contact.point.head<2>().norm(), 0.99);
}

}  // namespace
}  // namespace graze::test
