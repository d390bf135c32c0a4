#include "simulate/scene_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/output.hpp"
#include "common/text.hpp"
#include "graze/error.hpp"

namespace graze::cli {
namespace {

/// Names go into messages, which a zero byte would end.
SceneFile with_printable_names(SceneFile scene) {
  for (SceneFile::Body& body : scene.bodies) body.options.name = printable(body.options.name);
  for (SceneFile::Joint& joint : scene.joints) joint.options.name = printable(joint.options.name);
  return scene;
}

World world_of_file(const SceneFile& scene, const std::string& path) {
  try {
    return make_world(scene);
  } catch (const Error& error) {
    throw Error(error.code(), path + ": " + error.what());
  }
}

}  // namespace

SceneRun::SceneRun(std::string path, SceneFile scene)
    : path_(std::move(path)),
      scene_(std::move(scene)),
      printable_scene_(with_printable_names(scene_)),
      world_(world_of_file(printable_scene_, path_)),
      bodies_(world_.bodies()),
      joints_(world_.joints()),
      breaks_(joints_.size()) {}

void SceneRun::step() {
  try {
    apply_keyframes(printable_scene_, world_, scene_.time_step);
    const auto start = std::chrono::steady_clock::now();
    world_.step(scene_.time_step);
    stepping_seconds_ +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: at {:.6g} s: {}", path_, time(), error.what()));
  }
  ++steps_;
  for (const JointBreak& load : world_.broken_joints())
    breaks_[load.joint.index()] = {steps_, load};
}

std::optional<JointState> SceneRun::joint_state(std::size_t joint) const {
  if (breaks_[joint]) return std::nullopt;
  return world_.state(joints_[joint]);
}

std::string SceneRun::census() const {
  std::vector<std::string> kinds;
  for (const auto& [motion, name] :
       {std::pair{BodyType::dynamic, "dynamic"}, std::pair{BodyType::kinematic, "kinematic"},
        std::pair{BodyType::fixed, "static"}}) {
    const auto count = std::ranges::count(
        scene_.bodies, motion, [](const SceneFile::Body& body) { return body.options.type; });
    if (count > 0) kinds.push_back(format_count(count) + ' ' + name);
  }
  if (kinds.empty()) return "no bodies";
  return fmt::format("{} {} ({}){}", format_count(bodies_.size()),
                     bodies_.size() == 1 ? "body" : "bodies", format_list(kinds),
                     joints_.empty() ? "" : " and " + format_count(joints_.size(), "joint"));
}

}  // namespace graze::cli
