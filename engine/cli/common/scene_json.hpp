#pragma once

// The scene files of docs/json.md.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graze/shape.hpp"
#include "graze/world.hpp"

namespace graze::cli {

struct BodyEntry {
  std::string name;       ///< As given, so it may repeat; "bodies[3]" for a body with none.
  std::size_t shape = 0;  ///< In `SceneFile::shapes`.
  StoredPose pose = StoredPose::Identity();
  BodyType motion = BodyType::dynamic;
  std::optional<double> mass;  ///< Where it is given, `density` is not used.
  double density = 1000;
  double friction = 0.5;
  double restitution = 0;
  Vec3 velocity = Vec3::Zero();  ///< Both are in the world frame, of the centre of mass.
  Vec3 angular_velocity = Vec3::Zero();
};

struct SceneFile {
  Vec3 gravity{0, 0, -9.81};
  double time_step = 1.0 / 120;
  bool sleeping = true;
  /// The named shapes, then those that bodies spell out. Each is listed once, and shared.
  std::vector<Shape> shapes;
  std::vector<BodyEntry> bodies;
  std::vector<std::string> mesh_paths;  ///< The files that the shapes were read from.
};

/// Builds the shapes on TBB's threads, with mesh files sought from `folder`. Throws `Error` with
/// the key's path and the cause.
SceneFile parse_scene(std::string_view text, const std::filesystem::path& folder);

/// The same, with the file's name before any `Error`.
SceneFile read_scene_file(const std::string& path);

}  // namespace graze::cli
