// Each query against the exact `intersects`, against the others, and against itself swapped.

#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <set>

#include "drawn_pairs.hpp"
#include "graze/clash.hpp"

namespace graze::test {
namespace {

template <class Check>
void for_drawn_pairs(int count, const Check& check) {
  for (int seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    check(drawn_pair(random), random);
  }
}

Separation signed_gap(const DrawnPair& pair) {
  return signed_distance(pair.a, pair.pose_a, pair.b, pair.pose_b);
}

double deepest_contact(const std::vector<Contact>& found) {
  return found.empty() ? -std::numeric_limits<double>::infinity()
                       : std::ranges::max(found, {}, &Contact::depth).depth;
}

TEST(Invariants, DistanceIsTheShortestMoveThatMeets) {
  for_drawn_pairs(600, [](const DrawnPair& pair, Random& random) {
    const auto& [a, b, pose_a, pose_b] = pair;
    const Separation gap = distance(a, pose_a, b, pose_b);
    const double error = pair.accuracy();
    EXPECT_EQ(gap.distance == 0, pair.meet_after(Vec3::Zero()));
    EXPECT_EQ(gap.distance == 0, pair.swapped().meet_after(Vec3::Zero()));
    EXPECT_NEAR(distance(b, pose_b, a, pose_a).distance, gap.distance, 2 * error);
    EXPECT_LE(pair.off_a(gap.point_a) + pair.off_b(gap.point_b), 4 * error);
    EXPECT_LE((gap.point_b - gap.point_a - gap.distance * gap.normal).norm(), 2 * error);
    EXPECT_TRUE(within_distance(a, pose_a, b, pose_b, gap.distance + 2 * error));
    const double shorter = gap.distance - 4 * error;
    if (shorter <= 0) return;
    EXPECT_FALSE(within_distance(a, pose_a, b, pose_b, shorter));
    EXPECT_FALSE(pair.meet_after(-shorter * gap.normal));
    EXPECT_FALSE(pair.meet_after(shorter * random.direction()));
  });
}

TEST(Invariants, DepthFreesTheShapesAndNoFarShorterMoveDoes) {
  for_drawn_pairs(400, [](const DrawnPair& pair, Random& random) {
    const Separation found = signed_gap(pair);
    const double depth = -found.distance, error = 2e-6 * pair.size() + pair.accuracy();
    EXPECT_EQ(depth >= 0, pair.meet_after(Vec3::Zero()));
    EXPECT_NEAR(signed_gap(pair.swapped()).distance, found.distance, error);
    EXPECT_LE(pair.off_a(found.point_a) + pair.off_b(found.point_b), 2 * error);
    if (depth <= 0) return;
    EXPECT_FALSE(pair.meet_after((depth + 2e-8 * pair.size() + pair.ulps()) * found.normal));
    for (int i = 0; i < 300 && depth > 10 * error; ++i) {
      const Vec3 way = i < 60 ? Vec3(pair.pose_a.linear() * any_axis(random)) : random.direction();
      ASSERT_TRUE(pair.meet_after(random.uniform(0.2, 1) * depth / 1.5 * way));
    }
  });
}

TEST(Invariants, ContactsAgreeWithTheSignedDistance) {
  for_drawn_pairs(400, [](const DrawnPair& pair, Random& random) {
    const auto& [a, b, pose_a, pose_b] = pair;
    const double margin = pair.smaller_size() * one_of(random, {0, 0.002, 0.04});
    const double depth = -signed_gap(pair).distance;
    const double error = 2 * pair.accuracy(), flatness = 2e-5 * pair.size() + error;
    const std::vector<Contact> found = contacts(a, pose_a, b, pose_b, {margin});
    EXPECT_TRUE(found.empty() == (-depth > margin) || std::abs(depth + margin) <= error);
    if (found.empty()) return;

    const double deepest = deepest_contact(found);
    EXPECT_TRUE(depth < 0 ? std::abs(deepest - depth) <= error : deepest <= 2 * depth + flatness)
        << deepest << " against " << depth;
    EXPECT_NEAR(deepest_contact(contacts(b, pose_b, a, pose_a, {margin})), deepest,
                flatness + 0.01 * std::abs(deepest));
    std::set<std::uint64_t> ids;
    std::map<std::uint32_t, int> patch_sizes;
    for (const Contact& contact : found) {
      EXPECT_TRUE(ids.insert(contact.id).second);
      EXPECT_LE(++patch_sizes[contact.patch], 4);
      EXPECT_NEAR(contact.normal.norm(), 1, 1e-9);
      EXPECT_LE(-contact.depth, margin + error);
      EXPECT_LE(std::max(pair.off_a(contact.point), pair.off_b(contact.point)),
                std::abs(contact.depth) / 2 + std::max({depth, deepest, 0.0}) + flatness);
    }
  });
}

TEST(Invariants, VerdictsAgreeWithTheSignedDistance) {
  for_drawn_pairs(120, [](const DrawnPair& pair, Random& /*random*/) {
    const auto& [a, b, pose_a, pose_b] = pair;
    DefaultTolerance tolerance;
    tolerance.add(a, pose_a);
    tolerance.add(b, pose_b);
    const double gap = signed_gap(pair).distance;
    const std::optional<Clash> one = check_clash(a, pose_a, b, pose_b);
    const std::optional<Clash> other = check_clash(b, pose_b, a, pose_a);
    ASSERT_EQ(one.has_value(), gap <= tolerance.value());
    ASSERT_EQ(other.has_value(), one.has_value());
    if (!one) return;
    EXPECT_EQ(one->verdict, other->verdict);
    EXPECT_NEAR(one->distance, other->distance, 2 * tolerance.value());
    EXPECT_TRUE(one->verdict != Verdict::penetrating || -gap > 0.99 * tolerance.value());
    EXPECT_TRUE(one->verdict != Verdict::contained || one->a_is_inner != other->a_is_inner);
  });
}

TEST(Invariants, ImpactIsNeitherLateNorFar) {
  for_drawn_pairs(300, [](const DrawnPair& pair, Random& random) {
    const auto& [a, b, pose_a, pose_b] = pair;
    const double reach = pair.size() * one_of(random, {0.05, 0.5, 3});
    const Vec3 way = reach * random.direction();
    if (pair.meet_after(way)) return;
    const double angle = one_of(random, {0, 0.05, 3});
    const Motion path(
        Eigen::Translation3d(way) * pose_b,
        Eigen::Translation3d(-way) * pose_b * Eigen::AngleAxisd(angle, random.direction()));
    const auto hit = time_of_impact(a, pose_a, b, path);
    EXPECT_EQ(stays_clear(a, pose_a, b, path), !hit);
    EXPECT_EQ(time_of_impact(b, path, a, pose_a).has_value(), hit.has_value());
    const double until = hit ? hit->time : 1;
    for (int i = 0; i < 50; ++i) {
      const Pose passed = path.at(until * (i + 0.999) / 50);
      // A graze within rounding is no miss.
      ASSERT_TRUE(!intersects(a, pose_a, b, passed) ||
                  signed_distance(a, pose_a, b, passed).distance >= -pair.accuracy());
    }
    if (!hit) return;
    EXPECT_LE(distance(a, pose_a, b, path.at(until)).distance,
              2e-6 * pair.size() + 300 * pair.ulps());
  });
}

}  // namespace
}  // namespace graze::test
