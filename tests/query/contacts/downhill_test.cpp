// The meshes are convex, so the least gap is the signed distance of their hulls.

#include "query/contacts/downhill.hpp"

#include <gtest/gtest.h>

#include "base/public_types.hpp"
#include "graze/tessellate.hpp"
#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

using detail::MeshPoint;
using detail::ModelData;

std::optional<double> gap_downhill(const Model& a, const Model& b, const Pose& pose,
                                   const Separation& start, double room) {
  const ModelData& first = ModelData::of(a);
  const ModelData& second = ModelData::of(b);
  detail::Placement of_b{{}, detail::to_point(pose.translation())};
  for (int i = 0; i < 3; ++i) of_b.rotation[i] = detail::to_point(pose.linear().row(i).transpose());
  const auto found = detail::walk_downhill(
      first, second, of_b,
      {{MeshPoint::amid(first, start.triangle_a, 7), MeshPoint::amid(second, start.triangle_b, 1)},
       detail::to_point(start.normal)},
      room);
  if (!found) return std::nullopt;
  return dot(found->normal, of_b.to_world(found->points[1].position(second.mesh)) -
                                found->points[0].position(first.mesh));
}

TEST(Downhill, FindsTheLeastGapOfConvexMeshesThatHaveMovedOn) {
  TriangleMesh egg = samples::sphere(1, 40);
  for (Vec3& vertex : egg.vertices) vertex = vertex.cwiseProduct(Vec3(0.5, 0.7, 1));
  const std::vector<TriangleMesh> meshes{egg, samples::sphere(0.5, 3), samples::box({1, 2, 0.5}, 6),
                                         tessellate(Cylinder(0.5, 1), 24)};
  constexpr double room = 1e-4;
  Random random(18);
  int tried = 0, answered = 0;
  for (const TriangleMesh& first : meshes) {
    for (const TriangleMesh& second : meshes) {
      const Model a(first), b(second);
      const ConvexHull hull_a(first.vertices), hull_b(second.vertices);
      for (int i = 0; i < 20; ++i, ++tried) {
        const Pose before = approached(hull_a, hull_b, 0.05, random);
        const Pose turned = before * Pose(Eigen::AngleAxisd(0.1, random.direction()));
        const Separation apart = signed_distance(hull_a, origin, hull_b, turned);
        const Pose pose =
            moved_to((random.uniform(-0.001, 0.003) - apart.distance) * apart.normal) * turned;
        const auto gap = gap_downhill(a, b, pose, distance(a, origin, b, before), room);
        if (!gap) continue;
        ++answered;
        const double exact = signed_distance(hull_a, origin, hull_b, pose).distance;
        // Meshes that were parted are measured along a normal that is not quite the best.
        EXPECT_NEAR(*gap, exact, exact > 10 * room ? 2 * room : 6 * room) << tried;
      }
    }
  }
  EXPECT_GT(answered, 0.9 * tried);
}

TEST(Downhill, GivesUpAtARim) {
  const Model sheet(TriangleMesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  const Model ball(samples::sphere(0.5));
  const Separation start = distance(sheet, origin, ball, moved_to({0.3, 0.3, 0.6}));
  EXPECT_NEAR(gap_downhill(sheet, ball, moved_to({0.2, 0.4, 0.7}), start, 1e-4).value_or(0), 0.2,
              1e-12);
  EXPECT_FALSE(gap_downhill(sheet, ball, moved_to({-0.1, 0.4, 0.7}), start, 1e-4));
}

}  // namespace
}  // namespace graze::test
