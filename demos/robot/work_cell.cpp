#include "robot/work_cell.hpp"

#include <algorithm>
#include <graze/collision.hpp>
#include <utility>

namespace robot {

using graze::Box;
using graze::Pose;

std::vector<Obstacle> workshop() {
  const auto at = [](double x, double y, double z, double turn = 0) {
    return Pose(Eigen::Translation3d(x, y, z) * Eigen::AngleAxisd(turn, graze::Vec3::UnitZ()));
  };
  return {{Box(2, 2, 0.05), at(0, 0, -0.025)},
          {Box(0.3, 0.8, 0.02), at(0.7, 0, 0.35)},
          {Box(0.3, 0.8, 0.02), at(0.7, 0, 0.75)},
          {Box(0.3, 0.02, 0.76), at(0.7, 0.41, 0.38)},
          {Box(0.3, 0.02, 0.76), at(0.7, -0.41, 0.38)},
          {Box(0.1, 0.2, 0.15), at(0.65, 0.1, 0.435, 0.4)},
          {Box(0.3, 0.2, 0.25), at(-0.1, -0.55, 0.125, 0.7)},
          {graze::Cylinder(0.04, 1.2), at(-0.45, 0.4, 0.6)},
          {graze::Cylinder(0.05, 0.25), at(0.2, 0.5, 0.125)},
          {graze::Cylinder(0.12, 0.2), at(-0.3, -0.35, 0.95)}};
}

std::vector<LinkPair> pairs_to_ignore(const Chain& chain, const std::vector<graze::Shape>& meshes) {
  std::vector<LinkPair> neighbours, touching;
  for (std::uint32_t b = 0; b < meshes.size(); ++b) {
    for (std::uint32_t a = 0; a < b; ++a)
      (chain.links()[b].parent == static_cast<int>(a) ? neighbours : touching).push_back({a, b});
  }
  std::vector<Pose> poses(meshes.size());
  for (const Configuration& configuration : chain.random_configurations(1000, 0)) {
    chain.place_meshes(configuration, poses);
    std::erase_if(touching, [&](const LinkPair& pair) {
      return !intersects(meshes[pair[0]], poses[pair[0]], meshes[pair[1]], poses[pair[1]]);
    });
  }
  neighbours.insert(neighbours.end(), touching.begin(), touching.end());
  return neighbours;
}

WorkCell::WorkCell(Chain chain, const std::vector<graze::Shape>& meshes,
                   const std::vector<LinkPair>& ignored, const std::vector<Obstacle>& obstacles,
                   double clearance)
    : chain_(std::move(chain)), poses_(meshes.size()) {
  // A base stands on the table, so the obstacles must not see it.
  constexpr std::uint32_t arm_group = 1, base_group = 2;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const std::uint32_t group = chain_.links()[i].parent < 0 ? base_group : arm_group;
    links_.push_back(robot_.add(meshes[i], Pose::Identity(), {.id = i, .group = group}));
  }
  for (const auto& [a, b] : ignored) robot_.ignore_pair(links_[a], links_[b]);
  for (const auto& [shape, pose] : obstacles)
    obstacles_.add(shape, pose, {.is_static = true, .padding = clearance, .mask = arm_group});
}

Verdict WorkCell::check(const Configuration& configuration) {
  chain_.place_meshes(configuration, poses_);
  robot_.move_all(links_, poses_);
  if (robot_.any_collision()) return Verdict::self_collision;
  return robot_.any_collision(obstacles_) ? Verdict::too_close : Verdict::free;
}

}  // namespace robot
