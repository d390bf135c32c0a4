#pragma once

// The keys of a scene and of a body that each set one field. One row of a table reads and writes a
// key, so the two cannot drift apart.

#include "graze/scene_file.hpp"
#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// Reads all of a scene but its shapes and bodies, and refuses keys that a scene does not have.
void read_settings(const Field& root, SceneFile& scene);
/// Reads all of a body but its shape, and refuses keys that a body does not have.
BodyOptions read_body_options(const Field& body);

/// Each leaves out what has its default, and throws `Error` for what the reader would refuse.
Json settings_json(const SceneFile& scene);
Json body_options_json(const BodyOptions& options);

}  // namespace graze::detail::scene_json
