#pragma once

#include <vector>

#include "graze/scene.hpp"
#include "scenes/box_cases.hpp"

namespace graze::bench {

class GrazeSwarm {
 public:
  explicit GrazeSwarm(const Swarm& swarm) {
    for (std::size_t box = 0; box < swarm.size(); ++box) {
      const Box shape(2 * Vec3(swarm.half_size(box).data()));
      handles_.push_back(scene_.add(shape, at(swarm.center(box)), {.id = box}));
    }
  }

  void move(std::size_t box, const Swarm::Triple& center) {
    scene_.move(handles_[box], at(center));
  }

  template <class Take>
  void list_pairs(const Take& take) {
    scene_.overlapping_pairs(pairs_);
    for (const Scene::Pair& pair : pairs_) take(pair.a.id, pair.b.id);
  }

 private:
  const Pose& at(const Swarm::Triple& center) {
    pose_.translation() = Vec3(center.data());
    return pose_;
  }

  Pose pose_ = Pose::Identity();
  Scene scene_;
  std::vector<Scene::Handle> handles_;
  std::vector<Scene::Pair> pairs_;
};

inline void add_graze_scene_cases(std::vector<Case>& cases) {
  cases.push_back(swarm_case("Graze", {swarm_setting<GrazeSwarm>("")}));
}

}  // namespace graze::bench
