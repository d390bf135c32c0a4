#include "graze/obb.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "boxes/random_boxes.hpp"
#include "graze/ball.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

static_assert(alignof(Obb2) == alignof(double) && alignof(Ball2) == alignof(double));

template <int Dim>
Obb<Dim> random_obb(Random& random) {
  const Vec<Dim> center = random_vector<Dim>(random, -1, 1);
  const Vec<Dim> size = random_vector<Dim>(random, 0, 3);
  if constexpr (Dim == 2) {
    return {center, size, random.uniform(0, 7)};
  } else {
    return {center, size, random.pose(0).linear()};
  }
}

// Two boxes meet exactly when an edge of one meets the other, which takes no separating axis.
template <int Dim>
bool an_edge_enters(const Obb<Dim>& a, const Obb<Dim>& b) {
  const auto target = Aabb<Dim>::from_center(Vec<Dim>::Zero(), b.size());
  auto corners = a.corners();
  for (Vec<Dim>& corner : corners) corner = b.axes().transpose() * Vec<Dim>(corner - b.center());
  for (std::size_t k = 0; k < corners.size(); ++k) {
    for (int i = 0; i < Dim; ++i) {
      if (target.segment_contact(corners[k], corners[k ^ (1U << i)])) return true;
    }
  }
  return false;
}

template <int Dim>
void compare_with_edges() {
  Random random(Dim);
  int parted_by_axes = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const Obb<Dim> a = random_obb<Dim>(random), b = random_obb<Dim>(random);
    const bool expected = an_edge_enters(a, b) || an_edge_enters(b, a);
    parted_by_axes += !expected && a.bounds().overlaps(b.bounds());
    for (const double scale : {1.0, 0x1p-20, 0x1p20}) {
      const Obb<Dim> scaled_a(a.center() * scale, a.size() * scale, a.axes());
      ASSERT_EQ(scaled_a.overlaps({b.center() * scale, b.size() * scale, b.axes()}), expected);
    }
    const Obb<Dim> upright(b.bounds());
    ASSERT_EQ(a.overlaps(b.bounds()), an_edge_enters(a, upright) || an_edge_enters(upright, a));
  }
  EXPECT_GT(parted_by_axes, 200);
}

TEST(Obb, OverlapAgreesWithEdgeTestsIn2D) { compare_with_edges<2>(); }
TEST(Obb, OverlapAgreesWithEdgeTestsIn3D) { compare_with_edges<3>(); }

TEST(Obb, ParallelEdgesNeverGiveAFalseApart) {
  Random random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    const Obb3 a = random_obb<3>(random);
    const double tilt = trial % 3 == 0 ? 0 : std::pow(10, random.uniform(-17, -6));
    const Obb3::Axes axes = Eigen::AngleAxisd(tilt, random.direction()) * a.axes();
    const Obb3 at_origin(Vec3::Zero(), random_vector<3>(random, 0, 3), axes);
    const int corner = trial % 8;
    const Vec3 center = a.corners()[corner] - at_origin.corners()[7 - corner];
    const Obb3 touching(center, at_origin.size(), axes);
    ASSERT_TRUE(a.overlaps(touching) && touching.overlaps(a));
    if (tilt > 0) continue;
    const Vec3 outwards = (a.corners()[corner] - a.center()).normalized();
    ASSERT_FALSE(a.overlaps({center + 1e-11 * outwards, at_origin.size(), axes}));
  }
}

TEST(Obb, MeetsPointsAndUnboundedBoxes) {
  const Obb2 diamond({0, 0}, {2, 2}, std::numbers::pi / 4);
  EXPECT_NEAR(diamond.bounds().volume(), 2 * diamond.volume(), 1e-12);
  EXPECT_TRUE(diamond.contains({1.4, 0}));
  EXPECT_FALSE(diamond.contains({0.8, 0.8}));
  EXPECT_NEAR(diamond.distance_to({1, 1}), std::sqrt(2) - 1, 1e-13);
  EXPECT_TRUE(diamond.overlaps(Aabb2({0.7, 0.7}, {inf, inf})));
  EXPECT_FALSE(diamond.overlaps(Aabb2({0.8, 0.8}, {inf, inf})));
  EXPECT_FALSE(diamond.overlaps(Aabb2()));
}

TEST(Obb, HoldsItsCornersUnderPosesOfFloatPrecision) {
  Random random(6);
  for (int trial = 0; trial < 1000; ++trial) {
    const Obb3 box = random_obb<3>(random);
    Pose pose = random.pose(trial);
    if (trial % 2) pose = pose.cast<float>().cast<double>();
    const Obb3 moved = box.transformed(pose);
    for (const Vec3& corner : box.corners()) {
      ASSERT_TRUE(box.contains(corner) && moved.contains(pose * corner));
    }
    ASSERT_LT((moved.size() - box.size()).norm(), trial % 2 ? 1e-5 : 1e-10);
  }
}

TEST(Obb, RefusesBadInput) {
  const auto shape = ErrorCode::invalid_shape;
  EXPECT_THAT([] { return Obb2({0, 0}, {1, -1}, 0); }, throws_error(shape, "size is -1"));
  EXPECT_THAT(
      [] {
        return Obb2({0, 0}, {1, 1}, not_a_number);
      },
      throws_error(shape, "orthonormal"));
  EXPECT_THAT([] { return Obb3::from_points({}); }, throws_error(shape, "no points"));
  EXPECT_THROW(Obb3({0, 0, 0}, {1, 1, 1}, Obb3::Axes::Ones()), Error);
  EXPECT_THROW(Obb3::from_points({{0, inf, 0}}), Error);
  EXPECT_THROW(Obb2{Aabb2()}, Error);
  EXPECT_THROW(Obb2{all_space<2>()}, Error);
  EXPECT_THROW(fit_obb({}), Error);
  Eigen::Isometry2d stretch = Eigen::Isometry2d::Identity();
  stretch(0, 0) = 2;
  EXPECT_THAT(
      [&] {
        return Obb2({0, 0}, {1, 1}, 0).transformed(stretch);
      },
      throws_error(ErrorCode::invalid_pose, "not a rotation"));
}

template <int Dim>
void expect_fit_recovers(const Vec<Dim>& size) {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const Obb<Dim> box(random_vector<Dim>(random, -50, 50), size, random_obb<Dim>(random).axes());
    std::vector<Vec<Dim>> points;
    // A patch on one face tilts the principal axes.
    for (int k = 0; k < trial % 4 * 10; ++k) {
      Vec<Dim> local = random_vector<Dim>(random, 0, 0.5);
      local[0] = 0.5;
      points.emplace_back(box.center() + box.axes() * Vec<Dim>(local.cwiseProduct(size)));
    }
    for (const Vec<Dim>& corner : box.corners()) points.push_back(corner);
    const auto fitted = Obb<Dim>::from_points(points);
    ASSERT_LT((fitted.size() - size).norm(), 1e-7) << size.transpose() << ", trial " << trial;
    ASSERT_NEAR(fitted.axes().determinant(), 1, 1e-14);
    for (const Vec<Dim>& point : points) ASSERT_TRUE(fitted.contains(point));
  }
}

TEST(ObbFit, RecoversSquaresRectanglesSegmentsAndPoints) {
  for (const Vec<2>& size : {Vec<2>(2, 2), Vec<2>(5, 1), Vec<2>(3, 0), Vec<2>(0, 0)}) {
    expect_fit_recovers<2>(size);
  }
}

TEST(ObbFit, RecoversCubesAndFlatterBoxes) {
  for (const Vec3& size : {Vec3(2, 2, 2), Vec3(5, 1, 1), Vec3(4, 4, 1), Vec3(3, 2, 1),
                           Vec3(2, 2, 0), Vec3(3, 0, 0), Vec3(0, 0, 0)}) {
    expect_fit_recovers<3>(size);
  }
}

TEST(ObbFit, NoAngleGivesASmallerRectangle) {
  Random random(8);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Vec<2>> points(3 + trial % 20);
    for (Vec<2>& point : points) point = random_vector<2>(random, -1, 1);
    const double area = Obb2::from_points(points).volume();
    for (int step = 0; step < 200; ++step) {
      std::vector<Vec<2>> turned = points;
      for (Vec<2>& point : turned) point = Eigen::Rotation2Dd(step * 0.008) * point;
      ASSERT_LE(area, Aabb2::from_points(turned).volume() + 1e-12);
    }
  }
}

TEST(ObbFit, HoldsDistantCloudsAndScalesExactly) {
  Random random(9);
  for (int trial = 0; trial < 200; ++trial) {
    const Pose pose = random.pose(std::pow(10, trial % 10));
    std::vector<Vec3> points(1 + trial % 40);
    for (Vec3& point : points) point = pose * Vec3(random.point(1).cwiseProduct(Vec3(4, 2, 1)));
    const Obb3 box = Obb3::from_points(points);
    for (const Vec3& point : points) {
      const Vec3 local = box.axes().transpose() * (point - box.center());
      ASSERT_TRUE(Aabb3::from_center({0, 0, 0}, box.size()).contains(local));
      ASSERT_TRUE(box.bounds().contains(point));
    }
    for (Vec3& point : points) point *= 0x1p-20;
    ASSERT_EQ(Obb3::from_points(points).size(), box.size() * 0x1p-20);
  }
}

TEST(ObbFit, TakesTrianglesAndMeshes) {
  const Vec3 a(0, 0, 0), b(4, 4, 0), c(2, 2, 1), unused(9, -9, 9);
  const Vec3 size(std::sqrt(32), 1, 0);
  EXPECT_NEAR(Obb3::from_triangles({{a, b, c}}).size().head<2>().prod(), size[0], 1e-12);
  EXPECT_EQ(fit_obb({{a, unused, b, c}, {{0, 2, 3}}}).size(),
            Obb3::from_triangles({{a, b, c}}).size());
}

TEST(Ball, TouchingCountsAtAnyScale) {
  for (const double s : {1.0, 0x1p-20, 0x1p20}) {
    const Ball2 ball({0, 0}, 5 * s), smaller({0, 0}, (5 - 1e-12) * s);
    const Aabb2 box = scaled(Aabb2({3, 4}, {9, 9}), s);
    const Ball2 other({6 * s, 8 * s}, 5 * s);
    EXPECT_TRUE(ball.contains(box.min()) && ball.overlaps(box) && ball.overlaps(other));
    EXPECT_FALSE(smaller.contains(box.min()) || smaller.overlaps(box) || smaller.overlaps(other));
    EXPECT_TRUE(ball.overlaps(Obb2(box)));
    EXPECT_FALSE(smaller.overlaps(Obb2(box)));
    EXPECT_EQ(ball.distance_to(other.center()), 5 * s);
    EXPECT_EQ(ball.translated(other.center()).bounds(), scaled(Aabb2({1, 3}, {11, 13}), s));
  }
}

TEST(Ball, MeetsATurnedBoxAsItDoesTheUprightOne) {
  Random random(10);
  for (int trial = 0; trial < 2000; ++trial) {
    const Aabb3 box = Aabb3::from_center(random.point(1), random_vector<3>(random, 0, 2));
    const Ball3 ball(random.point(1), random.uniform(0, 1));
    const Vec3 nearest = ball.center().cwiseMax(box.min()).cwiseMin(box.max());
    const Pose pose = random.pose(10);
    ASSERT_EQ(ball.overlaps(box), ball.contains(nearest));
    ASSERT_EQ(Ball3(pose * ball.center(), ball.radius()).overlaps(Obb3(box).transformed(pose)),
              ball.overlaps(box));
  }
}

TEST(Ball, EdgeCases) {
  const Ball<4> point({1, 2, 3, 4}, 0);
  EXPECT_TRUE(point.overlaps(point) && point.overlaps(all_space<4>()));
  EXPECT_FALSE(point.overlaps(Aabb<4>()));
  EXPECT_FALSE(Ball2({-1, 0}, 1).contains({1e-20, 0}));
  EXPECT_THAT(
      [] {
        return Ball2({0, 0}, -1);
      },
      throws_error(ErrorCode::invalid_shape, "radius is -1"));
  EXPECT_THROW(Ball2({0, not_a_number}, 1), Error);
}

}  // namespace
}  // namespace graze::test
