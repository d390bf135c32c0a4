#pragma once

// A robot among obstacles, as a motion planner asks about it.

#include <array>
#include <graze/scene.hpp>
#include <vector>

#include "robot/chain.hpp"

namespace robot {

struct Obstacle {
  graze::Shape shape;
  graze::Pose pose;
};

/// In metres: a table with the robot's base on it, a shelf, a post, a lamp and a few things.
std::vector<Obstacle> workshop();

/// How far the robot must stay from the workshop.
inline constexpr double workshop_clearance = 0.02;

/// Indices of links, the lesser first.
using LinkPair = std::array<std::uint32_t, 2>;

/// Each link with its parent, and the links that touch in all of many random configurations.
std::vector<LinkPair> pairs_to_ignore(const Chain& chain, const std::vector<graze::Shape>& meshes);

/// Checking moves the links, so each thread needs a copy. Copies share the meshes.
class WorkCell {
 public:
  WorkCell(Chain chain, const std::vector<graze::Shape>& meshes,
           const std::vector<LinkPair>& ignored, const std::vector<Obstacle>& obstacles,
           double clearance);

  Verdict check(const Configuration& configuration);

 private:
  Chain chain_;
  graze::Scene robot_, obstacles_;
  std::vector<graze::Scene::Handle> links_;
  std::vector<graze::Pose> poses_;
};

}  // namespace robot
