#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "convex/solids.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

using detail::Convex;
using detail::to_point;
using detail::to_vec3;

auto is_refused(const std::string& text) { return throws_error(ErrorCode::invalid_shape, text); }

TEST(Shapes, NameTheSizeThatTheyRefuse) {
  EXPECT_THAT([] { return Sphere(-1); }, is_refused("a sphere's radius is negative (-1)"));
  EXPECT_THAT([] { return Box(1, NAN, 1); }, is_refused("a box's size is not finite"));
  EXPECT_THAT([] { return Capsule(1, INFINITY); }, is_refused("a capsule's length is not finite"));
  EXPECT_THAT([] { return Cylinder(1e61, 1); }, is_refused("a cylinder's radius is beyond 1e+60"));
  EXPECT_THAT([] { return Cone(1, -2); }, is_refused("a cone's length is negative"));
  EXPECT_THAT([] { return Ellipsoid(1, 1, -1); }, is_refused("an ellipsoid's radius is negative"));
  EXPECT_THAT([] { return HalfSpace({0, 0, 0}, 1); }, is_refused("normal is zero"));
  EXPECT_THAT([] { return HalfSpace({0, 0, 1}, NAN); }, is_refused("offset is not finite"));
  EXPECT_THAT([] { return ConvexHull(std::vector<Vec3>{}); }, is_refused("no points"));
  EXPECT_THAT(
      [] {
        return ConvexHull({Vec3(0, 0, 0), Vec3(0, NAN, 0)});
      },
      is_refused("point 1 of a convex hull"));
  EXPECT_THAT([] { return SupportShape(nullptr); }, is_refused("no function"));
}

TEST(Shapes, AreRefusedIfTinyButNotIfThinOrAPoint) {
  static constexpr double tiny = 1e-170;
  const auto is_below_limit = is_refused("across; the limit is 1e-60");
  EXPECT_THAT([] { return Sphere(tiny); }, is_below_limit);
  EXPECT_THAT([] { return Box(0, 0.9 * min_size, tiny); }, is_below_limit);
  EXPECT_THAT([] { return Capsule(0, tiny); }, is_below_limit);
  EXPECT_THAT([] { return Cylinder(tiny, 0); }, is_below_limit);
  EXPECT_THAT([] { return Cone(tiny, tiny); }, is_below_limit);
  EXPECT_THAT([] { return Ellipsoid(tiny, tiny, tiny); }, is_below_limit);
  EXPECT_THAT([] { return ConvexHull({Vec3(1, 0, 0), Vec3(1, tiny, 0)}); }, is_below_limit);
  EXPECT_THAT([] { return SupportShape([](const Vec3& d) -> Vec3 { return tiny * d; }); },
              is_below_limit);
  EXPECT_NO_THROW(Box(min_size, tiny, 0));
  EXPECT_NO_THROW(Sphere(0));
}

TEST(Shapes, RefuseASupportPointThatIsNotFiniteDuringAQuery) {
  const SupportShape faulty([](const Vec3& d) -> Vec3 { return d.x() * d.y() == 0 ? d : d / 0.0; });
  const auto query = [&] { return contains(Convex(faulty), moved_to(0, 0, 0), {3, 3, 3}); };
  EXPECT_THAT(query, is_refused("support shape's function is not finite"));
}

TEST(Shapes, HaveBoundsAndSupportPointsThatMatchTheirFormulas) {
  Random random(9);
  for (int trial = 0; trial < 500; ++trial) {
    Solid solid = any_placed_solid(random);
    const Vec3 normal = random.direction();
    const Vec3 far = to_vec3(support(solid.view, solid.placement(), to_point(1e-200 * normal)));
    ASSERT_NEAR(normal.dot(far - solid.pose.translation()), solid.height(normal), 1e-13) << trial;
    ASSERT_LE(solid.distance_to(far), 1e-13) << trial;

    solid.pose.setIdentity();
    const auto [low, high] = solid.view.bounds();
    for (int i = 0; i < 3; ++i) {
      ASSERT_NEAR(high[i], solid.height(Vec3::Unit(i)), 1e-15) << trial;
      ASSERT_NEAR(low[i], -solid.height(-Vec3::Unit(i)), 1e-15) << trial;
    }
    ASSERT_NEAR(solid.view.size(), (to_vec3(high) - to_vec3(low)).norm(), 1e-14) << trial;
  }
}

TEST(ConvexHulls, KeepOnlyTheCornersOfALatticeOfAnyDimension) {
  const Pose tilt = Random(10).pose(0);
  const std::array<std::size_t, 4> triangles{0, 0, 4, 12};
  for (int dimension = 0; dimension <= 3; ++dimension) {
    const Vec3 mask(dimension > 0, dimension > 1, dimension > 2);
    std::vector<Vec3> points(27);
    for (int i = 0; i < 27; ++i)
      points[i] = tilt * Eigen::Vector3i(i % 3, i / 3 % 3, i / 9).cast<double>().cwiseProduct(mask);
    const ConvexHull hull(points);
    const std::vector<Vec3> corners = hull.vertices();
    EXPECT_EQ(corners.size(), 1 << dimension);
    EXPECT_EQ(hull.triangles().size(), triangles[dimension]);
    double volume = 0;
    for (const auto& [a, b, c] : hull.triangles())
      volume += corners[a].cross(corners[b]).dot(corners[c]) / 6;
    EXPECT_NEAR(volume, dimension == 3 ? 8 : 0, 1e-12);
  }
}

/// A ball, a prism or a few tight clusters, squashed by any amount and then turned.
std::vector<Vec3> awkward_points(Random& random) {
  const int style = random.integer(0, 2);
  const auto tiny = [&] { return std::pow(10, random.uniform(-18, 0)); };
  const Vec3 squash(1, random.integer(0, 2) == 0 ? tiny() : 1,
                    random.integer(0, 1) == 0 ? tiny() : 1);
  const double noise = tiny();
  const Pose pose = random.pose(1);
  std::vector<Vec3> points(random.integer(4, 400));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double angle = 2 * std::numbers::pi * double(i) / double(points.size());
    points[i] =
        style == 1 ? Vec3(std::cos(angle), std::sin(angle), double(i % 2)) : random.direction();
    if (style == 2 && i >= 8) points[i] = points[i % 8] + random.point(noise);
  }
  for (Vec3& point : points) point = pose * point.cwiseProduct(squash);
  return points;
}

TEST(ConvexHulls, FindTheFarthestOfNearlyDegeneratePointsInSilence) {
  Random random(11);
  double worst = 0;
  testing::internal::CaptureStderr();
  for (int trial = 0; trial < 150; ++trial) {
    const std::vector<Vec3> points = awkward_points(random);
    const ConvexHull hull(points);
    for (int probe = 0; probe < 100; ++probe) {
      const Vec3 across = (points[probe % points.size()] - points[0]).cross(points[1] - points[2]);
      const Vec3 d = probe % 2 == 0 ? random.direction() : across.normalized();
      const double found = d.dot(to_vec3(Convex(hull).support(to_point(d))));
      for (const Vec3& point : points) worst = std::max(worst, d.dot(point) - found);
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_LE(worst, 1e-12);
}

TEST(ConvexHulls, OfManyVerticesGiveTheDepthOfTheirNearestFace) {
  Random random(12);
  std::vector<Vec3> points(2000);
  for (Vec3& point : points) point = random.direction();
  const ConvexHull hull(points);
  const std::vector<Vec3> corners = hull.vertices();
  double nearest = INFINITY;
  for (const auto& [a, b, c] : hull.triangles()) {
    nearest = std::min(
        nearest,
        (corners[b] - corners[a]).cross(corners[c] - corners[a]).normalized().dot(corners[a]));
  }
  const auto depth = [&](const Convex& other) {
    return -signed_distance(Convex(hull), moved_to(0, 0, 0), other, moved_to(0, 0, 0)).distance;
  };
  EXPECT_NEAR(depth(Convex(Sphere(1))), nearest + 1, 1e-12);
  EXPECT_NEAR(depth(Convex(Ellipsoid(1, 1, 1))), nearest + 1, 1e-6);
}

}  // namespace
}  // namespace graze::test
