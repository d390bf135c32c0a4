#pragma once

// Scene files, which docs/json.md describes. Link the target graze::io.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "graze/pose.hpp"
#include "graze/scene.hpp"
#include "graze/shape.hpp"
#include "graze/world.hpp"

namespace graze {

/// All that a scene file says. Later releases may add fields at the end.
struct SceneFile {
  /// The two arguments of `World::add`.
  struct Body {
    Shape shape;            ///< Bodies to which the file gives the same shape share it.
    BodyOptions options{};  ///< Its name may be empty, or that of another body.
  };

  WorldOptions options{};        ///< Gravity, sleeping and substeps.
  double time_step = 1.0 / 120;  ///< The duration to pass to `World::step`.
  std::vector<Body> bodies{};    ///< In the file's order.
  /// The mesh files that the shapes were read from. `save_scene` does not use them.
  std::vector<std::filesystem::path> mesh_paths{};

  /// The name of the body at this index, or its place, such as "bodies[3]", if it has none. Throws
  /// `Error` if there is no such body.
  std::string name_of(std::size_t body) const;
};

/// Reads a scene file, and builds its shapes on TBB's threads. Mesh files are sought from the
/// scene's folder. Throws `Error` with the file's name, the path of the key and the cause.
SceneFile load_scene(const std::filesystem::path& path);

/// Reads a scene from its text, as `load_scene` does. Mesh files are sought from `folder`.
SceneFile parse_scene(std::string_view text, const std::filesystem::path& folder = {});

/// Writes one file from which `load_scene` gets every number back, bit for bit. A mesh is written
/// into it as its model holds it, already scaled. A density is left out where a mass replaces it.
///
/// Throws `Error`, naming the body, for a value that a file may not hold or for a `SupportShape`.
/// The file is replaced in one step, so after any failure an earlier one is as it was.
void save_scene(const std::filesystem::path& path, const SceneFile& scene);

/// A world that holds the scene, at time 0. A handle's `index()` is its body's place in `bodies`.
/// Throws `Error`, naming the body, for one that `World::add` refuses.
World make_world(const SceneFile& scene);

/// The bodies at their poses, for collision queries. They keep their `id`, `group` and `mask`, and
/// fixed ones are static. Handles and errors are as for `make_world`.
Scene make_scene(const SceneFile& scene);

/// The rotation that a file means by a quaternion, which may have any length. Quarter turns about
/// an axis come out exact. Throws `Error` if it is zero or not finite.
Eigen::Matrix3d rotation_of_quaternion(double w, double x, double y, double z);

}  // namespace graze
