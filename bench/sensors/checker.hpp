#pragma once

#include "robots/checkers.hpp"

namespace graze::bench {

/// For a robot from `robot_of`, whose base stands on what was sensed and is not checked.
inline RobotChecker checker_before(const Robot& robot, const Shape& sensed, const Pose& pose) {
  Scene scene;
  const Scene::Handle body = scene.add(sensed, pose);
  RobotChecker checker(robot, scene);
  checker.allow("0", body);
  return checker;
}

}  // namespace graze::bench
