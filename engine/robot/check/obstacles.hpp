#pragma once

// The boxes around the scene's shapes, in a tree of eight to a node.

#include <cstdint>
#include <vector>

#include "graze/query.hpp"
#include "robot/check/float_bounds.hpp"

namespace graze::detail::robot {

/// Boxes around and within one shape, in the world frame. A side may be infinite.
struct ObstacleBounds {
  explicit ObstacleBounds(const Operand& solid);

  OrientedBounds outer;
  std::optional<OrientedBounds> inner;
  bool is_map = false;  // It is a point cloud or voxels, whose parts fill their boxes.
};

struct Obstacle {
  // Relative to the robot's base, and grown by the clearance and the padding.
  FloatBox outer, inner;
  std::uint32_t piece;
  std::uint32_t owner;
  std::uint32_t group, mask;
  bool has_rules;
  /// A moved copy of a support is checked against this one owner alone: see `Rest`.
  std::uint32_t eased_for = no_index;
  bool is_map = false;  // As in `ObstacleBounds`.
};

class ObstacleTree {
 public:
  /// Fills in the obstacle's boxes, grown by `margin` and relative to `origin`.
  void add(Obstacle obstacle, const ObstacleBounds& bounds, const Point& origin, double margin,
           const FloatScale& scale);
  /// Orders the obstacles, once all are added.
  void build(const FloatScale& scale);

  /// Lane `i` of pack `p` is obstacle `8 p + i` on level 0, and on a higher level holds that pack
  /// of the level below.
  struct Level {
    std::vector<BoxLanes> packs;
    std::uint32_t count;  // Of the lanes in use.
  };

  std::vector<Obstacle> obstacles;
  std::vector<Level> levels;
  bool has_maps = false;

 private:
  std::vector<Bounds> boxes_;
};

}  // namespace graze::detail::robot
