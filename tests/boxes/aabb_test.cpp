#include "graze/aabb.hpp"

#include <gmock/gmock.h>

#include <vector>

#include "boxes/random_boxes.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

static_assert(alignof(Aabb2) == alignof(double) && alignof(Aabb<4>) == alignof(double));
static_assert(std::is_same_v<Vec<3>, Vec3>);

TEST(Aabb, IsMadeFromLimitsCentreOrPoints) {
  const Aabb2 box({1, 2}, {3, 6});
  EXPECT_EQ(Aabb2::from_center({2, 4}, {2, 4}), box);
  EXPECT_EQ(Aabb2::from_points({{3, 2}, {2, 6}, {1, 4}}), box);
  EXPECT_EQ(Aabb2::from_points(std::vector<Eigen::Vector2d>{{1, 6}, {3, 2}}), box);
  EXPECT_EQ(Aabb2::from_points(box.corners()), box);
  EXPECT_EQ(box.corners()[1], Vec<2>(3, 2));
  EXPECT_EQ(box.center(), Vec<2>(2, 4));
  EXPECT_EQ(box.size(), Vec<2>(2, 4));
  EXPECT_EQ(testing::PrintToString(box), "[1, 3] x [2, 6]");
}

TEST(Aabb, ConvertsToAndFromEigen) {
  const Eigen::AlignedBox3d eigen(Vec3(1, 2, 3), Vec3(4, 5, 6));
  EXPECT_EQ(Aabb3(eigen), Aabb3({1, 2, 3}, {4, 5, 6}));
  EXPECT_TRUE(Aabb3(eigen).to_eigen().isApprox(eigen, 0));
  EXPECT_EQ(Aabb3(Eigen::AlignedBox3d()), Aabb3());
  EXPECT_TRUE(Aabb3().to_eigen().isEmpty());
}

TEST(Aabb, RefusesBadInput) {
  const auto shape = ErrorCode::invalid_shape;
  EXPECT_THAT(
      [] {
        return Aabb2({0, 2}, {1, 1.5});
      },
      throws_error(shape, "[2, 1.5] on axis 1 are reversed"));
  EXPECT_THAT([] { return Aabb<1>(0, not_a_number); }, throws_error(shape, "NaN"));
  EXPECT_THAT([] { return Aabb<1>(inf, inf); }, throws_error(shape, "no finite number"));
  EXPECT_THROW(Aabb3(Eigen::AlignedBox3d(Vec3(1, 0, not_a_number), Vec3::Zero())), Error);
  EXPECT_THROW(Aabb2::from_center({1e20, 0}, {-1, 1}), Error);
  EXPECT_THROW(Aabb2::from_points({{0, 0}, {1, not_a_number}}), Error);
  EXPECT_THROW(Aabb2().contains(Vec<2>(0, not_a_number)), Error);
}

TEST(Aabb, MeasuresInAnyDimension) {
  EXPECT_EQ(Aabb<1>(1, 4).volume(), 3);
  EXPECT_EQ(Aabb<1>(1, 4).perimeter(), 0);
  EXPECT_EQ(Aabb2({0, 0}, {2, 3}).perimeter(), 10);
  EXPECT_EQ(Aabb2({0, 0}, {2, 0}).perimeter(), 4);
  EXPECT_EQ(Aabb3({0, 0, 0}, {2, 3, 4}).perimeter(), 52);
  const Aabb<5> box({0, 0, 0, 0, 0}, {1, 2, 3, 4, 5});
  EXPECT_EQ(box.volume(), 120);
  EXPECT_EQ(box.perimeter(), 2 * (120 + 60 + 40 + 30 + 24));
  EXPECT_EQ(box.corners().size(), 32U);
  EXPECT_EQ(box.distance_to({-3, 6, 1, 1, 1}), 5);
}

TEST(Aabb, TouchingOverlapsButNotStrictly) {
  const Aabb2 box({0, 0}, {2, 2}), beside({2, 1}, {3, 3}), point({1, 1}, {1, 1});
  EXPECT_TRUE(box.overlaps(beside));
  EXPECT_FALSE(box.overlaps_strictly(beside));
  EXPECT_EQ(box.intersection(beside), Aabb2({2, 1}, {2, 2}));
  EXPECT_TRUE(box.overlaps_strictly(point));
  EXPECT_TRUE(point.overlaps(point));
  EXPECT_FALSE(point.overlaps_strictly(point));
}

TEST(Aabb, EmptyBoxHasDefinedAnswers) {
  const Aabb2 empty = Aabb2::from_points({});
  EXPECT_EQ(empty.volume(), 0);
  EXPECT_EQ(empty.perimeter(), 0);
  EXPECT_EQ(empty.center(), Vec<2>(0, 0));
  EXPECT_EQ(empty.distance_to({0, 0}), inf);
  EXPECT_THAT(empty.corners(), IsEmpty());
  EXPECT_FALSE(empty.contains(Vec<2>(0, 0)));
  for (const Aabb2& other : {empty, Aabb2({1, 1}, {2, 2}), all_space<2>()}) {
    EXPECT_FALSE(empty.overlaps(other) || other.overlaps(empty) || other.overlaps_strictly(empty));
    EXPECT_TRUE(other.contains(empty));
    EXPECT_EQ(empty.contains(other), other.is_empty());
    EXPECT_EQ(empty.merged(other), other);
    EXPECT_EQ(empty.intersection(other), empty);
  }
}

TEST(Aabb, UnboundedBoxHasDefinedAnswers) {
  const Aabb2 floor({-inf, -inf}, {inf, 0}), line = Aabb2::from_center({0, 1}, {inf, 0});
  EXPECT_FALSE(floor.is_bounded());
  EXPECT_EQ(floor.volume(), inf);
  EXPECT_EQ(line.volume(), 0);
  EXPECT_EQ(line.perimeter(), inf);
  EXPECT_EQ(line.center(), Vec<2>(0, 1));
  EXPECT_EQ(floor.distance_to({5, 2}), 2);
  EXPECT_EQ(floor.overlap_volume(Aabb2({0, -1}, {3, 1})), 3);
  EXPECT_THAT([&] { return iou(floor, line); },
              throws_error(ErrorCode::invalid_shape, "unbounded"));
}

TEST(Aabb, AgreesWithCountingGridPoints) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Aabb2 a = grid_box<2>(random, 3, 3), b = grid_box<2>(random, 3, 3);
    int shared_points = 0, shared_cells = 0, only_in_b = 0;
    for (int k = 0; k < 49; ++k) {
      const Vec<2> point(k % 7, k / 7), cell = point + Vec<2>(0.5, 0.5);
      shared_points += a.contains(point) && b.contains(point);
      shared_cells += a.contains(cell) && b.contains(cell);
      only_in_b += !a.contains(point) && b.contains(point);
    }
    ASSERT_EQ(a.overlaps(b), shared_points > 0);
    ASSERT_EQ(a.contains(b), only_in_b == 0);
    ASSERT_EQ(a.overlap_volume(b), shared_cells);
    ASSERT_EQ(iou(a, b),
              shared_cells ? shared_cells / (a.volume() + b.volume() - shared_cells) : 0);
  }
}

TEST(AabbScores, MatchClosedFormsAtAnyScale) {
  for (const double scale : {1.0, 0x1p-20, 0x1p20, 0x1p-600, 0x1p600}) {
    const Aabb2 a = scaled(Aabb2({1, 1}, {3, 3}), scale), b = scaled(Aabb2({2, 2}, {5, 4}), scale);
    EXPECT_EQ(iou(a, b), 1.0 / 9);
    EXPECT_DOUBLE_EQ(giou(a, b), 1.0 / 9 - 3.0 / 12);
    EXPECT_NEAR(diou(a, b), 1.0 / 9 - 3.25 / 25, 1e-15);
    EXPECT_THAT((std::vector{iou(a, a), giou(a, a), diou(a, a)}), ElementsAre(1, 1, 1));
  }
}

TEST(AabbScores, AreDefinedWithoutVolume) {
  const auto scores = [](const Aabb2& a, const Aabb2& b) {
    return std::vector{iou(a, b), giou(a, b), diou(a, b)};
  };
  const Aabb2 point({1, 1}, {1, 1}), square({0, 0}, {2, 2});
  EXPECT_THAT(scores(Aabb2(), Aabb2()), ElementsAre(0, -1, -1));
  EXPECT_THAT(scores(square, Aabb2()), ElementsAre(0, -1, -1));
  EXPECT_THAT(scores(point, point), ElementsAre(0, 0, 0));
  EXPECT_THAT(scores(point, square), ElementsAre(0, 0, 0));
  EXPECT_THAT(scores(point, point.translated({1, 1})), ElementsAre(0, -1, -1));
}

TEST(NonMaximumSuppression, OnlyKeptBoxesSuppress) {
  // Neighbours have IoU 1/2, and the two ends 1/5.
  const std::vector<Aabb<1>> chain{{0, 3}, {1, 4}, {2, 5}};
  EXPECT_THAT(non_maximum_suppression(chain, {0.7, 0.8, 0.9}, 0.4), ElementsAre(2, 0));
  EXPECT_THAT(non_maximum_suppression(chain, {0.7, inf, 0.9}, 0.4), ElementsAre(1));
  EXPECT_THAT(non_maximum_suppression(chain, {1, 1, 1}, 0.4), ElementsAre(0, 2));
  EXPECT_THAT(non_maximum_suppression(chain, {1, 1, 1}, 0.5), ElementsAre(0, 1, 2));
  EXPECT_THAT(non_maximum_suppression<2>({}, {}, 0.5), IsEmpty());
}

TEST(NonMaximumSuppression, RefusesBadInput) {
  const std::vector<Aabb<1>> boxes{{0, 3}, {1, 4}};
  const auto run = [&](const std::vector<double>& scores, double max_iou) {
    return [=] { return non_maximum_suppression(boxes, scores, max_iou); };
  };
  const auto code = ErrorCode::invalid_argument;
  EXPECT_THAT(run({1, not_a_number}, 0.5), throws_error(code, "score 1 is NaN"));
  EXPECT_THAT(run({1}, 0.5), throws_error(code, "2 boxes but 1 scores"));
  EXPECT_THAT(run({1, 2}, 50), throws_error(code, "max_iou is 50"));
}

}  // namespace
}  // namespace graze::test
