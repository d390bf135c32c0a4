#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "graze/scene_file.hpp"
#include "graze/world.hpp"

namespace graze::cli {

/// Whether the joint has one freedom, whose position is reported.
inline bool has_position(JointType type) {
  return type != JointType::fixed && type != JointType::ball;
}

/// A scene file's world, as it is stepped. Every `Error` from it starts with the file's name.
class SceneRun {
 public:
  /// How a joint came to break.
  struct Break {
    std::size_t step = 0;  ///< The first one after which the joint is gone.
    JointBreak load;
  };

  SceneRun(std::string path, SceneFile scene);

  void step();

  const std::string& path() const { return path_; }
  const SceneFile& scene() const { return scene_; }
  const World& world() const { return world_; }
  /// In the scene's order.
  const std::vector<World::Handle>& bodies() const { return bodies_; }
  /// That of the joint at this place in the scene, unless it has broken.
  std::optional<JointState> joint_state(std::size_t joint) const;
  /// For each of the scene's joints.
  const std::vector<std::optional<Break>>& breaks() const { return breaks_; }

  std::size_t steps() const { return steps_; }
  /// A product, in which no rounding adds up.
  double time() const { return scene_.time_step * steps_; }
  /// The wall time of `World::step` alone. It is 0 before the first.
  double mean_step_seconds() const { return steps_ > 0 ? stepping_seconds_ / steps_ : 0; }

  /// Such as "101 bodies (100 dynamic, 1 static)", and then the joints if there are any.
  std::string census() const;

 private:
  std::string path_;
  SceneFile scene_;
  SceneFile printable_scene_;  // The world has its names.
  World world_;
  std::vector<World::Handle> bodies_;
  std::vector<JointHandle> joints_;
  std::vector<std::optional<Break>> breaks_;
  std::size_t steps_ = 0;
  double stepping_seconds_ = 0;
};

}  // namespace graze::cli
