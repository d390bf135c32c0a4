#include "dynamics/piles.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "dynamics/graze_types.hpp"
#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/io.hpp"
#include "support/random.hpp"

namespace graze::bench {
namespace {

constexpr int bundled_rings = 100;

std::filesystem::path scene_file(const char* name) {
  return std::filesystem::path(GRAZE_SCENES_DIR) / name;
}

StoredMesh scaled_mesh(const char* name, double scale) {
  const TriangleMesh mesh = load_mesh(scene_file(name));
  StoredMesh stored{{}, mesh.triangles};
  for (const Vec3& v : mesh.vertices) {
    stored.vertices.push_back({scale * v.x(), scale * v.y(), scale * v.z()});
  }
  return stored;
}

std::vector<RingState> rings_of_scene() {
  const auto scene = nlohmann::json::parse(read_file(scene_file("bowl.json")));
  std::vector<RingState> rings;
  for (const auto& body : scene.at("bodies")) {
    if (body.at("shape") != "torus") continue;
    rings.push_back({body.at("pose").at("position"), body.at("pose").at("quaternion")});
  }
  return rings;
}

// As in the scene: square layers, 1.3 apart, from 0.4 of the bowl's radius below its rim.
std::vector<RingState> rings_on_lattice(int count, double scale) {
  constexpr double spacing = 1.3;
  const int side = static_cast<int>(5 * scale);
  const auto across = [&](int index) { return spacing * (index % side - (side - 1) / 2.0); };
  test::Random random(1);
  std::vector<RingState> rings(count);
  for (int i = 0; i < count; ++i) {
    const int layer = i / (side * side);
    const Pose place(
        Eigen::Translation3d(across(i), across(i / side), spacing * layer - 2 * scale));
    rings[i] = state_of(place * random.pose(0));
  }
  return rings;
}

double depth_between(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b) {
  return intersects(a, pose_a, b, pose_b) ? -signed_distance(a, pose_a, b, pose_b).distance : 0;
}

}  // namespace

Pile make_pile(int rings) {
  const double scale = std::cbrt(1.0 * rings / bundled_rings);
  return {scaled_mesh("torus.obj", 1), scaled_mesh("bowl.obj", scale),
          rings == bundled_rings ? rings_of_scene() : rings_on_lattice(rings, scale)};
}

PileJudge::PileJudge(const Pile& pile)
    : ring_(solid_model(pile.ring)), bowl_(solid_model(pile.bowl)) {}

double PileJudge::overlap(const std::vector<RingState>& rings) const {
  std::vector<Pose> poses(rings.size());
  std::ranges::transform(rings, poses.begin(), pose_of_ring);
  double worst = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    worst = std::max(worst, depth_between(bowl_, Pose::Identity(), ring_, poses[i]));
    for (std::size_t j = 0; j < i; ++j) {
      worst = std::max(worst, depth_between(ring_, poses[j], ring_, poses[i]));
    }
  }
  return worst;
}

}  // namespace graze::bench
