#pragma once

#include <vector>

#include "distance/graze_meshes.hpp"
#include "graze/scene.hpp"
#include "robot/work_cell.hpp"
#include "scenes/box_cases.hpp"
#include "scenes/robot_cases.hpp"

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

class GrazeCell : public robot::WorkCell {
 public:
  explicit GrazeCell(const Workload& workload)
      : WorkCell(robot::Chain(workload.robot.chain), meshes(workload), workload.robot.ignored,
                 obstacles(workload), workload.robot.clearance) {}

 private:
  static std::vector<Shape> meshes(const Workload& workload) {
    std::vector<Shape> shapes;
    shapes.reserve(workload.meshes.size());
    for (const StoredMesh& mesh : workload.meshes) shapes.push_back(graze_mesh(mesh));
    return shapes;
  }

  static std::vector<robot::Obstacle> obstacles(const Workload& workload) {
    std::vector<robot::Obstacle> all;
    all.reserve(workload.robot.obstacles.size());
    for (const StoredObstacle& stored : workload.robot.obstacles)
      all.push_back({GrazeConvex::solid(stored.solid), GrazeConvex::placement(stored.pose)});
    return all;
  }
};

inline void add_graze_scene_cases(std::vector<Case>& cases) {
  cases.push_back(swarm_case("Graze", {swarm_setting<GrazeSwarm>("")}));
  cases.push_back(robot_case("Graze", {robot_setting<GrazeCell>("")}));
}

}  // namespace graze::bench
