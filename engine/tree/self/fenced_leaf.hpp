// The float filter for two leaves of one mesh. Neighbours touch, so no plane has them strictly on
// its two sides. But if a plane has one triangle behind it, and all corners of the other strictly
// in front but for those that they share, then they meet only in those corners or their edge.

#if defined(GRAZE_FENCED_LEAF_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_FENCED_LEAF_HPP
#undef GRAZE_FENCED_LEAF_HPP
#else
#define GRAZE_FENCED_LEAF_HPP
#endif

#include <cmath>
#include <limits>
#include <span>

#include "tree/lanes/lane_tags.hpp"
#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

inline constexpr float beyond_all = std::numeric_limits<float>::infinity();

/// How far a corner's height over a fence can be off. The fence's leaf has this `radius`, and no
/// two corners are further apart than `reach`.
HWY_INLINE float fence_error(float radius, float reach) {
  return (40 * float_epsilon * radius + 0x1p-47F) * reach + 0x1p-96F;
}

/// The triangles of a leaf, each with a fence on each edge: the plane that stands upright on it.
struct alignas(32) FencedLeaf {
  GRAZE_INLINE void prepare(const Packet& packet, const FloatBox& box,
                            std::span<const IndexTriangle> mesh_corners) {
    for (int lane = 0; lane < lane_count; ++lane) {
      const IndexTriangle& corners = mesh_corners[packet.triangle[lane]];
      for (int i = 0; i < 3; ++i) vertices[i][lane] = tag_of(corners[i]);
    }
    radius = std::sqrt(squared_norm(box.half));
    const TriangleLanes corners = load(packet.corners);
    const TriangleLanes edges{
        {corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]}};
    const VectorLanes across = cross(edges[0], edges[1]);
    const Lanes per_area = 1.0F / length_above(across);
    const VectorLanes unit = per_area * across;
    store(unit, normal);
    for (int i = 0; i < 3; ++i) store(cross(edges[i], unit), outward[i]);
    // This is the third corner's height over each fence. If it is in doubt, none of them counts.
    const Lanes height = dot(load(outward[0]), edges[1]);
    const LaneMask has_area = height < -fence_error(radius, 2 * radius);
    for (int i = 0; i < 3; ++i)
      store(select(has_area, dot(load(outward[i]), corners[i]), beyond_all), level[i]);
    const Lanes sides = length_above(edges[0]) + length_above(edges[1]);
    store(select(has_area, 2.0F * sides * per_area, beyond_all), face_factor);
  }

  float outward[3][3][lane_count];  // Of the fence from each corner to the next.
  float level[3][lane_count];       // Along that, or `beyond_all` if the triangle may be collapsed.
  float normal[3][lane_count];
  float vertices[3][lane_count];  // The tags of the corners.
  float face_factor[lane_count];  // The error of a height over its plane, in those over a fence.
  float radius;
};

/// One of two leaves. Corners stay in their own leaf's frame, and planes move to meet them.
struct PairedLeaf {
  /// What is further along `outward` is surely beyond the fence.
  GRAZE_INLINE Lanes clear_of(int fence) const {
    return plus_dot(load(fences.level[fence]) + error, load(fences.outward[fence]),
                    broadcast(offset));
  }

  const Packet& packet;
  const FencedLeaf& fences;
  Float3 offset;  // Of its centre from the other's.
  float error;
};

/// Reads all triangles of a leaf, one a lane.
struct EveryRow {
  GRAZE_INLINE Lanes operator()(const float (&values)[lane_count]) const { return load(values); }
  GRAZE_INLINE VectorLanes operator()(const float (&v)[3][lane_count]) const { return load(v); }
};

/// Reads one triangle of a leaf into every lane.
struct OneRow {
  GRAZE_INLINE Lanes operator()(const float (&values)[lane_count]) const { return values[row]; }
  GRAZE_INLINE VectorLanes operator()(const float (&v)[3][lane_count]) const {
    return broadcast(v, row);
  }

  unsigned row;
};

/// One side of eight pairs of triangles.
template <class Read>
struct PairSide {
  GRAZE_INLINE VectorLanes heights_along(const VectorLanes& direction) const {
    VectorLanes heights;
    for (int j = 0; j < 3; ++j)
      heights[j] = plus_dot(shared[j], direction, read(leaf.packet.corners[j]));
    return heights;
  }

  /// A fence serves only if the corner opposite it is not shared.
  GRAZE_INLINE Lanes least_height(const Lanes& clear, int fence) const {
    return clear + shared[next(next(fence))];
  }

  template <class Other>
  GRAZE_INLINE unsigned beyond_a_fence(const Other& other) const {
    LaneMask beyond[3];
    for (int i = 0; i < 3; ++i) {
      beyond[i] = least_of(other.heights_along(read(leaf.fences.outward[i]))) >
                  least_height(leaf.clear_of(i), i);
    }
    return bits(any_of(beyond[0], beyond[1], beyond[2]));
  }

  /// The sum of two fences is a plane through their corner. It parts the triangles of a regular
  /// grid that lie opposite each other, and so touch each other's fences.
  template <class Other>
  GRAZE_INLINE unsigned beyond_a_fence_or_corner(const Other& other,
                                                 const VectorLanes& clear) const {
    TriangleLanes heights;
    VectorLanes needed;
    for (int i = 0; i < 3; ++i) {
      heights[i] = other.heights_along(read(leaf.fences.outward[i]));
      needed[i] = least_height(clear[i], i);
    }
    LaneMask beyond[3], round[3];
    for (int i = 0; i < 3; ++i) {
      beyond[i] = least_of(heights[i]) > needed[i];
      round[i] = least_of(heights[i] + heights[next(i)]) > needed[i] + needed[next(i)];
    }
    return bits(any_of(beyond[0], beyond[1], beyond[2])) |
           bits(any_of(round[0], round[1], round[2]));
  }

  /// Unless they share all three corners.
  template <class Other>
  GRAZE_INLINE unsigned beside_the_face(const Other& other) const {
    const VectorLanes normal = read(leaf.fences.normal);
    const Lanes level = dot(normal, read(leaf.packet.corners[0]) + broadcast(leaf.offset));
    const Lanes margin = plus_product(least_of(shared), leaf.error, read(leaf.fences.face_factor));
    return bits(least_of(other.heights_along(normal)) > margin + level) |
           bits(least_of(other.heights_along(Lanes(-1.0F) * normal)) > margin - level);
  }

  const PairedLeaf& leaf;
  Read read;
  VectorLanes shared;  // For each corner: `beyond_all` if the other triangle has it too, or else 0.
};

/// Those of `lanes` of `b` that may meet one triangle of `a` beyond the corners that they share.
/// `clear` holds `a.clear_of` each fence.
GRAZE_INLINE unsigned doubtful_lanes(const PairedLeaf& a, const float (&clear)[3][lane_count],
                                     unsigned row, const PairedLeaf& b, unsigned lanes) {
  LaneMask same[3][3];
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      same[i][j] = are_equal(a.fences.vertices[i][row], load(b.fences.vertices[j]));
  }
  PairSide<OneRow> one{a, {row}, {}};
  PairSide<EveryRow> all{b, {}, {}};
  for (int i = 0; i < 3; ++i) {
    one.shared[i] = zero_unless(any_of(same[i][0], same[i][1], same[i][2]), beyond_all);
    all.shared[i] = zero_unless(any_of(same[0][i], same[1][i], same[2][i]), beyond_all);
  }
  lanes &= ~one.beyond_a_fence_or_corner(all, broadcast(clear, row));
  if (HWY_LIKELY(lanes == 0)) return 0;
  lanes &= ~all.beyond_a_fence(one);
  if (HWY_LIKELY(lanes == 0)) return 0;
  return lanes & ~(one.beside_the_face(all) | all.beside_the_face(one));
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
