#pragma once

// The volume that two shapes share is 0 in a pocket of free moves, and grows steadily around it. So
// a pocket that is too small to hit by chance can be found from afar, by following the push.

#include <array>
#include <optional>
#include <vector>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

class PocketSearch {
 public:
  explicit PocketSearch(MoveSpace& space) : space_(space) {}

  /// A free move that is shorter than `radius`, if the push leads from `start` to one.
  std::optional<Point> seek(const Point& start, double radius);

  /// What it has cost so far, in pairs of triangles.
  std::size_t work() const { return work_; }

 private:
  std::optional<Point> follow(Point move, double radius, bool is_inward);

  MoveSpace& space_;
  /// Where the outward and the inward push led to no pocket.
  std::array<std::vector<Point>, 2> dead_ends_;
  std::size_t count_ = 0, work_ = 0;
};

}  // namespace graze::detail::depth
