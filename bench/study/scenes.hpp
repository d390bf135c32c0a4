#pragma once

// The placed pairs of meshes on which the two box types are compared.

#include <cstddef>
#include <functional>
#include <vector>

#include "graze/study.hpp"

namespace graze::study {

enum class Layout { binary, wide };

struct TreeKind {
  Layout layout;
  BoxType box_type;
};

/// `a` stands at the origin, and `b` takes each pose in turn.
struct MeshScene {
  TriangleMesh a, b;
  std::vector<Pose> poses;
};

/// A sphere of radius 1 at random rotations, inside one of radius `1 + gap`.
MeshScene nested_spheres(double gap, int divisions, int pose_count);

/// A piston of radius 1/2 along its stroke.
MeshScene piston_stroke(double clearance, int segments, int bands);

/// The same scene with both meshes modelled askew to their own axes.
MeshScene turned_from_axes(MeshScene scene);

/// Builds both trees, and returns a function that finds all meeting triangles at every pose.
std::function<QueryCounters()> all_pairs_pass(const MeshScene& scene, TreeKind kind);

/// The box tests of one query, averaged over the poses.
double mean_box_tests(const MeshScene& scene, TreeKind kind);

/// Builds a tree and hands it to `use`, which takes either layout.
template <class Use>
auto with_tree(const TriangleMesh& mesh, TreeKind kind, Use use) {
  if (kind.layout == Layout::binary) return use(BinaryModel(mesh, kind.box_type));
  return use(Model(mesh, {.box_type = kind.box_type}));
}

}  // namespace graze::study
