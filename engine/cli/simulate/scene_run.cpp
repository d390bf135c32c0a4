#include "simulate/scene_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/json_field.hpp"
#include "common/output.hpp"
#include "common/text.hpp"
#include "graze/error.hpp"

namespace graze::cli {
namespace {

BodyOptions body_options(const BodyEntry& entry) {
  // The name goes into messages, which a zero byte would end.
  return {.name = printable(entry.name),
          .type = entry.motion,
          .pose = entry.pose,
          .velocity = entry.velocity,
          .angular_velocity = entry.angular_velocity,
          .density = entry.density,
          .mass = entry.mass,
          .friction = entry.friction,
          .restitution = entry.restitution};
}

}  // namespace

SceneRun::SceneRun(std::string path, SceneFile scene)
    : path_(std::move(path)),
      scene_(std::move(scene)),
      world_({.gravity = scene_.gravity, .sleeping = scene_.sleeping}) {
  try {
    for (const BodyEntry& entry : scene_.bodies) {
      bodies_.push_back(world_.add(scene_.shapes[entry.shape], body_options(entry)));
    }
  } catch (const Error& error) {
    const std::string place = item_path("bodies", bodies_.size());
    const bool is_named = scene_.bodies[bodies_.size()].name != place;
    throw Error(error.code(),
                fmt::format("{}: {}{}", path_, is_named ? place + ": " : "", error.what()));
  }
}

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
    const auto count = std::ranges::count(scene_.bodies, motion, &BodyEntry::motion);
    if (count > 0) kinds.push_back(format_count(count) + ' ' + name);
  }
  if (kinds.empty()) return "no bodies";
  return fmt::format("{} {} ({})", format_count(bodies_.size()),
                     bodies_.size() == 1 ? "body" : "bodies", fmt::join(kinds, ", "));
}

}  // namespace graze::cli
