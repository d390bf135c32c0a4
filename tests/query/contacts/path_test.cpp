// The walks that a simulator makes between searches. The exact pair queries judge.

#include <gtest/gtest.h>

#include "base/public_types.hpp"
#include "query/contacts/contact_scenes.hpp"
#include "query/contacts/near_surface.hpp"
#include "query/contacts/path_crossing.hpp"
#include "tree/proximity/gap_walk.hpp"

namespace graze::test {
namespace {

std::vector<Model> passing_models() {
  return {Model(samples::knot(1, 200, 16)), Model(samples::torus(0.7, 0.1)),
          Model(samples::bowl(1.5, 0.05, 24)), Model(samples::box({9, 2, 0.3})),
          Model(transformed(samples::gear(), 20))};
}

TEST(PathWalk, FindsWhatTheFirstPoseToCrossHas) {
  const std::vector<Model> models = passing_models();
  Random random(1);
  int at_end = 0, on_the_way = 0, clear = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Model& a = models[random.integer(0, 4)];
    const Model& b = models[random.integer(0, 4)];
    Pose end = random.pose(1.5);
    const Separation near = distance(a, origin, b, end);
    if (near.distance == 0) continue;
    end.pretranslate(-(near.distance - random.uniform(-0.002, 0.01)) * near.normal);
    const double reach = std::exp(random.uniform(-5, -1));
    const Vec3 shift = reach * random.direction().cross(near.normal);
    const Vec3 axis = random.direction();
    const double turn = random.uniform(0, 2 * reach);
    const int count = random.integer(1, 8);
    std::vector<detail::Placement> poses;
    std::vector<TrianglePair> expected;
    for (int i = 0; i < count; ++i) {
      const double share = 1.0 * i / count;
      const Pose pose = moved_to(share * shift + random.uniform(0, 0.004) * near.normal) * end *
                        Eigen::AngleAxisd(share * turn, axis);
      poses.push_back(detail::checked_placement(pose, "pose"));
      if (!expected.empty()) continue;
      expected = intersecting_triangles(a, origin, b, pose);
      if (!expected.empty()) ++(i == 0 ? at_end : on_the_way);
    }
    const std::array<detail::NearPlace, 2> places{
        {{detail::to_point(near.point_a), detail::to_point(near.normal)},
         {detail::to_point(near.point_a + shift), detail::to_point(random.direction())}}};
    const auto found = crossing_on(detail::ModelData::of(a), detail::ModelData::of(b),
                                   {poses, 0, std::span(places).first(trial % 3)});
    ASSERT_EQ(found.has_value(), !expected.empty()) << "trial " << trial;
    if (found) {
      ASSERT_EQ(*found, expected[0]) << "trial " << trial;
    }
    clear += found ? 0 : 1;
  }
  EXPECT_GT(std::min({at_end, on_the_way, clear}), 25);
}

// The blade swings about one end, so its leaves pass at all speeds.
TEST(PathWalk, SkipsNoPoseThatAThinPostNeeds) {
  const double thickness = 0.01;
  const Model blade(samples::box({2, thickness, 0.1}, 24));
  const Model post(samples::box({thickness, thickness, 1}, 4));
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const double step = 0.95 * thickness;
    const double start = random.uniform(0, 7) * step;
    const Pose pivot = moved_to({-random.uniform(0.02, 1.95), 0, 0.2});
    std::vector<detail::Placement> poses;
    for (int i = 0; i < 8; ++i) {
      const Pose pose = pivot * Eigen::AngleAxisd(i * step - start, Vec3::UnitZ());
      poses.push_back(detail::checked_placement(pose * moved_to({1, 0, 0}), "pose"));
    }
    // The start of the path, a step past the last pose, counts as checked.
    const double lever = -pivot.translation().x();
    if ((8 * step - start) * lever < 1.1 * thickness) continue;
    EXPECT_TRUE(crossing_on(detail::ModelData::of(post), detail::ModelData::of(blade),
                            {poses, 1.9 * thickness, {}}))
        << "trial " << trial;
  }
}

// A peg would otherwise stand on the slivers around the mouth of its hole.
TEST(NearFacet, HasNothingOverItFarBeyondTheTipOfASliver) {
  const Model sliver({{{0, 0, 0}, {-1, 0.001, 0}, {-1, -0.001, 0}}, {{0, 1, 2}}});
  detail::NearSurface surface({detail::ModelData::of(sliver), detail::identity_placement}, 0);
  surface.clear(1);
  const std::uint32_t place = surface.place_of(0);
  const detail::NearFacet& facet = surface.facets()[place];
  EXPECT_TRUE(facet.is_under({0.0005, 0, 0}, 0.001));
  EXPECT_TRUE(facet.is_under({-0.5, 0.001, 0}, 0.001));
  EXPECT_FALSE(facet.is_under({0.01, 0, 0}, 0.001));
}

TEST(GapWalk, BoundsTheDistanceFromBelow) {
  const std::vector<Model> models = passing_models();
  Random random(3);
  double bounds = 0, distances = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Model& a = models[random.integer(0, 4)];
    const Model& b = models[random.integer(0, 4)];
    const Pose pose = random.pose(2);
    const double most = random.uniform(0.1, 2);
    const double bound = detail::gap_between_leaves(
        {detail::ModelData::of(a).trees.whole, detail::identity_placement},
        {detail::ModelData::of(b).trees.whole, detail::checked_placement(pose, "pose")}, 0.01,
        most);
    const double exact = distance(a, origin, b, pose).distance;
    ASSERT_LE(bound, exact) << "trial " << trial;
    bounds += bound;
    distances += std::min(exact, most);
  }
  EXPECT_GT(bounds, 0.5 * distances);
}

}  // namespace
}  // namespace graze::test
