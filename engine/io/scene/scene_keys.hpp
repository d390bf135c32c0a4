#pragma once

// The keys of a scene and of a body that each set one field.

#include "graze/scene_file.hpp"
#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// Reads all of a scene but its shapes and lists, and refuses keys that a scene does not have.
void read_settings(const Field& root, SceneFile& scene);
/// Reads all of a body but its shape and keyframes, and refuses keys that a body does not have.
BodyOptions read_body_options(const Field& body);

/// Whether the options say all that a shape would have had to.
inline bool can_lack_shape(const BodyOptions& body) {
  return body.type != BodyType::dynamic || (body.mass && body.inertia);
}

/// Each leaves out what has its default, and throws `Error` for what the reader would refuse.
Json settings_json(const SceneFile& scene);
Json body_options_json(const BodyOptions& options);

}  // namespace graze::detail::scene_json
