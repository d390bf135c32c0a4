#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <optional>

#include "boxes/random_boxes.hpp"
#include "graze/aabb.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

void expect_hit(const std::optional<Aabb2::Hit>& hit, double time, const Vec<2>& normal) {
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->time, time);
  EXPECT_EQ(hit->normal, normal);
}

TEST(AabbMotion, InflationGivesTheRoomForARobotsCentre) {
  const Aabb<1> left_wall(3, 4), right_wall(5.3, 6), robot(-0.45, 0.45);
  EXPECT_DOUBLE_EQ(left_wall.inflated(robot).max()[0], 4.45);
  EXPECT_DOUBLE_EQ(right_wall.inflated(robot).min()[0], 4.85);
  EXPECT_DOUBLE_EQ(left_wall.inflated(robot, 0.1).max()[0], 4.55);
  EXPECT_DOUBLE_EQ(right_wall.inflated(robot, 0.1).min()[0], 4.75);
  EXPECT_EQ(left_wall.inflated(-0.5), Aabb<1>(3.5, 3.5));
  EXPECT_EQ(left_wall.inflated(-0.6), Aabb<1>());
}

TEST(AabbMotion, EmptyBoxStaysEmptyAndHitsNothing) {
  const Aabb2 empty, space = all_space<2>();
  for (const Aabb2& result :
       {empty.translated({1, 2}), empty.swept({1, 2}), empty.inflated(1), empty.inflated(space),
        space.inflated(empty), empty.transformed(Eigen::Isometry2d(Eigen::Rotation2Dd(1)))}) {
    EXPECT_EQ(result, empty);
  }
  EXPECT_EQ(empty.depths(space), Vec<2>(-inf, -inf));
  EXPECT_EQ(empty.escape_from(space), Vec<2>(0, 0));
  EXPECT_FALSE(empty.first_contact({1, 1}, space) || space.first_contact({1, 1}, empty));
}

TEST(AabbMotion, RefusesMovesThatAreNotFinite) {
  const Aabb2 box({0, 0}, {1, 1});
  EXPECT_THROW(box.translated({inf, 0}), Error);
  EXPECT_THROW(box.inflated(not_a_number), Error);
  EXPECT_THROW(box.first_contact({0, not_a_number}, box), Error);
  EXPECT_THROW(box.segment_contact({0, 0}, {inf, 0}), Error);
  EXPECT_THAT([&] { return box.transformed(Eigen::Isometry2d(Eigen::Rotation2Dd(not_a_number))); },
              throws_error(ErrorCode::invalid_pose, "rotation"));
}

TEST(AabbMotion, BoundsUnderAPose) {
  const Aabb2 square({-1, -1}, {1, 1});
  const Eigen::Isometry2d turn(Eigen::Rotation2Dd(std::numbers::pi / 4));
  EXPECT_NEAR(square.transformed(turn).volume(), 2 * square.volume(), 1e-13);
  const Eigen::Isometry2d shift(Eigen::Translation2d(0.1, 3));
  EXPECT_EQ(square.transformed(shift), square.translated({0.1, 3}));
  const Aabb2 floor({-inf, -inf}, {inf, 0});
  EXPECT_EQ(floor.transformed(shift), Aabb2({-inf, -inf}, {inf, 3}));
  EXPECT_EQ(floor.transformed(turn), all_space<2>());
}

TEST(AabbMotion, BoundsUnderAPoseHoldEveryCornerAndNoMore) {
  Random random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const Aabb3 box = Aabb3::from_center(random.point(100), random_vector<3>(random, 0, 2));
    const Pose pose = random.pose(100);
    const Aabb3 bounds = box.transformed(pose);
    std::vector<Vec3> moved;
    for (const Vec3& corner : box.corners()) {
      Vec3 fused = pose.translation();
      for (int k = 0; k < 9; ++k) {
        fused[k % 3] = std::fma(pose(k % 3, k / 3), corner[k / 3], fused[k % 3]);
      }
      moved.insert(moved.end(), {pose * corner, fused});
    }
    ASSERT_TRUE(bounds.contains(Aabb3::from_points(moved)));
    ASSERT_TRUE(Aabb3::from_points(moved).inflated(1e-12).contains(bounds));
  }
}

TEST(AabbMotion, DepthsAndEscape) {
  const Aabb2 wall({0, 0}, {10, 4});
  EXPECT_EQ(Aabb2({2, 1}, {3, 2}).depths(wall), Vec<2>(3, 2));
  EXPECT_EQ(Aabb2({2, 1}, {3, 2}).escape_from(wall), Vec<2>(0, -2));
  EXPECT_EQ(Aabb2({12, 1}, {13, 2}).depths(wall), Vec<2>(-2, 2));
  EXPECT_EQ(Aabb2({10, 1}, {13, 2}).escape_from(wall), Vec<2>(0, 0));
  EXPECT_EQ(Aabb2({0, 0}, {1, 1}).escape_from(Aabb2({0, 0}, {1, 1})), Vec<2>(1, 0));
  EXPECT_EQ(wall.escape_from(Aabb2({-inf, -inf}, {inf, 1})), Vec<2>(0, 1));
  EXPECT_EQ(wall.escape_from(all_space<2>()), Vec<2>(inf, 0));
}

TEST(AabbMotion, EscapeFreesTheBoxDespiteRounding) {
  Random random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const Aabb3 box = Aabb3::from_center(random.point(1), random_vector<3>(random, 2, 4));
    const Aabb3 obstacle = Aabb3::from_center(random.point(1), random_vector<3>(random, 2, 4));
    const Vec3 escape = box.escape_from(obstacle);
    ASSERT_FALSE(box.translated(escape).overlaps_strictly(obstacle));
    ASSERT_TRUE(box.translated(escape * (1 - 1e-9)).overlaps_strictly(obstacle));
    ASSERT_DOUBLE_EQ(escape.norm(), box.depths(obstacle).minCoeff());
  }
}

TEST(AabbMotion, SweepFindsAWallOfNoThickness) {
  const Aabb2 box({0, 0}, {1, 1}), wall({5, -9}, {5, 9});
  EXPECT_EQ(box.swept({16, -2}), Aabb2({0, -2}, {17, 1}));
  expect_hit(box.first_contact({16, -2}, wall), 0.25, {1, 0});
  expect_hit(box.first_contact({4, 0}, wall), 1, {1, 0});
  expect_hit(box.first_contact({3, -4}, Aabb2({-inf, -inf}, {inf, -1})), 0.25, {0, -1});
  EXPECT_FALSE(box.first_contact({std::nextafter(4.0, 0.0), 0}, wall));
  EXPECT_FALSE(box.first_contact({0, 0}, wall));
}

TEST(AabbMotion, StartInContactHitsAtTimeZero) {
  const Aabb2 box({0, 0}, {1, 1}), floor({-5, -1}, {5, 0});
  for (const Vec<2>& move : {Vec<2>(0, 0), Vec<2>(2, 0), Vec<2>(0, 1), Vec<2>(0, -1)}) {
    expect_hit(box.first_contact(move, floor), 0, {0, -1});
  }
  expect_hit(box.first_contact({2, 0}, Aabb2({1, -1}, {2, 0})), 0, {0, -1});
  expect_hit(box.first_contact({0, 5}, Aabb2({0.75, -5}, {9, 5})), 0, {1, 0});
}

TEST(AabbMotion, SegmentAlongAFaceOrThroughACornerHits) {
  const Aabb2 box({1, 1}, {3, 3});
  expect_hit(box.segment_contact({0, 3}, {4, 3}), 0.25, {1, 0});
  expect_hit(box.segment_contact({2, 0}, {4, 2}), 0.5, {0, 1});
  expect_hit(box.segment_contact({4, 4}, {0, 0}), 0.25, {-1, 0});
  expect_hit(box.segment_contact({1, 2}, {1, 2}), 0, {1, 0});
  // Closer to the corner than a rounded quotient can tell.
  EXPECT_FALSE(box.segment_contact({2, -1e-30}, {4, 2}));
  EXPECT_TRUE(box.segment_contact({2, 1e-30}, {4, 2}));
}

// With whole limits and moves of at most 6, every contact begins at a multiple of 1/60.
std::optional<double> stepped_contact(const Aabb3& box, const Vec3& move, const Aabb3& obstacle) {
  for (int step = 0; step <= 60; ++step) {
    if (scaled(box, 60).translated(move * step).overlaps(scaled(obstacle, 60))) return step / 60.0;
  }
  return std::nullopt;
}

TEST(AabbMotion, FirstContactAgreesWithSteppingAtAnyScale) {
  Random random(4);
  int later_hits = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Aabb3 box = grid_box<3>(random, 4, 3), obstacle = grid_box<3>(random, 4, 3);
    const Vec3 move(random.integer(-6, 6), random.integer(-6, 6), random.integer(-2, 2));
    const double expected = stepped_contact(box, move, obstacle).value_or(-1);
    later_hits += expected > 0;
    for (const double scale : {1.0, 0x1p-20, 0x1p20}) {
      const auto hit = scaled(box, scale).first_contact(move * scale, scaled(obstacle, scale));
      ASSERT_EQ(hit ? hit->time : -1, expected) << box << " to " << obstacle;
      ASSERT_TRUE(expected <= 0 || hit->normal.dot(move) > 0);
    }
  }
  EXPECT_GT(later_hits, 200);
}

}  // namespace
}  // namespace graze::test
