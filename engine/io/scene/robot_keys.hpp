#pragma once

// A scene's `robots`, each of which becomes bodies, joints and ignored pairs.

#include <filesystem>

#include "graze/scene_file.hpp"
#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// Appends the robot to the scene's lists. Its files are sought from `folder`.
void read_robot(const Field& entry, const std::filesystem::path& folder, SceneFile& scene);

}  // namespace graze::detail::scene_json
