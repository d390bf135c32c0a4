#pragma once

#include <Eigen/Geometry>
#include <string>

#include "graze/mesh.hpp"
#include "graze/model.hpp"

namespace graze::cli {

using Bounds = Eigen::AlignedBox3d;

/// A mesh named on the command line.
struct MeshFile {
  std::string name;  ///< The path as given, made printable.
  TriangleMesh mesh;
  Model model;
  Bounds bounds;  ///< Of its triangles, in the file's frame.

  double radius() const { return bounds.diagonal().norm() / 2; }
};

/// Puts the file's name before any `Error` from `Model`.
Model build_model(TriangleMesh mesh, const std::string& path, const ModelOptions& options);

/// The same, and solid if the mesh encloses something.
Model build_part(TriangleMesh mesh, const std::string& path);

/// Throws `Error` with the file's name if it cannot be read or `Model` refuses it.
MeshFile load_mesh_file(const std::string& path, const ModelOptions& options = {});

/// Adds the triangles of `mesh`, at a pose, to `whole`.
void append_mesh(TriangleMesh& whole, const TriangleMesh& mesh, const Pose& pose);

/// The bounds of a mesh's triangles at a pose.
Bounds bounds_at(const TriangleMesh& mesh, const Pose& pose);

/// The radius of the smaller mesh that has one, or 0: the scale of what happens between them.
double smaller_radius(const MeshFile& a, const MeshFile& b);

/// Prints the names and sizes of A and B.
void print_pair(const MeshFile& a, const MeshFile& b);

}  // namespace graze::cli
