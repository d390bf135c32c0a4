#include "common/options.hpp"

#include <fmt/format.h>

#include "common/numbers.hpp"
#include "graze/error.hpp"
#include "graze/scene_file.hpp"

namespace graze::cli {
namespace {

Vec3 parse_position(const std::string& text) {
  Vec3 position(parse_numbers(text, 3).data());
  if (position.cwiseAbs().maxCoeff() > max_coordinate) {
    throw Error(ErrorCode::invalid_pose, fmt::format("a coordinate is beyond {}", max_coordinate));
  }
  return position;
}

}  // namespace

void add_pair_options(Command& command, PairOptions& options) {
  command.add_argument("A", options.path_a, "A mesh file, which stays in place");
  command.add_argument("B", options.path_b, "A mesh file, which the options place");
  command.add_option("--position", "X,Y,Z", "Move B by this much, after turning it",
                     [&options](const std::string& text) {
                       options.pose_b.translation() = parse_position(text);
                       options.has_pose = true;
                     });
  command.add_option("--quaternion", "W,X,Y,Z", "Turn B about its own origin (need not be unit)",
                     [&options](const std::string& text) {
                       const std::vector<double> q = parse_numbers(text, 4);
                       options.pose_b.linear() = rotation_of_quaternion(q[0], q[1], q[2], q[3]);
                       options.has_pose = true;
                     });
}

void add_solid_flag(Command& command, bool& solid) {
  command.add_flag("--solid", solid, "Give both meshes an inside");
}

void add_json_flag(Command& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON object in place of the text");
}

void add_file_option(Command& command, const std::string& name, std::string& path,
                     const std::string& help) {
  command.add_option(name, "FILE", help, [&path](const std::string& text) {
    // The parser hands over whatever follows the option, even the next option.
    if (text.empty() || text.starts_with('-')) {
      throw Error(ErrorCode::invalid_argument, "expected a file name, not '" + text + "'");
    }
    path = text;
  });
}

}  // namespace graze::cli
