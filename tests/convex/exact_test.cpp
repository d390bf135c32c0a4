#include <gtest/gtest.h>

#include <cmath>

#include "convex/solids.hpp"
#include "geometry/orientation.hpp"
#include "geometry/triangle_intersection.hpp"

namespace graze::test {
namespace {

using detail::Convex;
using detail::Placement;
using detail::Point;

bool is_strictly_within(const Point& p, const Point& a, const Point& b, const Point& c,
                        const Point& d) {
  using detail::orient3d;
  const int turn = orient3d(a, b, c, d);
  return turn != 0 && orient3d(p, b, c, d) == turn && orient3d(a, p, c, d) == turn &&
         orient3d(a, b, p, d) == turn && orient3d(a, b, c, p) == turn;
}

/// Whether a segment between two of `a` meets a triangle of `b`, or starts in a tetrahedron of it.
bool pierces(const std::vector<Point>& a, const std::vector<Point>& b) {
  const auto meets_triangle = [&](const detail::Triangle& face) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = i; j < a.size(); ++j) {
        if (detail::segment_meets_triangle(a[i], a[j], face)) return true;
      }
    }
    return std::ranges::any_of(b, [&](const Point& apex) {
      return is_strictly_within(a[0], face[0], face[1], face[2], apex);
    });
  };
  for (std::size_t i = 0; i < b.size(); ++i) {
    for (std::size_t j = i; j < b.size(); ++j) {
      for (std::size_t k = j; k < b.size(); ++k) {
        if (meets_triangle({b[i], b[j], b[k]})) return true;
      }
    }
  }
  return false;
}

/// A box, triangle or hull on the integer lattice, which may be flat, a line or a point.
struct LatticeShape {
  LatticeShape(const Vec3& mask, Random& random) {
    const auto draw = [&] { return Vec3(random.point(2).array().round() * mask.array()); };
    const int kind = random.integer(0, 3);
    points.resize(kind == 0 ? 8 : kind == 1 ? 3 : random.integer(1, 7));
    for (Vec3& point : points) point = draw();
    if (kind == 0) {
      const Vec3 half = draw().cwiseAbs();
      for (int i = 0; i < 8; ++i)
        points[i] = half.cwiseProduct(Vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
      view = Convex(Box(2 * half));
    } else if (kind == 1) {
      view = Convex(detail::Triangle{detail::to_point(points[0]), detail::to_point(points[1]),
                                     detail::to_point(points[2])});
    } else {
      view = Convex(hull.emplace(points));
    }
  }

  std::vector<Point> in_world(const Placement& placement) const {
    std::vector<Point> result(points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
      result[i] = placement.to_world(detail::to_point(points[i]));
    return result;
  }

  std::vector<Vec3> points;
  std::optional<ConvexHull> hull;
  Convex view{Point{}};
};

TEST(ExactIntersects, MatchesBruteForceWhereRoundingDecides) {
  Random random(1);
  int met = 0, narrowly_missed = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const Vec3 mask(1, trial % 7 != 0, trial % 3 != 0);
    const LatticeShape a(mask, random), b(mask, random);
    const Pose frame = trial % 4 == 0 ? Pose::Identity() : random.pose(trial % 4 == 1 ? 1e6 : 1);
    const Vec3 step = random.point(2.5).array().round() * mask.array();
    const Placement at_a = detail::checked_placement(frame, "a");
    const Placement at_b = detail::checked_placement(frame * Eigen::Translation3d(step), "b");
    const std::vector<Point> world_a = a.in_world(at_a), world_b = b.in_world(at_b);
    const bool expected = pierces(world_a, world_b) || pierces(world_b, world_a);
    ASSERT_EQ(intersects(a.view, at_a, b.view, at_b), expected) << trial;
    ASSERT_EQ(intersects(b.view, at_b, a.view, at_a), expected) << trial;
    ASSERT_EQ(distance(a.view, at_a, b.view, at_b).distance == 0, expected) << trial;
    const double gap = signed_distance(a.view, at_a, b.view, at_b).distance;
    ASSERT_EQ(gap <= 0, expected) << trial;
    met += int{expected};
    narrowly_missed += int{gap > 0 && gap < 1e-9};
  }
  EXPECT_GT(met, 500);
  EXPECT_GT(narrowly_missed, 200);
}

TEST(ExactIntersects, SeesOneUlpBetweenBoxes) {
  for (const double side : {0x1p-190, 1.0, 0x1p190}) {
    const Convex cube(Box(side, side, side));
    const Placement origin = moved_to(0, 0, 0);
    EXPECT_TRUE(intersects(cube, origin, cube, moved_to(side, side, side)));
    EXPECT_FALSE(
        intersects(cube, origin, cube, moved_to(std::nextafter(side, INFINITY), side / 2, 0)));
  }
}

TEST(ExactIntersects, KeepsAPointThatQhullMergesIntoAFace) {
  const double bump = 0x1p-70;
  const ConvexHull hull(
      {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 0, -1}, {0.25, 0.5, bump}});
  ASSERT_EQ(hull.vertices().size(), 5);
  const Placement origin = moved_to(0, 0, 0);
  EXPECT_TRUE(contains(Convex(hull), origin, {0.25, 0.5, bump}));
  EXPECT_FALSE(contains(Convex(hull), origin, {0.25, 0.25, bump}));
  const auto ceiling = [&](double height) {
    return detail::PlacedHalfSpace(HalfSpace({0, 0, -3}, -3 * height), origin);
  };
  EXPECT_TRUE(intersects(Convex(hull), origin, ceiling(bump)));
  EXPECT_FALSE(intersects(Convex(hull), origin, ceiling(2 * bump)));
}

}  // namespace
}  // namespace graze::test
