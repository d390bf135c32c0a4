// Lower bounds on the distances between the triangles of two leaves, as floats of a search's state.

#if defined(GRAZE_LEAF_DISTANCES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_LEAF_DISTANCES_HPP
#undef GRAZE_LEAF_DISTANCES_HPP
#else
#define GRAZE_LEAF_DISTANCES_HPP
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "tree/lanes/distance_bounds.hpp"
#include "tree/nearest/nearest_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// Turns a distance worked in a normalised frame into a true lower bound, in the search's units.
class BoundScale {
 public:
  BoundScale(const RelativeFrame& frame, const SearchState& state)
      : conversion_(state.conversion_from(frame)), shrink_(1 - frame.size_slack) {}

  GRAZE_INLINE Lanes operator()(const Lanes& distance, const Lanes& slack) const {
    return (distance * shrink_ - (slack + conversion_.start)) * conversion_.factor;
  }

  GRAZE_INLINE float of_one(float distance, float slack) const {
    return (distance * shrink_ - (slack + conversion_.start)) * conversion_.factor;
  }

 private:
  SearchState::Conversion conversion_;
  float shrink_;
};

/// The bound of nothing at all.
inline constexpr float out_of_reach = std::numeric_limits<float>::infinity();

/// The bounds of `lanes`, and `out_of_reach` in the others.
GRAZE_INLINE Lanes out_of_reach_unless(unsigned lanes, const Lanes& bounds) {
  const hn::RebindToUnsigned<LaneTag> tag;
  Lanes result;
  for (int i = 0; i < part_count; ++i) {
    alignas(32) static constexpr std::uint32_t lane_bits[lane_count] = {1,  2,  4,  8,
                                                                        16, 32, 64, 128};
    const auto is_in = hn::TestBit(hn::Set(tag, lanes), hn::Load(tag, lane_bits + i * part_size));
    result.part[i] = hn::IfThenElse(hn::RebindMask(LaneTag(), is_in), bounds.part[i],
                                    hn::Set(LaneTag(), out_of_reach));
  }
  return result;
}

/// The triangles of one leaf as rows, each to be set against all of the other. Every stage raises
/// the rows' bounds, and needs the stages before it.
class LeafDistances {
 public:
  /// Bounds the rows by the parting plane. They are of the tree on `side`.
  GRAZE_INLINE void start(unsigned side, const Leaf& rows, const Leaf& lanes,
                          const PartingPlane& plane) {
    side_ = side;
    row_packet_ = rows.packet;
    lane_packet_ = lanes.packet;
    rows_ = rows.lanes;
    lanes_ = lanes.lanes;
    const Lanes heights = plane.offset - reach_of_triangles(rows, plane.direction[side]);
    const Lanes reach = reach_of_triangles(lanes, plane.direction[1 - side]);
    settled_ = Lanes(out_of_reach);
    row_heights_ = heights;
    lane_reach_ = reach;
    row_bounds_ = heights - greatest(reach);
  }

  /// Bounds them by the other leaf's box.
  GRAZE_INLINE void test_box(const Leaf& rows, const FloatFrame& frame, const Leaf& lanes,
                             const BoundScale& scale) {
    moved_.place(rows, frame, lanes);
    const TriangleLanes in_box = along_axes(lanes.box.axes, load(moved_.corners));
    const VectorLanes half = broadcast(lanes.box.half);
    const Lanes to_box = max(distance_bound(in_box, half), plane_distance_bound(in_box, half));
    row_bounds_ = max(load(row_bounds_.values), scale(to_box, slack()));
  }

  /// Works out what all rows share.
  GRAZE_INLINE void prepare() {
    row_planes_.place(load(moved_.corners));
    lane_planes_.place(load(lane_packet_->corners));
  }

  /// Bounds the pairs of one row by their normals and the lines between their centroids. Returns
  /// the lanes within `limit`, whose bounds are then left to `settle`.
  GRAZE_INLINE unsigned test_row(unsigned row, const BoundScale& scale, float limit,
                                 LaneValues& found) {
    const TriangleLanes a = broadcast(moved_.corners, row);
    const TriangleLanes b = load(lane_packet_->corners);
    const VectorLanes between =
        load(lane_planes_.centroids) - broadcast(row_planes_.centroids, row);
    const Lanes gap = max(max(lane_planes_.gaps_to(a), row_planes_.gaps_to(row, b)),
                          gap_along(between, a, b) / length_above(between));
    const Lanes bounds =
        max(row_heights_.values[row] - load(lane_reach_.values), scale(gap, slack()));
    found = bounds;
    row_bounds_.values[row] = out_of_reach;
    settled_ = min(load(settled_.values), select(bounds <= limit, out_of_reach, bounds));
    return lanes_ & bits(bounds <= limit);
  }

  void settle(float bound) { settled_.values[0] = std::min(settled_.values[0], bound); }

  /// Copies one pair into a lane of `a` and `b`.
  GRAZE_INLINE void copy_pair(unsigned row, unsigned lane, float (&a)[3][3][lane_count],
                              float (&b)[3][3][lane_count], std::size_t to) const {
    for (int corner = 0; corner < 3; ++corner) {
      for (int i = 0; i < 3; ++i) {
        a[corner][i][to] = moved_.corners[corner][i][row];
        b[corner][i][to] = lane_packet_->corners[corner][i][lane];
      }
    }
  }

  /// By side.
  GRAZE_INLINE std::array<std::uint32_t, 2> triangles(unsigned row, unsigned lane) const {
    const std::uint32_t both[2] = {row_packet_->triangle[row], lane_packet_->triangle[lane]};
    return {both[side_], both[1 - side_]};
  }

  float slack() const { return 2 * moved_.slack; }

  GRAZE_INLINE unsigned rows_within(float limit) const {
    return rows_ & bits(load(row_bounds_.values) <= limit);
  }

  /// Of both leaves.
  GRAZE_INLINE float bound() const {
    return least(min(load(settled_.values), out_of_reach_unless(rows_, load(row_bounds_.values))));
  }

  unsigned side() const { return side_; }
  int row_count() const { return std::popcount(rows_); }
  int triangles_in_a_row() const { return std::popcount(lanes_); }

 private:
  /// Where eight triangles lie along their own normals.
  struct Planes {
    GRAZE_INLINE void place(const TriangleLanes& triangles) {
      const VectorLanes normal = unit_normal(triangles);
      const VectorLanes along = apply(triangles, normal);
      store(normal, normals);
      store(centroid(triangles), centroids);
      low = least_of(along);
      high = greatest_of(along);
    }

    GRAZE_INLINE Lanes gaps_to(const TriangleLanes& others) const {
      const VectorLanes along = apply(others, load(normals));
      return max(least_of(along) - load(high.values), load(low.values) - greatest_of(along));
    }

    /// From one of them.
    GRAZE_INLINE Lanes gaps_to(unsigned lane, const TriangleLanes& others) const {
      const VectorLanes along = apply(others, broadcast(normals, lane));
      return max(least_of(along) - high.values[lane], low.values[lane] - greatest_of(along));
    }

    alignas(32) float normals[3][lane_count];
    alignas(32) float centroids[3][lane_count];
    LaneValues low, high;
  };

  MovedLeaf moved_;
  Planes row_planes_, lane_planes_;
  LaneValues row_heights_, lane_reach_;  // Along the parting plane's normal.
  LaneValues row_bounds_;                // Of the rows that have not been tested.
  LaneValues settled_;                   // Of the pairs of the other rows.
  const Packet* row_packet_;
  const Packet* lane_packet_;
  unsigned side_, rows_, lanes_;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
