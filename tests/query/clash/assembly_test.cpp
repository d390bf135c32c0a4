#include <atomic>
#include <set>
#include <tuple>

#include "graze/graze.hpp"
#include "query/clash/parts.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

namespace graze::test {
namespace {

TEST(Assembly, ListsWhatCheckingEveryPairGivesWorstFirst) {
  Random random(21);
  const std::array<Shape, 3> shapes{solid_of(cube_mesh(1)), Sphere(0.6), Capsule(0.2, 1)};
  std::vector<ClashPart> parts;
  parts.reserve(30);
  for (std::uint32_t i = 0; i < 30; ++i) {
    parts.push_back({shapes[i % 3], random.pose(1.8), i < 10 ? 1U : 2U, i < 10 ? 2U : 3U});
  }
  std::atomic<std::size_t> pairs_left = 0;
  const ClashReport report = check_assembly(
      parts, {0.05, 0.2, [&](std::size_t count) { pairs_left = count; }, [&] { --pairs_left; }});
  EXPECT_EQ(pairs_left.load(), 0);

  std::set<std::tuple<std::size_t, std::size_t, Verdict, double>> expected, listed;
  for (std::size_t b = 10; b < parts.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const auto clash =
          check_clash(parts[a].shape, parts[a].pose, parts[b].shape, parts[b].pose, {0.05, 0.2});
      if (clash) expected.emplace(a, b, clash->verdict, clash->interference);
    }
  }
  for (const auto& [a, b, clash] : report.pairs) {
    listed.emplace(std::min(a, b), std::max(a, b), clash.verdict, clash.interference);
  }
  EXPECT_EQ(listed, expected);
  EXPECT_GT(listed.size(), 20);
  EXPECT_TRUE(std::ranges::is_sorted(report.pairs, {}, [](const ClashReport::Pair& pair) {
    return std::pair(pair.clash.verdict == Verdict::touching, -pair.clash.interference);
  }));
}

TEST(Assembly, GivesAnInsideToEveryPartThatHasOne) {
  TriangleMesh holed = cube_mesh(4, Vec3::Zero(), 8);
  holed.triangles.pop_back();
  const std::vector<ClashPart> parts{{Compound({{Model(holed)}})},
                                     {Model(holed), moved_to({9, 0, 0})},
                                     {Model(sheet(1, 0))},
                                     {Sphere(0.5), moved_to({10, 0, 0})}};
  const ClashReport report = check_assembly(parts);
  ASSERT_EQ(report.pairs.size(), 2);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(report.pairs[i].clash.verdict, Verdict::contained);
    EXPECT_EQ(report.pairs[i].a, i + 2);
    EXPECT_NEAR(report.pairs[i].clash.interference, i == 0 ? 2 : 1.5, 0.004);
  }
  EXPECT_THAT(report.surfaces, testing::ElementsAre(2));
}

TEST(Assembly, OpenPartsInASnugFitTouch) {
  TriangleMesh shaft = tube(1.001, 0, 5, 32, 6), sleeve = tube(2, 1, 2, 32, 6);
  shaft.triangles.erase(shaft.triangles.begin() + 200);
  sleeve.triangles.erase(sleeve.triangles.begin() + 200);
  const std::vector<ClashPart> parts{{Model(shaft)}, {Model(sleeve)}};
  const Clash fit = check_assembly(parts, {0.002}).pairs.at(0).clash;
  EXPECT_EQ(fit.verdict, Verdict::touching);
  EXPECT_NEAR(fit.interference, 0.001, 1e-5);
}

TEST(Assembly, TheDefaultToleranceCoversTheDigitsOfAMeshAtAnyScale) {
  const Pose pose = Random(22).pose(0);
  for (const double scale : {1.0, 25.4, -0.0254}) {
    const auto as_text = [&](const TriangleMesh& exact) {
      TriangleMesh mesh = placed(exact, moved_to({30, 30, 30}) * pose);
      for (Vec3& vertex : mesh.vertices) vertex = (1e4 * vertex).array().round() / 1e4;
      return ClashPart{Model(mesh, {.scale = Vec3::Constant(scale)})};
    };
    const auto fit = [&](double radius) {
      const std::vector parts{as_text(tube(radius, 0, 5, 24, 1)), as_text(tube(2, 1, 2, 24, 1))};
      return check_assembly(parts).pairs.at(0).clash.verdict;
    };
    EXPECT_EQ(fit(1), Verdict::touching) << scale;
    EXPECT_EQ(fit(1.0008), Verdict::penetrating) << scale;
  }
}

TEST(Assembly, RefusesBadInputByName) {
  std::vector<ClashPart> parts{{Sphere(1)}, {Sphere(1)}};
  EXPECT_THAT([&] { check_assembly(parts, {-1}); },
              throws_error(ErrorCode::invalid_argument, "tolerance is negative"));
  parts[1].pose.translation().x() = NAN;
  EXPECT_THAT([&] { check_assembly(parts); }, throws_error(ErrorCode::invalid_pose, "part 1"));
  EXPECT_TRUE(check_assembly({}).pairs.empty());
}

}  // namespace
}  // namespace graze::test
