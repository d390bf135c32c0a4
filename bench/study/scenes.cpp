#include "study/scenes.hpp"

#include "samples.hpp"
#include "support/random.hpp"

namespace graze::study {
namespace {

template <class Tree>
std::function<QueryCounters()> pass_over(const Tree& a, const Tree& b, std::vector<Pose> poses) {
  return [a, b, poses = std::move(poses)] {
    QueryCounters counters;
    for (const Pose& pose : poses) intersecting_triangles(a, Pose::Identity(), b, pose, counters);
    return counters;
  };
}

}  // namespace

MeshScene nested_spheres(double gap, int divisions, int pose_count) {
  MeshScene scene{samples::sphere(1 + gap, divisions), samples::sphere(1, divisions), {}};
  test::Random random(1);
  for (int i = 0; i < pose_count; ++i) scene.poses.push_back(random.pose(0));
  return scene;
}

MeshScene piston_stroke(double clearance, int segments, int bands) {
  const samples::PistonDesign design{.clearance = clearance, .segments = segments, .bands = bands};
  MeshScene scene{samples::cylinder(design), samples::piston(design), {}};
  constexpr int steps = 12;
  for (int step = 0; step < steps; ++step) {
    scene.poses.emplace_back(
        Eigen::Translation3d(0, 0, design.stroke * ((step + 0.5) / steps - 0.5)));
  }
  return scene;
}

MeshScene turned_from_axes(MeshScene scene) {
  const Pose turn(Eigen::AngleAxisd(1, Vec3(3, 2, 1).normalized()));
  for (Vec3& vertex : scene.a.vertices) vertex = turn * vertex;
  for (Vec3& vertex : scene.b.vertices) vertex = turn * vertex;
  for (Pose& pose : scene.poses) pose = turn * pose * turn.inverse();
  return scene;
}

std::function<QueryCounters()> all_pairs_pass(const MeshScene& scene, TreeKind kind) {
  if (kind.layout == Layout::binary) {
    return pass_over(BinaryModel(scene.a, kind.box_type), BinaryModel(scene.b, kind.box_type),
                     scene.poses);
  }
  const ModelOptions options{.box_type = kind.box_type};
  return pass_over(Model(scene.a, options), Model(scene.b, options), scene.poses);
}

double mean_box_tests(const MeshScene& scene, TreeKind kind) {
  return static_cast<double>(all_pairs_pass(scene, kind)().box_tests) / scene.poses.size();
}

}  // namespace graze::study
