#pragma once

// Kinematics in its plainest form: a tree of frames, each of which turns about its own z axis or
// slides along it. Fixed joints are merged away, and a planar or floating joint is several frames.

#include <cstdint>
#include <span>
#include <vector>

#include "graze/query.hpp"
#include "robot/model/rigid.hpp"

namespace graze::detail::robot {

struct RobotTree;

/// Every chain starts with these two frames, which never move.
inline constexpr std::uint32_t world_frame = 0;
inline constexpr std::uint32_t base_frame = 1;

/// How a frame moves in that of its parent, which has a lower index.
struct Freedom {
  Placement origin = identity_placement;  // At position 0.
  std::uint32_t parent = world_frame;
  bool slides = true;
  // Its position is `ratio * configuration[variable] + offset`.
  std::uint32_t variable = no_index;
  double ratio = 1, offset = 0;
  std::uint32_t joint = no_index;  // The robot's joint that it is part of.
};

/// A frame in its parent's, as three rows of the rotation, each with its translation after it. They
/// are `cosine * by_cosine + sine * by_sine + fixed`, and a slide takes its position for the sine.
struct alignas(32) FreedomRows {
  double by_cosine[3][4], by_sine[3][4], fixed[3][4];
};

/// Where something is fixed.
struct Mount {
  std::uint32_t frame = base_frame;
  Placement placement = identity_placement;
};

struct Chain {
  Chain() = default;
  /// Only the `moving` variables, in this order, make a configuration. The others stay at their
  /// values in `posture`, which is not read if all move.
  Chain(const RobotTree& tree, std::span<const std::size_t> moving, std::span<const double> posture,
        const Placement& base);

  std::size_t frame_count() const { return freedoms.size(); }

  /// Writes the position of each frame's freedom.
  void find_positions(std::span<const double> configuration, double* positions) const;
  /// Writes each frame's placement in the world.
  void place(const double* positions, Placement* frames) const;
  std::vector<Placement> frames_at(std::span<const double> configuration) const;

  /// Frame `a` as frame `b` sees it, with each freedom at `start + time * rate`.
  Placement relative(std::uint32_t a, std::uint32_t b, const double* start, const double* rate,
                     double time) const;
  /// The last frame that carries both.
  std::uint32_t common_frame(std::uint32_t a, std::uint32_t b) const {
    while (a != b) {
      std::uint32_t& later = a > b ? a : b;
      later = freedoms[later].parent;
    }
    return a;
  }

  /// Calls `add(variable, linear, angular)` for each freedom that carries a point of a frame, with
  /// the velocities that a unit rate of the variable gives it. All are in the world frame.
  template <class Add>
  void for_each_velocity(const Placement* frames, std::uint32_t frame, const Point& point,
                         const Add& add) const {
    for (; frame > base_frame; frame = freedoms[frame].parent) {
      const Freedom& freedom = freedoms[frame];
      const Point axis = freedom.ratio * column_of(frames[frame], 2);
      if (freedom.slides) {
        add(freedom.variable, axis, Point{});
      } else {
        add(freedom.variable, cross(axis, point - frames[frame].translation), axis);
      }
    }
  }

  std::vector<Freedom> freedoms;  // By frame.
  std::vector<FreedomRows> rows;  // The same.
  std::vector<Mount> links;
};

}  // namespace graze::detail::robot
