#pragma once

#include <span>
#include <vector>

#include "io/mesh/gltf/gltf_accessors.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail::gltf {

/// How a node changes the shape of its mesh, before any animation.
struct Deformation {
  std::vector<double> morph_weights;
  std::span<const NodeTransform> joints;  // Each to the scene's frame. Empty without a skin.
};

/// Whether a skin would move the mesh's faces. Exporters also leave skins on meshes without joints.
bool has_joints(const json& mesh);

/// The faces of all of a mesh's primitives. The result is empty if it has only points and lines.
FileMesh decode_mesh(const json& mesh, const Deformation& deformation, Accessors& accessors);

}  // namespace graze::detail::gltf
