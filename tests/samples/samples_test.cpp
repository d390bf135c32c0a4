#include "samples.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <numbers>
#include <set>
#include <sstream>
#include <utility>

#include "graze/collision.hpp"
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
                               {"coarse link", chain_link(0.4, 1, 0.9, 8, 3)},
                               {"coarse knot", knot(1, 24, 3)},
                               {"coarse bowl", bowl(1, 0.01, 4)},
                               {"coarse piston", piston({.segments = 3, .bands = 1})},
                               {"steep bolt", bolt({.pitch = 0.45, .bolt_turns = 1})},
                               {"fine nut", nut({.pitch = 0.05, .nut_turns = 1, .segments = 96})},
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
  EXPECT_THAT([] { chain_link(0.1, 1, 0.9, 8, 3); }, refused("too thick"));
  EXPECT_THAT([] { gear({.teeth = 9}); }, refused("18 teeth"));
  EXPECT_THAT([] { nut({.segments = 32}); }, refused("multiple of 48"));
}

TEST(Samples, DoNotCrossThemselves) {
  for (const auto& [name, mesh] : every_kind()) {
    EXPECT_EQ(self_intersections(Model(mesh)).size(), 0U) << name;
  }
}

Pose turn_about_z(double angle) { return Pose(Eigen::AngleAxisd(angle, Vec3::UnitZ())); }
Pose shift(double x, double y, double z) { return Pose(Eigen::Translation3d(x, y, z)); }

TEST(Gears, TurnThroughAToothAndMeetWhenOneIsHeld) {
  const Model driver(gear(small_gear));
  const double tooth = 2 * pi / small_gear.teeth;
  for (const GearDesign& design : {small_gear, large_gear, GearDesign{.teeth = 60}}) {
    const Model driven(gear(design));
    for (int step = 0; step <= 40; ++step) {
      SCOPED_TRACE(testing::Message() << design.teeth << " teeth, step " << step);
      const double angle = tooth * step / 40;
      const Pose pose = driven_gear_pose(small_gear, design, angle);
      EXPECT_FALSE(intersects(driver, turn_about_z(angle), driven, pose));
      EXPECT_TRUE(intersects(driver, turn_about_z(angle + tooth / 50), driven, pose));
      EXPECT_TRUE(intersects(driver, turn_about_z(angle - tooth / 50), driven, pose));
    }
  }
}

TEST(Piston, HasItsClearanceAtAnyTurn) {
  const PistonDesign design{.clearance = 0.004};
  const Model sleeve(cylinder(design)), slider(piston(design));
  for (int step = 0; step < 20; ++step) {
    const Pose turn = turn_about_z(0.01 * step);
    const double z = 0.05 * step;
    EXPECT_FALSE(intersects(sleeve, Pose::Identity(), slider, shift(0.0039, 0, z) * turn));
    EXPECT_TRUE(intersects(sleeve, Pose::Identity(), slider, shift(0.0065, 0, z) * turn));
  }
}

TEST(Nut, FollowsTheThreadWithThePlayOfItsClearance) {
  const ThreadDesign design;
  const Model inner(bolt(design)), outer(nut(design));
  const double play = design.clearance * std::tan(pi / 6);
  for (int step = 1; step < 40; ++step) {
    const double turns = 0.173 * step;
    const auto meets = [&](double lift) {
      const Pose pose = shift(0, 0, turns * design.pitch + lift) * turn_about_z(2 * pi * turns);
      return intersects(inner, Pose::Identity(), outer, pose);
    };
    EXPECT_FALSE(meets(0.8 * play) || meets(-0.8 * play)) << turns;
    EXPECT_TRUE(meets(1.05 * play) && meets(-1.05 * play)) << turns;
  }
}

TEST(GenevaDrive, ItsDiscClearsTheMovingWheelAndLocksTheRestingOne) {
  const Model lock(geneva_lock()), slotted(geneva_wheel());
  const Cylinder pin(GenevaDesign{}.pin_radius, 1);
  const double apart = std::numbers::sqrt2;
  for (int degrees = -180; degrees < 180; ++degrees) {
    const double crank = degrees * pi / 180, held = std::clamp(crank, -pi / 4, pi / 4);
    // While the pin is in a slot, that slot points at it.
    const double angle = pi / 4 - std::atan2(std::sin(held), apart - std::cos(held));
    const auto meets = [&](double error) {
      const Pose pose = shift(apart, 0, 0) * turn_about_z(angle + error);
      return intersects(lock, turn_about_z(crank), slotted, pose) ||
             intersects(pin, turn_about_z(crank) * shift(1, 0, 0), slotted, pose);
    };
    EXPECT_FALSE(meets(0)) << degrees;
    EXPECT_TRUE(meets(0.05) && meets(-0.05)) << degrees;
  }
}

TEST(BundledFiles, FitAndMeetWhereTheirReadmeSays) {
  std::map<std::string, Model> models;
  for (const auto& [name, mesh] : bundled_meshes()) models.emplace(name, mesh);
  const auto check = [&](const char* a, const char* b, const Pose& fit, const Pose& clash) {
    EXPECT_FALSE(intersects(models.at(a), Pose::Identity(), models.at(b), fit)) << a;
    EXPECT_TRUE(intersects(models.at(a), Pose::Identity(), models.at(b), clash)) << a;
  };
  const Eigen::AngleAxisd upright(pi / 2, Vec3::UnitX());
  check("cylinder", "piston", shift(0, 0, 0.5), shift(0.02, 0, 0));
  check("gear_small", "gear_large", shift(2.45, 0, 0), shift(2.4, 0, 0));
  check("bolt", "nut", shift(0, 0, 1), shift(0, 0, 1.05));
  check("chain_link", "chain_link", shift(1.25, 0, 0) * upright, shift(1.35, 0, 0) * upright);
  check("bowl", "bowl", shift(0, 0, 0.45), shift(0, 0, 0.3));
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
