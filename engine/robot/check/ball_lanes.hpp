// What the culler and the sieve of maps share, for each instruction set.

#if defined(GRAZE_BALL_LANES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_BALL_LANES_HPP
#undef GRAZE_BALL_LANES_HPP
#else
#define GRAZE_BALL_LANES_HPP
#endif

#include "robot/check/cull.hpp"
#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

using robot::BallPack;
using robot::FloatScale;

GRAZE_INLINE VectorLanes centers_of(const BallPack& pack) {
  return {{load(pack.x), load(pack.y), load(pack.z)}};
}
GRAZE_INLINE VectorLanes center_in(const BallPack& pack, int lane) {
  return {{pack.x[lane], pack.y[lane], pack.z[lane]}};
}

GRAZE_INLINE Lanes lanes_of(float value) { return value; }
GRAZE_INLINE Lanes lanes_of(const float (&values)[lane_count]) { return load(values); }

template <class Number>
GRAZE_INLINE Lanes row_times(const Number (&row)[3], const VectorLanes& v) {
  return (lanes_of(row[0]) * v[0] + lanes_of(row[1]) * v[1]) + lanes_of(row[2]) * v[2];
}

/// Returns the sum of the magnitudes of what it stores.
HWY_INLINE float put_center(BallPack* packs, std::size_t index, const Point& point,
                            const FloatScale& scale) {
  const float x = scale(point.x), y = scale(point.y), z = scale(point.z);
  BallPack& pack = packs[index / lane_count];
  pack.x[index % lane_count] = x;
  pack.y[index % lane_count] = y;
  pack.z[index % lane_count] = z;
  return abs(x) + abs(y) + abs(z);
}

/// The lanes in which a centre may come within `reach` of a convex set. `gap` leads from the set's
/// nearest point to the middle of the chord, and the plane across it bounds the set, so motion
/// along that plane costs nothing. A NaN counts as near.
template <bool Moves>
GRAZE_INLINE unsigned near_lanes(const VectorLanes& gap, const VectorLanes& chord,
                                 const Lanes& reach) {
  const Lanes square = dot(gap, gap);
  if constexpr (Moves) {
    return all_lanes & ~bits(square - abs(dot(gap, chord)) > reach * sqrt(square));
  } else {
    return all_lanes & ~bits(square > reach * reach);
  }
}

/// The lanes in which `gap` is surely shorter than `reach`, which may be negative.
GRAZE_INLINE unsigned hit_lanes(const VectorLanes& gap, const Lanes& reach) {
  return bits(dot(gap, gap) < reach * abs(reach));
}

/// A placement in floats, and a bound on the rounding of what it places.
struct FloatPlacement {
  HWY_INLINE FloatPlacement(const Placement& placement, const Point& origin,
                            const FloatScale& scale) {
    const Point offset = placement.translation - origin;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) rotation[i][j] = static_cast<float>(placement.rotation[i][j]);
      shift[i] = scale(offset[i]);
    }
    slack = scale(robot::place_slack * norm1(offset));
  }

  GRAZE_INLINE VectorLanes turned(const VectorLanes& v) const {
    return {{row_times(rotation[0], v), row_times(rotation[1], v), row_times(rotation[2], v)}};
  }
  GRAZE_INLINE VectorLanes operator()(const BallPack& pack) const {
    return turned(centers_of(pack)) + broadcast(shift);
  }

  float rotation[3][3], shift[3], slack;
};

/// Some parts of the robot, and a map that they may be near: a point cloud or voxels.
struct MapVisit {
  static constexpr std::uint32_t capacity = 2 * lane_count;

  std::uint32_t piece, count;
  std::array<std::uint32_t, capacity> parts;
};

struct MapVerdict {
  bool is_hit;  // Only with `CullJob::stops_at_hit`.
  /// For each of the visit's parts, a bit for each of its outer balls that may not be free.
  std::array<std::uint8_t, MapVisit::capacity> doubts;
};

MapVerdict sift_map(const robot::CullJob& job, const MapVisit& visit);

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
