#pragma once

#include <vector>

#include "robot/check/layout.hpp"

namespace graze::detail::robot {

/// The most strides of an edge whose frames are kept at once.
inline constexpr std::size_t strides_at_once = 8;

/// The memory that one thread's query on a layout needs.
struct Workspace {
  explicit Workspace(const Layout& layout)
      : positions(layout.chain.frame_count()),
        starts(positions.size()),
        rates(positions.size()),
        strays(layout.parts.size()),
        frames((strides_at_once + 1) * positions.size()),
        balls(2 * (layout.parts.size() / lane_count + 1)) {}

  /// Places the frames at a configuration that has been checked.
  const Placement* place(const Chain& chain, std::span<const double> configuration) {
    chain.find_positions(configuration, positions.data());
    chain.place(positions.data(), frames.data());
    return frames.data();
  }

  std::vector<double> positions, starts, rates;  // By frame.
  std::vector<double> strays;                    // By part.
  std::vector<Placement> frames;
  std::vector<BallPack> balls;
};

}  // namespace graze::detail::robot
