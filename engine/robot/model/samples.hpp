#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <span>
#include <vector>

#include "graze/robot.hpp"

namespace graze::detail::robot {

/// Random configurations, which are the same on every system.
class Samples {
 public:
  Samples(const Robot& robot, std::size_t count, std::uint64_t seed) : count_(count) {
    for (RobotVariable range : robot.variables()) {
      const double span = range.is_angle ? 2 * std::numbers::pi : 2 * robot.reach();
      if (!std::isfinite(range.lower))
        range.lower = std::isfinite(range.upper) ? range.upper - span : -span / 2;
      if (!std::isfinite(range.upper)) range.upper = range.lower + span;
      ranges.push_back(range);
    }
    std::mt19937_64 engine(seed);
    for (std::size_t i = 0; i < count_; ++i) {
      for (const RobotVariable& range : ranges) {
        // Links meet most often at the limits, so a tenth of the values lie on them.
        const double share = 1.1 * (0x1p-53 * static_cast<double>(engine() >> 11)) - 0.05;
        values_.push_back(std::lerp(range.lower, range.upper, std::clamp(share, 0.0, 1.0)));
      }
    }
  }

  std::size_t size() const { return count_; }
  std::span<const double> operator[](std::size_t i) const {
    return std::span(values_).subspan(i * ranges.size(), ranges.size());
  }

  std::vector<RobotVariable> ranges;

 private:
  std::size_t count_;
  std::vector<double> values_;
};

}  // namespace graze::detail::robot
