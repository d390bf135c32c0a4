#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "common/mesh_file.hpp"
#include "simulate/scene_run.hpp"

namespace graze::cli {

/// Records a run for viewer/simulate.js. Whenever the frames outgrow a few megabytes, every second
/// one is dropped; the first and the last always stay.
class Replay {
 public:
  /// Records the start. `run` must outlive the replay.
  Replay(const SceneRun& run, std::size_t last_step);

  /// Call it after each step.
  void record();

  std::string page() const;

 private:
  struct Frame {
    std::size_t step = 0;
    /// For each body that is not static: how far it is from its start, in units of `unit_`, and its
    /// quaternion (x, y, z, w) times 32,767.
    std::vector<float> shifts;
    std::vector<std::int16_t> turns;
    /// Points in the cube about `contact_center`, whose faces are at 32,767.
    std::vector<std::int16_t> contacts;
    Vec3 contact_center = Vec3::Zero();
    double contact_reach = 0;
    /// For each joint: its position, and the sizes of its force and torque. All 0 once it breaks.
    std::vector<double> joints;

    std::size_t bytes() const;
  };

  void add_poses(Frame& frame);
  void add_contacts(Frame& frame) const;
  void add_joints(Frame& frame) const;
  bool is_kept(std::size_t step) const { return step % stride_ == 0 || step == last_step_; }

  const SceneRun& run_;
  std::size_t last_step_;
  Json joints_;  // Their places on their bodies, which a joint that has broken no longer tells.
  std::size_t stride_ = 1;
  Bounds bounds_;  // Of the bodies at the start, and of their origins since.
  double unit_ = 1;
  std::vector<Frame> frames_;
  std::size_t bytes_ = 0;
};

}  // namespace graze::cli
