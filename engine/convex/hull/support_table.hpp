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
  explicit SupportTable(std::vector<Point> points);

  std::size_t size() const { return points_.size(); }
  const Point& point(std::uint32_t index) const { return points_[index]; }

  std::uint32_t farthest(const Point& direction) const {
    const unsigned cell = cell_of(direction);
    Ranked best = best_of(heads_[cell], direction);
    for (const Group& group : tail(cell)) best = higher(best, best_of(group, direction));
    return best.index;
  }

  /// Visits each point that is farthest along some direction near this one, perhaps twice.
  template <typename Visit>
  void for_each_candidate(const Point& direction, Visit visit) const {
    const unsigned cell = cell_of(direction);
    std::ranges::for_each(heads_[cell], visit);
    for (const Group& group : tail(cell)) std::ranges::for_each(group, visit);
  }

 private:
  /// A cell's list is cut into groups, and the last is filled up with repeats.
  using Group = std::array<std::uint32_t, 4>;

  struct Ranked {
    double height;
    std::uint32_t index;
  };

  unsigned cell_of(const Point& direction) const {
    const Point d = product(direction, aspect_);
    const Point size = magnitudes(d);
    const std::array<double, 5> cycle{d.x, d.y, d.z, d.x, d.y};
    const double major = std::max(std::max(size.x, size.y), size.z);
    const unsigned axis = unsigned{size.x < major} << unsigned{size.y < major};
    const double scale = cells_per_unit_ / (major + negligible);
    const double middle = 0.5 * resolution_;
    const auto column = static_cast<int>(cycle[axis + 1] * scale + middle);
    const auto row = static_cast<int>(cycle[axis + 2] * scale + middle);
    const unsigned face = 2 * axis + unsigned{cycle[axis] < 0};
    return (face * resolution_ + row) * resolution_ + column;
  }

  std::span<const Group> tail(unsigned cell) const {
    return {tails_.data() + tail_starts_[cell], tails_.data() + tail_starts_[cell + 1]};
  }

  // By masks, since a branch here is a coin toss.
  static Ranked higher(const Ranked& a, const Ranked& b) {
    const std::uint32_t mask = -std::uint32_t{b.height > a.height};
    return {std::max(a.height, b.height), a.index ^ ((a.index ^ b.index) & mask)};
  }

  Ranked best_of(const Group& indices, const Point& direction) const {
    const auto rank = [&](int i) {
      return Ranked{dot(points_[indices[i]], direction), indices[i]};
    };
    return higher(higher(rank(0), rank(1)), higher(rank(2), rank(3)));
  }

  std::vector<Point> points_;
  std::vector<Group> heads_, tails_;  // Each cell's first group, and its others.
  std::vector<std::uint32_t> tail_starts_;
  Point aspect_{};  // Stretches directions so that a long or flat set fills the cells evenly.
  unsigned resolution_ = 1;
  double cells_per_unit_ = 0;
};

}  // namespace graze::detail::convex
