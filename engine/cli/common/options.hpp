#pragma once

// Arguments that several commands share.

#include <string>

#include "common/command.hpp"
#include "graze/pose.hpp"

namespace graze::cli {

/// Two mesh files. A stays where its file puts it.
struct PairOptions {
  std::string path_a, path_b;
  Pose pose_b = Pose::Identity();
  bool has_pose = false;  ///< --position or --quaternion was given.
};

/// Adds A, B, --position and --quaternion.
void add_pair_options(Command& command, PairOptions& options);

void add_solid_flag(Command& command, bool& solid);
void add_json_flag(Command& command, bool& json);

/// Adds an option that names a file. `path` stays empty without it.
void add_file_option(Command& command, const std::string& name, std::string& path,
                     const std::string& help);

}  // namespace graze::cli
