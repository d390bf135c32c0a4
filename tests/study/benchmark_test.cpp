// The parts of the benchmark on which its fairness rests.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "graze/collision.hpp"
#include "harness/turn.hpp"
#include "report/comparison.hpp"
#include "samples.hpp"
#include "workloads/poses.hpp"

namespace graze::bench {
namespace {

Result cell(const char* contender, const char* setting, double figure,
            std::vector<Answer> answers) {
  return {"intersects", "row", contender, setting, "", figure, std::move(answers)};
}

TEST(Benchmark, PosesLieWithinATenthOfTheRadiusOfContactAndHalfCollide) {
  const TriangleMesh large = samples::sphere(3, 32), small = samples::sphere(1, 32);
  const Model a(large), b(small);
  int hits = 0;
  double nearest = 4, farthest = 4;
  for (const Pose& pose : poses_near_contact(large, small, 200, 5)) {
    hits += intersects(a, Pose::Identity(), b, pose);
    nearest = std::min(nearest, pose.translation().norm());
    farthest = std::max(farthest, pose.translation().norm());
  }
  EXPECT_EQ(hits, 100);
  EXPECT_NEAR(nearest, 3.9, 0.01);
  EXPECT_NEAR(farthest, 4.1, 0.01);
}

TEST(Benchmark, TheDigestTellsSetsApartButNotOrders) {
  const auto digest = [](const std::vector<TrianglePair>& pairs) {
    Answer answer;
    for (const TrianglePair pair : pairs) answer.add_pair(pair.a, pair.b);
    return answer.digest;
  };
  EXPECT_EQ(digest({{1, 2}, {3, 4}}), digest({{3, 4}, {1, 2}}));
  EXPECT_NE(digest({{1, 2}, {3, 4}}), digest({{1, 4}, {3, 2}}));
  EXPECT_NE(digest({{1, 2}}), digest({{2, 1}}));
}

TEST(Benchmark, TheRatioIsAgainstTheBestSettingOfTheBestPeer) {
  const std::vector results{cell("FCL", "OBB", 30, {}), cell("Graze", "", 2, {}),
                            cell("Coal", "OBB", 20, {}), cell("FCL", "OBBRSS", 10, {})};
  const Comparison comparison = compare(measures[0], results);
  EXPECT_EQ(comparison.ratio(), 5);
  EXPECT_EQ(comparison.rivals.size(), 2U);
}

TEST(Benchmark, EveryDifferingAnswerIsCounted) {
  const std::vector results{cell("Graze", "", 1, {{0, 0}, {1, 7}, {1, 7}, {1, 7}}),
                            cell("FCL", "", 2, {{0, 0}, {1, 7}, {1, 7}, {1, 8}}),
                            cell("Coal", "", 3, {{0, 0}, {2, 9}, {0, 0}, {1, 8}})};
  const Comparison comparison = compare(measures[0], results);
  ASSERT_EQ(comparison.disagreements.size(), 2U);
  const Disagreement coal = comparison.disagreements[1];
  EXPECT_EQ(std::tuple(coal.higher, coal.lower, coal.other_set, coal.first_query),
            std::tuple(1U, 1U, 1U, 1U));
  EXPECT_EQ(comparison.unconfirmed, 1U);
}

TEST(Benchmark, OnlyAPeerThatCannotDecideTheRatioSitsOut) {
  const std::vector<Standing> peers{
      {"Coal", 10}, {"Coal", 10.5}, {"Coal", 12}, {"FCL", 19}, {"Bullet", 21}};
  std::vector<bool> sitting;
  sitting.reserve(peers.size());
  for (const Standing& peer : peers) sitting.push_back(sits_out(peer, peers));
  EXPECT_EQ(sitting, std::vector({false, false, true, false, true}));
  EXPECT_FALSE(sits_out({"Graze", 100}, peers));
}

TEST(Benchmark, TwoBuildsDifferByAnyBitOfAnAnswer) {
  const Change change =
      change_between(cell("Graze", "", 3, {{1, 7}, {1, 7}, {1, 7}}),
                     cell("Graze", "", 2, {{1, 7}, {1, 8}, {std::nextafter(1.0, 2), 7}}));
  EXPECT_EQ(change.time_ratio, 1.5);
  EXPECT_EQ(change.different_answers, 2U);
}

TEST(Benchmark, RunsOfAPileAreComparedOnTheStepsThatBothRan) {
  const BodyPose still, moved{{0, 0, 1}};
  const StepRecord longer{"pile", "Graze", "", {1, 3, 100}, {{still, still}, {moved, moved}}};
  const StepRecord shorter{"pile", "Graze", "", {4, 4}, {{still, moved}}};
  const Change change = change_between(longer, shorter);
  EXPECT_EQ(std::tuple(change.time_ratio, change.answers, change.different_answers),
            std::tuple(0.5, 2U, 1U));
}

}  // namespace
}  // namespace graze::bench
