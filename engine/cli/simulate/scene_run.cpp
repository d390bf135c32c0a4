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

World printable_world(SceneFile scene, const std::string& path) {
  // Names go into messages, which a zero byte would end.
  for (SceneFile::Body& body : scene.bodies) body.options.name = printable(body.options.name);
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
      world_(printable_world(scene_, path_)),
      bodies_(world_.bodies()) {}

void SceneRun::step() {
  const auto start = std::chrono::steady_clock::now();
  try {
    world_.step(scene_.time_step);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: at {:.6g} s: {}", path_, time(), error.what()));
  }
  stepping_seconds_ +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++steps_;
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
  return fmt::format("{} {} ({})", format_count(bodies_.size()),
                     bodies_.size() == 1 ? "body" : "bodies", format_list(kinds));
}

}  // namespace graze::cli
