#pragma once

// Within a wide reach nearly every leaf is near every other, but few face each other. This walk
// passes over the rest by cones of normals, and hands its pairs on without keeping them.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "tree/proximity/near_walk.hpp"

namespace graze::detail {

/// The directions within an angle of a unit axis. From a right angle on, it stands for them all.
struct NormalCone {
  Point axis;
  double angle;
};

inline constexpr NormalCone any_normal{{0, 0, 1}, 2};

/// A cone around both. On a surface with two sides, each cone also stands for its opposite.
NormalCone joined(const NormalCone& a, NormalCone b, bool is_two_sided);

/// A ball and a cone around each box of a placed tree, in the world frame.
class FacingTree {
 public:
  struct Entry {
    Point center;
    double radius;
    NormalCone cone;
    double cosine, sine;  // Of the cone's angle.
  };

  /// `cones` has, by triangle, the directions in the model's frame in which it can face something.
  FacingTree(const PlacedTree& placed, std::span<const NormalCone> cones, bool two_sided);

  const Tree& tree;
  bool is_two_sided;
  std::vector<Entry> entries;  // By `BoxIndex`.

 private:
  const Entry& enclose(BoxIndex index, const Placement& placement,
                       std::span<const NormalCone> cones);
};

/// Calls `take` with batches of leaves. They include each two that have points within `reach` of
/// each other, along a direction that both cones allow, give or take an offset of `slack`.
void walk_facing_leaves(const FacingTree& a, const FacingTree& b, double reach, double slack,
                        FunctionRef<void(std::span<const NearLeaves>)> take);

}  // namespace graze::detail
