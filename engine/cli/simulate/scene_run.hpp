#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "graze/scene_file.hpp"
#include "graze/world.hpp"

namespace graze::cli {

/// A scene file's world, as it is stepped. Every `Error` from it starts with the file's name.
class SceneRun {
 public:
  SceneRun(std::string path, SceneFile scene);

  void step();

  const std::string& path() const { return path_; }
  const SceneFile& scene() const { return scene_; }
  const World& world() const { return world_; }
  /// In the scene's order.
  const std::vector<World::Handle>& bodies() const { return bodies_; }

  std::size_t steps() const { return steps_; }
  /// A product, in which no rounding adds up.
  double time() const { return scene_.time_step * steps_; }
  /// The wall time of `World::step` alone. It is 0 before the first.
  double mean_step_seconds() const { return steps_ > 0 ? stepping_seconds_ / steps_ : 0; }

  /// Such as "101 bodies (100 dynamic, 1 static)".
  std::string census() const;

 private:
  std::string path_;
  SceneFile scene_;
  World world_;
  std::vector<World::Handle> bodies_;
  std::size_t steps_ = 0;
  double stepping_seconds_ = 0;
};

}  // namespace graze::cli
