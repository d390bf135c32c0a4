#pragma once

// The `keyframes` of a body and of a joint. A value that a keyframe leaves out stays as it was.

#include <vector>

#include "graze/scene_file.hpp"
#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// Each throws `Error` with the key's path, also if its owner can have no keyframes.
std::vector<BodyKeyframe> read_keyframes(const Field& list, const BodyOptions& body);
std::vector<DriveKeyframe> read_keyframes(const Field& list, const JointOptions& joint);

/// Each throws `Error` for what the reader would refuse.
Json keyframes_json(const SceneFile::Body& body);
Json keyframes_json(const SceneFile::Joint& joint);

/// Holds the keyframes of a body or a joint that was made in C++ to the rules of a file.
template <class Owner>
void check_keyframes(const Owner& owner) {
  try {
    keyframes_json(owner);
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_argument, error.what());
  }
}

/// The keyframe that the options amount to, at time 0.
BodyKeyframe start_of(const BodyOptions& body);
DriveKeyframe start_of(const JointOptions& joint);

}  // namespace graze::detail::scene_json
