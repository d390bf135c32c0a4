#pragma once

// A stored robot and its scenes as Graze's own.

#include <string>
#include <vector>

#include "convex/graze_convex.hpp"
#include "graze/robot_checker.hpp"
#include "robots/cases.hpp"

namespace graze::bench {

inline Shape part_shape(const Workload& workload, const StoredPart& part, bool is_solid) {
  if (part.mesh == StoredPart::no_mesh) return GrazeConvex::solid(part.solid);
  TriangleMesh mesh{{}, workload.meshes[part.mesh].triangles};
  for (const auto& vertex : workload.meshes[part.mesh].vertices)
    mesh.vertices.emplace_back(vertex.data());
  return Model(mesh, {.solid = is_solid && summarize(mesh).has_inside});
}

/// Links and joints are named by their numbers, and a variable's joint by "v" and its own.
inline Robot robot_of(const Workload& workload) {
  const StoredRobot& stored = workload.robot;
  RobotDescription made{.links = {{"0"}}};
  for (const StoredJoint& joint : stored.joints) {
    constexpr std::array types{RobotJointType::fixed, RobotJointType::continuous,
                               RobotJointType::prismatic};
    const std::string name =
        made.links.emplace_back(RobotLink{std::to_string(made.links.size())}).name;
    const std::string leader = 'v' + std::to_string(joint.variable);
    const bool has_variable = joint.motion != StoredJoint::Motion::fixed && !joint.is_mimic;
    made.joints.push_back({has_variable ? leader : name, types[static_cast<int>(joint.motion)],
                           std::to_string(joint.parent), name, GrazeConvex::placement(joint.origin),
                           Vec3(joint.axis.data())});
    if (joint.is_mimic) made.joints.back().mimic = {leader, joint.ratio, joint.offset};
  }
  for (const StoredPart& part : stored.parts) {
    made.links[part.link].shapes.push_back(
        {part_shape(workload, part, true), GrazeConvex::placement(part.pose)});
  }
  made.disabled_pairs.emplace();
  for (std::uint32_t b = 0; b < made.links.size(); ++b) {
    for (std::uint32_t a = 0; a < b; ++a) {
      if (!stored.is_pair(a, b))
        made.disabled_pairs->push_back({made.links[a].name, made.links[b].name});
    }
  }
  return Robot(made);
}

/// One for each of a workload's scenes.
struct Checkers : std::vector<RobotChecker> {
  explicit Checkers(const Workload& workload) {
    const Robot robot = robot_of(workload);
    reserve(workload.robot.scenes.size());
    for (const std::vector<StoredObstacle>& obstacles : workload.robot.scenes) {
      Scene scene;
      for (const auto& [solid, pose] : obstacles)
        scene.add(GrazeConvex::solid(solid), GrazeConvex::placement(pose));
      emplace_back(robot, scene,
                   RobotCheckerOptions{.clearance = workload.robot.clearance, .self_clearance = 0});
      if (workload.robot.checks_base) continue;
      for (const Scene::Member& body : scene.members()) back().allow("0", body.handle);
    }
  }

  bool is_free(std::size_t scene, Values values) const { return (*this)[scene].is_free(values); }
};

}  // namespace graze::bench
