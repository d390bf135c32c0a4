#pragma once

// What links the bodies of a scene: its joints and its pairs.

#include <vector>

#include "graze/scene_file.hpp"

namespace graze::detail::scene_json {

/// Adds them to a world that holds the scene's bodies, in order, and nothing else. An `Error` names
/// the joint or the pair.
void add_links(const SceneFile& scene, World& world);

/// Passes the pairs that are ignored on to a `Scene`, in which the bodies have these handles.
void ignore_pairs(const SceneFile& file, const std::vector<Scene::Handle>& bodies, Scene& scene);

/// Throws the `Error` that `add_links` would, but needs no shapes or masses.
void check_links(const SceneFile& scene);

}  // namespace graze::detail::scene_json
