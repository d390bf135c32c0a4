#pragma once

// The items of a scene's `joints` and `pairs`. The readers check each key by itself: whether the
// values make a joint is for `check_links` to say.

#include "graze/scene_file.hpp"
#include "io/scene/name_index.hpp"

namespace graze::detail::scene_json {

/// An `Error` names the joint.
/// They may follow the `later` joints, which will come after them in the scene.
std::vector<SceneFile::Joint> read_joints(const Field& list, const NameIndex& bodies,
                                          const std::vector<SceneFile::Joint>& later);
SceneFile::Pair read_pair(const Field& pair, const NameIndex& bodies);

/// Each leaves out what has its default, and throws `Error` for what the reader would refuse.
Json joint_json(const SceneFile::Joint& joint, const NameIndex& bodies, const NameIndex& joints);
Json pair_json(const SceneFile::Pair& pair, const NameIndex& bodies);

}  // namespace graze::detail::scene_json
