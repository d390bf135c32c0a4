#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "convex/vector.hpp"

namespace graze::detail::convex {

/// Finds the farthest of many points along a direction. Directions fall into the cells of a cube
/// map, and each cell lists every point that can be farthest within it. Unlike a climb along a
/// hull's edges, this cannot stall among points that are nearly coplanar or nearly equal.
class SupportTable {
 public:
  SupportTable() = default;
  /// The points lie around the origin, and there is at least one.
  explicit SupportTable(std::vector<Vector> points);

  std::size_t size() const { return points_.size(); }
  const Vector& point(std::uint32_t index) const { return points_[index]; }

  /// Whole groups of indices, filled up with repeats.
  std::span<const std::uint32_t> candidates(const Vector& direction) const {
    const Vector d = times(direction, aspect_);
    const Vector size = magnitudes(d);
    const std::array<double, 5> cycle{d.x, d.y, d.z, d.x, d.y};
    const double major = std::max(std::max(size.x, size.y), size.z);
    const unsigned axis = unsigned{size.x < major} << unsigned{size.y < major};
    const double scale = cells_per_unit_ / (major + negligible);
    const double middle = 0.5 * resolution_;
    const auto column = static_cast<int>(cycle[axis + 1] * scale + middle);
    const auto row = static_cast<int>(cycle[axis + 2] * scale + middle);
    const unsigned face = 2 * axis + unsigned{cycle[axis] < 0};
    const unsigned cell = (face * resolution_ + row) * resolution_ + column;
    return {indices_.data() + starts_[cell], indices_.data() + starts_[cell + 1]};
  }

  std::uint32_t farthest(const Vector& direction) const {
    const std::span<const std::uint32_t> list = candidates(direction);
    Ranked best = best_of_group(list.data(), direction);
    for (std::size_t i = group; i < list.size(); i += group) {
      best = higher(best, best_of_group(&list[i], direction));
    }
    return best.index;
  }

 private:
  static constexpr std::size_t group = 4;

  struct Ranked {
    double height;
    std::uint32_t index;
  };

  // By masks, since a branch here is a coin toss.
  static Ranked higher(const Ranked& a, const Ranked& b) {
    const std::uint32_t mask = -std::uint32_t{b.height > a.height};
    return {std::max(a.height, b.height), a.index ^ ((a.index ^ b.index) & mask)};
  }

  Ranked best_of_group(const std::uint32_t* indices, const Vector& direction) const {
    const auto rank = [&](int i) {
      return Ranked{dot(points_[indices[i]], direction), indices[i]};
    };
    return higher(higher(rank(0), rank(1)), higher(rank(2), rank(3)));
  }

  std::vector<Vector> points_;
  std::vector<std::uint32_t> starts_, indices_;
  Vector aspect_{};  // Stretches directions so that a long or flat set fills the cells evenly.
  unsigned resolution_ = 1;
  double cells_per_unit_ = 0;
};

}  // namespace graze::detail::convex
