#pragma once

// What the manual's fragments leave to the reader. None is defined, so an example that is run and
// uses one fails to link.

#include <graze/graze.hpp>
#include <graze/io.hpp>

namespace context {

extern graze::Shape cell, crate, gripper, ground, part, tool, wall;
extern graze::TriangleMesh mesh, shaft_mesh, sleeve_mesh;
extern graze::Pose pose, pose_a, pose_b, pose_part, pose_tool, start, end, from, to;
extern graze::Pose cell_pose, shaft_pose, sleeve_pose, wall_pose;
extern graze::Ray ray;
extern graze::Scene scene, arm, obstacles;
extern graze::Scene::Handle shooter, hand, object;

void add_constraint(const auto&... values);
void report(const auto&... values);
void use(const auto&... values);

}  // namespace context
