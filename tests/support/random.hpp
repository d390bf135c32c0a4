#pragma once

#include <cstdint>
#include <random>

#include "graze/pose.hpp"

namespace graze::test {

/// Seeded draws for property tests.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(engine_);
  }

  /// Both limits may be drawn.
  int integer(int low, int high) { return std::uniform_int_distribution<int>(low, high)(engine_); }

  /// A point in the cube that reaches `half_size` from the origin.
  Vec3 point(double half_size) {
    return {uniform(-half_size, half_size), uniform(-half_size, half_size),
            uniform(-half_size, half_size)};
  }

  Vec3 direction() { return Vec3{normal(), normal(), normal()}.normalized(); }

  /// Any rotation, at a `point(half_size)`.
  Pose pose(double half_size) {
    Pose result(Eigen::Quaterniond{normal(), normal(), normal(), normal()}.normalized());
    result.translation() = point(half_size);
    return result;
  }

 private:
  double normal() { return std::normal_distribution<double>()(engine_); }

  std::mt19937_64 engine_;
};

}  // namespace graze::test
