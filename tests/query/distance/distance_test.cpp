#include <algorithm>

#include "convex/primitives.hpp"
#include "query/separation.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/mesh_pairs.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

Vec3 vec3_of(const Corner& p) { return {p[0], p[1], p[2]}; }

double to_segment(const Vec3& x, const Vec3& p, const Vec3& q) {
  const double along =
      p == q ? 0 : std::clamp((x - p).dot(q - p) / (q - p).squaredNorm(), 0.0, 1.0);
  return (x - p - along * (q - p)).norm();
}

double to_triangle(const Vec3& x, const Corners& corners) {
  const Vec3 normal =
      (vec3_of(corners[1]) - vec3_of(corners[0])).cross(vec3_of(corners[2]) - vec3_of(corners[1]));
  double least = HUGE_VAL;
  bool is_over_face = true;
  for (int i = 0; i < 3; ++i) {
    const Vec3 p = vec3_of(corners[i]);
    const Vec3 q = vec3_of(corners[(i + 1) % 3]);
    least = std::min(least, to_segment(x, p, q));
    is_over_face &= (q - p).cross(x - p).dot(normal) > 0;
  }
  return is_over_face ? std::abs((x - vec3_of(corners[0])).dot(normal.normalized())) : least;
}

/// For triangles that do not meet: the least over corners against faces and edges against edges.
double between_triangles(const Corners& a, const Corners& b) {
  double least = HUGE_VAL;
  for (int i = 0; i < 3; ++i) {
    least = std::min({least, to_triangle(vec3_of(a[i]), b), to_triangle(vec3_of(b[i]), a)});
    for (int j = 0; j < 3; ++j) {
      const Vec3 u = vec3_of(a[(i + 1) % 3]) - vec3_of(a[i]);
      const Vec3 v = vec3_of(b[(j + 1) % 3]) - vec3_of(b[j]);
      const Vec3 w = vec3_of(b[j]) - vec3_of(a[i]);
      const Vec3 normal = u.cross(v);
      const double s = w.cross(v).dot(normal) / normal.squaredNorm();
      if (s > 0 && s < 1) least = std::min(least, to_segment(s * u, w, w + v));
    }
  }
  return least;
}

double between_meshes(const std::vector<Corners>& a, const std::vector<Corners>& b) {
  double least = HUGE_VAL;
  for (const Corners& x : a) {
    for (const Corners& y : b) {
      // Triangles are no nearer than their bounds on any axis.
      double gap = 0;
      for (int i = 0; i < 3; ++i) {
        const auto [low_x, high_x] = std::minmax({x[0][i], x[1][i], x[2][i]});
        const auto [low_y, high_y] = std::minmax({y[0][i], y[1][i], y[2][i]});
        gap = std::max({gap, low_x - high_y, low_y - high_x});
      }
      if (gap < least) least = std::min(least, between_triangles(x, y));
    }
  }
  return least;
}

auto fields_of(const Separation& s) {
  return std::tuple(s.distance, s.point_a, s.point_b, s.normal, s.triangle_a, s.triangle_b);
}

void expect_consistent(const Separation& found, double tolerance) {
  EXPECT_NEAR(found.normal.norm(), 1, 1e-12);
  EXPECT_LE((found.point_b - found.point_a - found.distance * found.normal).norm(), tolerance);
}

/// One of each type, about a unit across.
std::vector<Shape> one_of_each_shape() {
  Random random(1);
  std::vector<Vec3> points(30);
  for (Vec3& point : points) point = random.point(0.4);
  const Compound inner(
      {{Sphere(0.2), moved_to({0.3, 0, 0})}, {Model(samples::box({0.3, 0.3, 0.6}))}});
  return {Sphere(0.4),
          Box(0.9, 0.5, 0.3),
          Capsule(0.2, 0.8),
          Cylinder(0.3, 0.7),
          Cone(0.4, 0.8),
          Ellipsoid(0.5, 0.3, 0.2),
          ConvexHull(points),
          SupportShape(
              [](const Vec3& d) { return Vec3(0.3 * d + Vec3(d.x() > 0 ? 0.2 : -0.2, 0, 0)); }),
          HalfSpace({0, 0, 2}, -0.5),
          Model(samples::torus(0.5, 0.1, 12, 5)),
          Compound({{Box(0.2, 0.9, 0.2), random.pose(0.3)}, {inner, random.pose(0.3)}})};
}

TEST(MeshDistance, MatchesBruteForceOnEveryTreeAndVectorTarget) {
  int apart = 0;
  for (const PosedMeshes& posed : posed_meshes(3, 100, 1.8)) {
    SCOPED_TRACE(posed.name);
    const auto world_a = world_triangles(posed.a, posed.pose_a);
    const auto world_b = world_triangles(posed.b, posed.pose_b);
    const double tolerance =
        1e-9 * (summarize(posed.a).max - summarize(posed.a).min).norm() +
        1e-15 * (posed.pose_a.translation().norm() + posed.pose_b.translation().norm());
    const Model a(posed.a);
    const Model b(posed.b);
    const Separation found = distance(a, posed.pose_a, b, posed.pose_b);
    const bool meet = intersects(a, posed.pose_a, b, posed.pose_b);
    EXPECT_NEAR(found.distance, meet ? 0 : between_meshes(world_a, world_b), meet ? 0 : tolerance);
    EXPECT_LE(to_triangle(found.point_a, world_a.at(found.triangle_a)), tolerance);
    EXPECT_LE(to_triangle(found.point_b, world_b.at(found.triangle_b)), tolerance);
    expect_consistent(found, tolerance);
    EXPECT_NEAR(distance(b, posed.pose_b, a, posed.pose_a).distance, found.distance, tolerance);

    const Model aligned_a(posed.a, with_boxes(BoxType::aabb));
    const Model aligned_b(posed.b, with_boxes(BoxType::aabb));
    on_each_vector_target([&] {
      EXPECT_TRUE(fields_of(distance(a, posed.pose_a, b, posed.pose_b)) == fields_of(found));
      EXPECT_NEAR(distance(aligned_a, posed.pose_a, aligned_b, posed.pose_b).distance,
                  found.distance, tolerance);
      EXPECT_NEAR(distance(a, posed.pose_a, aligned_b, posed.pose_b).distance, found.distance,
                  tolerance);
    });
    apart += meet ? 0 : 1;
  }
  EXPECT_GT(apart, 40);
}

TEST(MeshDistance, MatchesBruteForceAlongAPathWithACache) {
  const TriangleMesh knot = samples::knot(1, 40, 4), ball = samples::sphere(0.5, 4);
  const Model a(knot), b(ball);
  const auto world_a = world_triangles(knot, origin);
  QueryCache cache;
  for (int i = 0; i < 100; ++i) {
    const Pose pose = moved_to({0.005 * i, 0.3, 1}) * Eigen::AngleAxisd(0.01 * i, Vec3::UnitX());
    ASSERT_NEAR(distance(a, origin, b, pose, cache).distance,
                between_meshes(world_a, world_triangles(ball, pose)), 1e-9);
  }
}

// The boxes of a mesh that is one point are far smaller than any leaf of the other.
TEST(MeshDistance, OpensTheNodesOfAPointBeforeALeaf) {
  const Model point(soup_of(std::vector<Corners>(12, Corners{})));
  const Model sheet(soup_of({{{{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}}}}));
  EXPECT_EQ(distance(point, origin, sheet, origin).distance, 1);
  EXPECT_EQ(distance(sheet, origin, point, origin).distance, 1);
}

TEST(MeshDistance, StaysQuickAndRightAtAnyRange) {
  const TriangleMesh mesh = samples::sphere(1, 24);
  const Model ball(mesh);
  for (const double range : {10.0, 1e3, 1e6, 1e9, 1e13, 1e18, 1e55}) {
    QueryCounters counters;
    const double gap = distance(ball, origin, ball, moved_to({0, range, 0}), counters).distance;
    EXPECT_NEAR(gap, range - 2, 1e-9 + 1e-14 * range);
    EXPECT_LT(counters.exact_tests, mesh.triangles.size()) << range;
  }
}

TEST(MeshDistance, FindsTheWallOfARoomWithoutVisitingEveryLeaf) {
  const Model ball(samples::sphere(1, 48));
  QueryCounters counters;
  const Separation found =
      distance(ball, moved_to({0.1, 0.7, -0.2}), Model(samples::box({6, 6, 6})), origin, counters);
  EXPECT_NEAR(found.distance, 1.3, 1e-12);
  EXPECT_LT(counters.box_tests, ball.triangle_count() / 10);
}

TEST(MeshDistance, DoesNotMeasureEveryPairOfDistantParallelFaces) {
  const Model cube(samples::box({1, 1, 1}, 20));
  Random random(11);
  for (const double range : {3.0, 100.0, 1e3, 1e4, 3e4, 1e5}) {
    const Pose pose = random.pose(1);
    QueryCounters counters;
    EXPECT_NEAR(distance(cube, pose, cube, pose * moved_to({0.3, 0.1, range}), counters).distance,
                range - 1, 1e-9);
    const std::size_t face_triangles = cube.triangle_count() / 6;
    EXPECT_LT(counters.exact_tests, face_triangles * face_triangles / 100) << range;
  }
}

TEST(MeshDistance, ParallelFacesGiveTheSameWitnessOnAnyTree) {
  const TriangleMesh cube = samples::box({1, 1, 1}, 6);
  const Pose above = moved_to({0.25, 0.125, 1.5});
  const Separation found = distance(Model(cube), origin, Model(cube), above);
  EXPECT_DOUBLE_EQ(found.distance, 0.5);
  EXPECT_NEAR(found.normal.z(), 1, 1e-12);
  const Model aligned(cube, with_boxes(BoxType::aabb));
  EXPECT_TRUE(fields_of(distance(aligned, origin, aligned, above)) == fields_of(found));
}

TEST(ShapeAgainstMesh, MatchesTheNearestOfItsTriangles) {
  const std::vector<Shape> shapes = one_of_each_shape();
  Random random(4);
  for (const TriangleMesh& mesh :
       {samples::knot(1, 30, 4), sliver_soup(random, 60), samples::box({3, 3, 0.5})}) {
    const Pose mesh_pose = random.pose(100);
    std::vector<ConvexHull> triangles;
    for (const Corners& c : world_triangles(mesh, mesh_pose))
      triangles.emplace_back(std::vector{vec3_of(c[0]), vec3_of(c[1]), vec3_of(c[2])});
    const Model models[] = {Model(mesh), Model(mesh, with_boxes(BoxType::aabb))};
    for (int round = 0; round < 132; ++round) {
      SCOPED_TRACE(round);
      const Shape& shape = shapes[round % shapes.size()];
      const Pose pose = round % 3 == 0 ? barely_a_rotation(mesh_pose * random.pose(1.5), random)
                                       : mesh_pose * random.pose(1.5);
      double expected = HUGE_VAL;
      for (const ConvexHull& triangle : triangles)
        expected = std::min(expected, distance(shape, pose, triangle, origin).distance);
      on_each_vector_target([&] {
        const Model& model = models[round % 2];
        const Separation found = distance(model, mesh_pose, shape, pose);
        EXPECT_NEAR(found.distance, expected, 3e-9);
        EXPECT_NEAR(distance(shape, pose, triangles.at(found.triangle_a), origin).distance,
                    expected, 3e-9);
        EXPECT_EQ(intersects(shape, pose, model, mesh_pose), expected == 0);
      });
    }
  }
}

TEST(ShapeAgainstMesh, IsExactForBoxesAndHoldsAtAnyRatioOfSizes) {
  const Model cube(samples::box({1, 1, 1}, 8));
  EXPECT_TRUE(intersects(Box(1, 1, 1), moved_to({1, 0.3, 0.2}), cube, origin));
  EXPECT_FALSE(intersects(Box(1, 1, 1), moved_to({1 + 0x1p-52, 0.3, 0.2}), cube, origin));
  EXPECT_TRUE(intersects(HalfSpace({1, 0, 0}, -0.5), origin, cube, origin));
  EXPECT_FALSE(intersects(HalfSpace({1, 0, 0}, std::nextafter(-0.5, -1)), origin, cube, origin));
  // The mesh is a surface, and the box is solid.
  EXPECT_DOUBLE_EQ(distance(Box(0.5, 0.5, 0.5), origin, cube, origin).distance, 0.25);
  EXPECT_TRUE(intersects(Box(2, 2, 2), origin, cube, origin));
  for (const double size : {0.0, 1e-6, 1e6}) {
    const Pose above = moved_to({0.1, 0.2, 0.75 + size});
    EXPECT_NEAR(distance(Sphere(size), above, cube, origin).distance, 0.25, 1e-9);
    EXPECT_NEAR(distance(Box(2 * size, 2 * size, 2 * size), above, cube, origin).distance, 0.25,
                1e-9);
  }
}

TEST(EveryPair, QueriesAgreeWithEachOtherInBothOrders) {
  Random random(5);
  const std::vector<Shape> shapes = one_of_each_shape();
  QueryCache cache;
  for (std::size_t n = 0; n < 8 * shapes.size() * shapes.size(); ++n) {
    SCOPED_TRACE(n);
    const Shape& a = shapes[n % shapes.size()];
    const Shape& b = shapes[n / shapes.size() % shapes.size()];
    const Pose pose_a = random.pose(0.8);
    const Pose pose_b = random.pose(0.8);
    const Separation found = distance(a, pose_a, b, pose_b);
    const double gap = found.distance;
    expect_consistent(found, 1e-8);
    EXPECT_LE(distance(Sphere(0), moved_to(found.point_a), a, pose_a).distance, 1e-8);
    EXPECT_LE(distance(Sphere(0), moved_to(found.point_b), b, pose_b).distance, 1e-8);
    EXPECT_NEAR(distance(b, pose_b, a, pose_a).distance, gap, 1e-8);
    EXPECT_NEAR(distance(a, pose_a, b, pose_b, cache).distance, gap, 1e-8);
    EXPECT_EQ(intersects(a, pose_a, b, pose_b, cache), gap == 0);
    EXPECT_TRUE(within_distance(a, pose_a, b, pose_b, gap + 1e-8));
    EXPECT_NEAR(distance(a, pose_a, b, pose_b, {.cutoff = gap + 1e-8}).distance, gap, 1e-8);
    const double rough = distance(a, pose_a, b, pose_b, {.allowed_error = 0.1}).distance;
    EXPECT_NEAR(rough, gap + 0.05, 0.05 + 1e-8);
    EXPECT_EQ(rough == 0, gap == 0);
    EXPECT_LE(distance(a, pose_a, b, pose_b, {1.001 * gap + 1e-8, gap}).distance,
              1.001 * gap + 1e-8);
    if (gap < 1e-8) continue;
    EXPECT_FALSE(within_distance(a, pose_a, b, pose_b, gap - 1e-8, cache));
    EXPECT_EQ(distance(a, pose_a, b, pose_b, {.cutoff = gap - 1e-8}).distance, HUGE_VAL);
    EXPECT_NEAR(signed_distance(a, pose_a, b, pose_b).distance, gap, 1e-8);
  }
}

// Only the public queries take the shortcut.
TEST(Shortcut, GivesTheBitsOfTheGeneralPath) {
  Random random(13);
  const std::vector<Shape> shapes = one_of_each_shape();
  int taken = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const auto any_primitive = [&] {
      return shapes[random.integer(0, 2) * random.integer(0, 5) % 7];
    };
    const Shape a = any_primitive();
    const Shape b = any_primitive();
    // On a grid, shapes touch exactly, lie on each other's axes, and are parallel.
    const auto any_pose = [&] {
      return trial % 3 == 0
                 ? moved_to(0.1 * random.point(6).array().round())
                 : random.pose(trial % 3 == 1 ? 0.6 : std::pow(10, random.uniform(-12, 4)));
    };
    const Pose pose_a = any_pose();
    const Pose pose_b = trial % 5 == 0 ? Pose(any_pose().cast<float>().cast<double>()) : any_pose();
    const detail::Operand first(a, pose_a, "a"), second(b, pose_b, "b");
    for (const auto overlap : {detail::Overlap::depth, detail::Overlap::common_point}) {
      for (const bool with_avx2 : {false, detail::has_avx2_shortcuts()}) {
        Separation quick;
        if (!detail::quick_separation(a, pose_a, b, pose_b, overlap, quick, with_avx2)) continue;
        ++taken;
        const auto [gap, point_a, point_b, normal] =
            (overlap == detail::Overlap::depth ? detail::signed_separation(first, second)
                                               : detail::separation(first, second, {}))
                .separation;
        ASSERT_TRUE(fields_of(quick) ==
                    fields_of({gap, detail::to_vec3(point_a), detail::to_vec3(point_b),
                               detail::to_vec3(normal)}))
            << trial;
      }
    }
  }
  EXPECT_GT(taken, 30000);
}

TEST(Shortcut, LetsNoBadPoseThrough) {
  const Sphere ball(1);
  const Pose good = moved_to({1, 2, 3});
  for (int entry = 0; entry < 12; ++entry) {
    for (const double value :
         {std::nan(""), HUGE_VAL, entry < 9 ? -1 : 2e60,
          entry < 9 ? origin(entry % 3, entry / 3) + (entry % 4 == 0 ? 6e-6 : 1.1e-5) : -2e60}) {
      Pose bad = origin;
      bad(entry % 3, entry / 3) = value;
      EXPECT_THAT([&] { distance(ball, bad, ball, good); },
                  throws_error(ErrorCode::invalid_pose, "pose_a"));
      EXPECT_THAT([&] { signed_distance(ball, good, ball, bad); },
                  throws_error(ErrorCode::invalid_pose, "pose_b"));
    }
  }
}

TEST(Compound, IsItsNearestPart) {
  Random random(6);
  const std::vector<Shape> shapes = one_of_each_shape();
  std::vector<Compound::Part> parts;
  parts.reserve(30);
  for (int i = 0; i < 30; ++i) parts.push_back({shapes[i % 8 == 7 ? 10 : i % 8], random.pose(3)});
  const Compound compound(parts);
  for (int round = 0; round < 110; ++round) {
    const Shape& other = shapes[round % shapes.size()];
    const Pose pose = random.pose(1);
    const Pose other_pose = random.pose(4);
    std::vector<double> gaps;
    gaps.reserve(parts.size());
    for (const Compound::Part& part : parts)
      gaps.push_back(distance(part.shape, pose * Pose(part.pose), other, other_pose).distance);
    const Separation found = distance(other, other_pose, compound, pose);
    EXPECT_NEAR(found.distance, std::ranges::min(gaps), 1e-8);
    EXPECT_NEAR(found.distance, gaps.at(found.part_b), 1e-8);
    EXPECT_EQ(intersects(compound, pose, other, other_pose), std::ranges::min(gaps) == 0);
  }
}

TEST(Distance, NamesWhatIsWrong) {
  const Sphere ball(1);
  const Model cube(samples::box({1, 1, 1}));
  EXPECT_THAT([&] { distance(ball, origin, cube, origin, {.cutoff = -1}); },
              throws_error(ErrorCode::invalid_argument, "cut-off is negative"));
  EXPECT_THAT([&] { within_distance(ball, origin, ball, origin, std::nan("")); },
              throws_error(ErrorCode::invalid_argument, "limit is not a number"));
  EXPECT_THAT([] { Compound(std::vector<Compound::Part>()); },
              throws_error(ErrorCode::invalid_shape, "at least one part"));
  EXPECT_THAT(
      [&] {
        Compound({{ball}, {ball, moved_to({HUGE_VAL, 0, 0})}});
      },
      throws_error(ErrorCode::invalid_pose, "part 1"));
}

TEST(Distance, BatchesGiveTheSingleAnswersWhichAllocateNothing) {
  const Model knot(samples::knot());
  const Shape ball = Sphere(0.1);
  std::vector<Pose> path(50);
  for (int i = 0; i < 50; ++i) path[i] = moved_to({0.01 * i, 0.2, 1.2});
  const auto gaps = distance_batch(knot, origin, knot, path);
  const auto near = within_distance_batch(ball, path, knot, origin, 0.8);
  const auto depths = signed_distance_batch(ball, path, ball, path[20]);

  bool same = true;
  const std::size_t before = allocation_count();
  for (std::size_t i = 0; i < path.size(); ++i) {
    same &= fields_of(distance(knot, origin, knot, path[i])) == fields_of(gaps[i]);
    same &= near[i] == (distance(ball, path[i], knot, origin).distance <= 0.8);
    same &= std::abs(depths[i].distance - (std::abs(0.01 * static_cast<double>(i) - 0.2) - 0.2)) <
            1e-12;
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_TRUE(same);

  // A cache allocates only as it grows.
  QueryCache cache;
  for (std::size_t i = 0; i < path.size(); ++i)
    same &= fields_of(distance(knot, origin, knot, path[i], cache)) == fields_of(gaps[i]);
  EXPECT_LT(allocation_count(), before + 10);
  EXPECT_TRUE(same);
}

TEST(Distance, OneCacheLeavesIntersectsExactOnAnyPath) {
  const Model knot(samples::knot()), cube(samples::box({0.3, 0.3, 0.3}));
  QueryCache cache;
  int hits = 0;
  for (int i = 0; i < 600; ++i) {
    const Model& moving = i / 7 % 2 == 0 ? knot : cube;
    const Pose pose = moved_to({0.004 * i, 0.2, 0.1});
    if (i % 5 == 0) distance(Sphere(0.1), pose, knot, origin, cache);
    const bool meet = !intersecting_triangles(knot, origin, moving, pose).empty();
    EXPECT_EQ(intersects(knot, origin, moving, pose, cache), meet) << i;
    hits += meet ? 1 : 0;
  }
  EXPECT_GT(hits, 100);
  EXPECT_LT(hits, 500);
}

}  // namespace
}  // namespace graze::test
