// The float filter for the triangles of two leaves. docs/methods/exactness.md derives its bounds.
// Two leaves test only a few rows, too few to repay work done ahead for each edge or plane, such as
// Pluecker coordinates.

#if defined(GRAZE_LEAF_OVERLAP_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_LEAF_OVERLAP_HPP
#undef GRAZE_LEAF_OVERLAP_HPP
#else
#define GRAZE_LEAF_OVERLAP_HPP
#endif

#include <array>
#include <bit>

#include "tree/lanes/lane_list.hpp"
#include "tree/lanes/triangle_slabs.hpp"
#include "tree/overlap/overlap_walk.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// Positive where two triangles cross, and negative where they are apart.
///
/// Crossing triangles share a segment. It starts where an edge of `a` rises through `b`, or where
/// an edge of `b` falls through `a`. Either event is five determinants of one sign: the edge's two
/// ends against the other's plane, and the edge against the other's three edges. The margin is the
/// smallest of the five, for the edge where that is largest.
///
/// The plane of `b` is the points x with normal_b . x = offset_b. `span_a` holds the first edge of
/// `a`, its last edge, and their cross product.
GRAZE_INLINE Lanes crossing_margin(const TriangleLanes& a, const Matrix3<Lanes>& span_a,
                                   const TriangleLanes& b, const VectorLanes& normal_b,
                                   const Lanes& offset_b) {
  const VectorLanes& first_edge = span_a[0];
  const VectorLanes& last_edge = span_a[1];
  const TriangleLanes from_a{{b[0] - a[0], b[1] - a[0], b[2] - a[0]}};

  VectorLanes a_below_b;
  for (int i = 0; i < 3; ++i) a_below_b[i] = minus_dot(offset_b, normal_b, a[i]);
  const VectorLanes b_below_a = apply(from_a, span_a[2]);

  VectorLanes rises;
  for (int i = 0; i < 3; ++i) rises[i] = min(a_below_b[i], -a_below_b[next(i)]);
  VectorLanes misses;  // The margin of a fall, negated.
  for (int j = 0; j < 3; ++j) {
    const VectorLanes moment = cross(from_a[j], from_a[next(j)]);
    VectorLanes turn;  // Of each edge of a about this edge of b.
    turn[0] = dot(first_edge, moment);
    turn[2] = dot(last_edge, moment);
    // The three turns about an edge add up to its rise over a's plane. The error bound needs them
    // to share one moment, and the heights one normal.
    turn[1] = (b_below_a[j] - b_below_a[next(j)]) - (turn[0] + turn[2]);
    misses[j] = max(max(b_below_a[j], -b_below_a[next(j)]), greatest_of(turn));
    for (int i = 0; i < 3; ++i) rises[i] = min(rises[i], turn[i]);
  }
  return max(greatest_of(rises), -least_of(misses));
}

GRAZE_INLINE unsigned rows_of_lane(PairBits pairs, int lane) {
  // The product gathers one bit of each byte into the top byte.
  return static_cast<unsigned>(((pairs >> lane) & each_byte) * 0x0102040810204080 >> 56);
}

/// The triangles of two leaves: those of one as rows, each to be tested against all of the other.
class LeafPair {
 public:
  GRAZE_INLINE void place(unsigned side, const Leaf& rows, const FloatFrame& frame,
                          const Leaf& lanes) {
    locate(side, rows, frame, lanes);
    move_rows(frame, lanes.box);
  }

  /// The two halves of `place`.
  GRAZE_INLINE void locate(unsigned side, const Leaf& rows, const FloatFrame& frame,
                           const Leaf& lanes) {
    moved_.locate(rows, frame, lanes);
    row_packet_ = rows.packet;
    lane_packet_ = lanes.packet;
    side_ = side;
    lanes_ = lanes.lanes;
    rows_ = rows.lanes;
  }
  GRAZE_INLINE void move_rows(const FloatFrame& frame, const FloatBox& lane_box) {
    moved_.move(*row_packet_, frame);
    const VectorLanes gaps =
        gaps_to_box(along_axes(lane_box.axes, load(moved_.corners)), broadcast(lane_box.half));
    rows_ &= bits(greatest_of(gaps) <= moved_.slack);
  }

  /// The rows that reach the other leaf's box.
  unsigned rows() const { return rows_; }
  unsigned lanes() const { return lanes_; }

  /// Works out what all rows share.
  GRAZE_INLINE void prepare() {
    const TriangleLanes b = load(lane_packet_->corners);
    const VectorLanes normals = normal_of(b);
    store(normals, lane_normals_);
    lane_offsets_ = dot(normals, b[0]);
    const TriangleLanes a = load(moved_.corners);
    const VectorLanes first_edge = a[1] - a[0];
    const VectorLanes last_edge = a[0] - a[2];
    store({{first_edge, last_edge, cross(first_edge, last_edge)}}, row_spans_);
    const float growth = 2 * moved_.corner_error;
    error_ = 5.5F * moved_.corner_error * (moved_.width + growth) * (moved_.reach + growth);
    sure_ = possible_ = 0;
  }

  GRAZE_INLINE void test_row(unsigned row) {
    const Lanes margin = crossing_margin(broadcast(moved_.corners, row), broadcast(row_spans_, row),
                                         load(lane_packet_->corners), load(lane_normals_),
                                         load(lane_offsets_.values));
    sure_ |= PairBits{bits(margin > error_)} << (row * lane_count);
    possible_ |= PairBits{bits(-error_ <= margin)} << (row * lane_count);
  }

  /// What the tests of the rows found.
  GRAZE_INLINE LeafHits hits() const {
    const PairBits used = lanes_ * each_byte;
    PairBits unsure = possible_ & ~sure_ & used;
    // Below this many, the exact test is quicker than a second filter.
    constexpr int flush_pairs = 4;
    if (HWY_UNLIKELY(std::popcount(unsure) >= flush_pairs)) unsure &= ~parted_by_slabs();
    return {row_packet_->triangle, lane_packet_->triangle, side_, sure_ & used, unsure};
  }

 private:
  /// Every determinant of triangles in one plane is zero, so those need axes within the plane.
  HWY_NOINLINE PairBits parted_by_slabs() const {
    const TriangleLanes b = load(lane_packet_->corners);
    const TriangleSlabs row_slabs(load(moved_.corners), 2 * moved_.slack);
    const TriangleSlabs lane_slabs(b, 2 * moved_.slack);
    PairBits parted = 0;
    for (unsigned rows = rows_; rows != 0; rows &= rows - 1) {
      const int row = first_lane(rows);
      const TriangleLanes a = broadcast(moved_.corners, row);
      Lanes gap = 0.0F;
      for (int i = 0; i < TriangleSlabs::count; ++i) {
        gap = max(gap, max(row_slabs.of_one(i, row).gap_to(b), lane_slabs.of_all(i).gap_to(a)));
      }
      parted |= PairBits{bits(gap > 0.0F)} << (row * lane_count);
    }
    return parted;
  }

  MovedLeaf moved_;
  alignas(32) float row_spans_[3][3][lane_count];
  alignas(32) float lane_normals_[3][lane_count];
  LaneValues lane_offsets_;
  float error_;  // Of a margin.
  const Packet* row_packet_;
  const Packet* lane_packet_;
  PairBits sure_, possible_;
  unsigned side_, rows_, lanes_;
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
