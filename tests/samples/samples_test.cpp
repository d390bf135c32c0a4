#include "samples.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <numbers>
#include <set>
#include <sstream>
#include <utility>

#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::samples {
namespace {

using std::numbers::pi;

std::vector<NamedMesh> every_kind() {
  std::vector<NamedMesh> meshes = bundled_meshes();
  meshes.insert(meshes.end(), {{"box", box({1, 2, 3})},
                               {"divided box", box({1, 2, 3}, 3)},
                               {"octahedron", sphere(1, 1)},
                               {"sphere", sphere(2, 7)},
                               {"torus", torus(1, 0.3)},
                               {"coarse torus", torus(1, 0.9, 3, 3)},
                               {"coarse link", chain_link(0.1, 1, 0.9, 8, 3)},
                               {"coarse knot", knot(1, 24, 3)},
                               {"coarse bowl", bowl(1, 0.01, 4)},
                               {"coarse piston", piston({.segments = 3, .bands = 1})},
                               {"gear with its root outside its base", gear({.teeth = 60})}});
  return meshes;
}

double signed_volume(const TriangleMesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    sum += mesh.vertices[a].dot(mesh.vertices[b].cross(mesh.vertices[c]));
  }
  return sum / 6;
}

bool each_edge_runs_once_each_way(const TriangleMesh& mesh) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> edges, reversed;
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      edges.emplace(triangle[i], triangle[(i + 1) % 3]);
      reversed.emplace(triangle[(i + 1) % 3], triangle[i]);
    }
  }
  return edges.size() == 3 * mesh.triangles.size() && edges == reversed;
}

TEST(Samples, AreClosedAndFaceOutward) {
  for (const auto& [name, mesh] : every_kind()) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(summarize(mesh).closed);
    EXPECT_EQ(summarize(mesh).vertices, mesh.vertices.size());
    EXPECT_TRUE(each_edge_runs_once_each_way(mesh));
    EXPECT_GT(signed_volume(mesh), 0);
  }
}

TEST(Samples, HaveTheVolumesOfTheirSolids) {
  EXPECT_NEAR(signed_volume(box({1, 2, 3}, 3)), 6, 1e-12);
  EXPECT_NEAR(signed_volume(sphere(2, 32)) / (4 * pi / 3 * 8), 1, 0.005);
  EXPECT_NEAR(signed_volume(torus(2, 0.5, 96, 64)) / (2 * pi * 2 * pi * 0.25), 1, 0.005);
  EXPECT_NEAR(signed_volume(bowl(2, 1, 128)) / (2 * pi / 3 * 7), 1, 0.005);
}

TEST(Samples, HaveTheStatedNumbersOfTriangles) {
  EXPECT_EQ(box({1, 1, 1}, 3).triangles.size(), 12U * 9);
  EXPECT_EQ(sphere(1, 5).triangles.size(), 8U * 25);
  EXPECT_EQ(torus(1, 0.2, 7, 5).triangles.size(), 2U * 35);
}

TEST(Samples, RefuseSizesThatGiveNoSolid) {
  const auto refused = [](const char* text) {
    return test::throws_error(ErrorCode::invalid_argument, text);
  };
  EXPECT_THAT([] { sphere(NAN); }, refused("radius"));
  EXPECT_THAT([] { torus(1, 1); }, refused("tube_radius"));
  EXPECT_THAT([] { gear({.teeth = 9}); }, refused("18 teeth"));
}

TEST(BundledFiles, MatchTheGenerator) {
  for (const auto& [name, mesh] : bundled_meshes()) {
    std::ostringstream text;
    text << std::ifstream(test::source_dir() / "data" / "meshes" / (name + ".obj")).rdbuf();
    EXPECT_TRUE(text.str() == obj_text(mesh)) << name << ": build the target bundled_meshes";
  }
}

}  // namespace
}  // namespace graze::samples
