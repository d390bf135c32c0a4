// Moves boxes and triangles of one tree into the other's frame.

#if defined(GRAZE_FLOAT_FRAME_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_FLOAT_FRAME_HPP
#undef GRAZE_FLOAT_FRAME_HPP
#else
#define GRAZE_FLOAT_FRAME_HPP
#endif

#include <algorithm>
#include <cmath>

#include "tree/lanes/separating_axes.hpp"
#include "tree/relative_frames.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// A box in the other tree's frame. Only the first three lanes of each vector are in use.
struct MovedBox {
  LaneValues center;
  LaneValues axes[3];
  Float3 half;
  float size;  // The sum of `half`.
  float bulk;
};

/// Of two boxes, the bulkier is opened. Near a miss it is their thickness, along an oriented box's
/// last axis, that makes them overlap, and opening a curved patch takes most of that away.
template <class Node, class Number>
GRAZE_INLINE Number bulk_of(const Vector3<Number>& half) {
  if constexpr (Node::is_oriented) {
    return plus_product(half[0] + half[1], Number(4.0F), half[2]);
  } else {
    return 2.0F * sum(half);
  }
}

class FloatFrame {
 public:
  explicit GRAZE_INLINE FloatFrame(const RelativeFrame& frame)
      : exact_(frame), scale_(static_cast<float>(frame.scale)) {
    for (int j = 0; j < 3; ++j) {
      const Lanes column =
          narrowed({frame.rotation[0][j], frame.rotation[1][j], frame.rotation[2][j]});
      store(column, columns_[j].values);
      store(scale_ * column, scaled_columns_[j].values);
    }
    store(narrowed(frame.translation), translation_.values);
  }

  const RelativeFrame& exact() const { return exact_; }
  float scale() const { return scale_; }

  /// The axes of a box that is aligned with its own model.
  const LaneValues* model_axes() const { return columns_; }

  template <class Node>
  GRAZE_INLINE void move_center_and_size(const Node& node, unsigned lane, MovedBox& box) const {
    box.center =
        plus_product(load(translation_.values), scale_, rotated(broadcast(node.center, lane)));
    for (int i = 0; i < 3; ++i) box.half[i] = scale_ * node.half[i][lane];
    box.size = box.half[0] + box.half[1] + box.half[2];
    box.bulk = bulk_of<Node, float>({{box.half[0], box.half[1], box.half[2]}});
  }

  template <class Node>
  GRAZE_INLINE void move_axes(const Node& node, unsigned lane, MovedBox& box) const {
    for (int i = 0; i < 3; ++i) {
      if constexpr (Node::is_oriented) {
        box.axes[i] = rotated(broadcast(node.axes[i], lane));
      } else {
        box.axes[i] = columns_[i];
      }
    }
  }

  /// Where `point` lies from `origin` of the other frame. It is worked in doubles, so that the
  /// error follows the result and not the size of the models.
  GRAZE_INLINE Float3 offset(const Float3& point, const Float3& origin) const {
    const Point scaled = exact_.scale * Point{point[0], point[1], point[2]};
    Float3 result;
    for (int i = 0; i < 3; ++i) {
      result[i] =
          static_cast<float>(dot(exact_.rotation[i], scaled) + (exact_.translation[i] - origin[i]));
    }
    return result;
  }

  /// The triangles of a packet whose own origin lies at `offset`.
  GRAZE_INLINE TriangleLanes moved(const Packet& packet, const Float3& offset) const {
    TriangleLanes result;
    for (int i = 0; i < 3; ++i) {
      const VectorLanes row{{scaled_columns_[0][i], scaled_columns_[1][i], scaled_columns_[2][i]}};
      for (int corner = 0; corner < 3; ++corner) {
        result[corner][i] = plus_dot(Lanes(offset[i]), row, load(packet.corners[corner]));
      }
    }
    return result;
  }

 private:
  /// Put together in registers: a vector that is loaded from three fresh stores waits for them.
  static GRAZE_INLINE Lanes narrowed(const Point& p) {
    alignas(32) static constexpr float numbers[lane_count] = {0, 1, 2, 3, 4, 5, 6, 7};
    const Lanes lane = load(numbers);
    return select(lane < 1.0F, static_cast<float>(p[0]),
                  select(lane < 2.0F, static_cast<float>(p[1]), static_cast<float>(p[2])));
  }

  GRAZE_INLINE Lanes rotated(const VectorLanes& v) const {
    return dot(v, VectorLanes{{load(columns_[0].values), load(columns_[1].values),
                               load(columns_[2].values)}});
  }

  LaneValues columns_[3];
  LaneValues scaled_columns_[3];
  LaneValues translation_;
  const RelativeFrame& exact_;
  float scale_;
};

/// One leaf's triangles, as rows, in the frame of another leaf, whose triangles are the lanes.
struct MovedLeaf {
  MovedLeaf() = default;
  GRAZE_INLINE MovedLeaf(const Leaf& rows, const FloatFrame& frame, const Leaf& lanes) {
    place(rows, frame, lanes);
  }

  GRAZE_INLINE void place(const Leaf& rows, const FloatFrame& frame, const Leaf& lanes) {
    locate(rows, frame, lanes);
    move(*rows.packet, frame);
  }

  /// The first half of `place`: a long chain of single numbers, which overlaps best with its like.
  GRAZE_INLINE void locate(const Leaf& rows, const FloatFrame& frame, const Leaf& lanes) {
    offset = frame.offset(rows.box.center, lanes.box.center);
    const float row_radius = frame.scale() * std::sqrt(squared_norm(rows.box.half));
    const float lane_radius = std::sqrt(squared_norm(lanes.box.half));
    const float between = std::sqrt(squared_norm(offset));
    width = 2 * std::max(row_radius, lane_radius);
    reach = row_radius + lane_radius + between;
    corner_error =
        float_epsilon * (9 * (row_radius + lane_radius) + 4 * between) + frame.exact().point_slack;
    slack = 20 * float_epsilon * reach + frame.exact().point_slack;
  }

  GRAZE_INLINE void move(const Packet& rows, const FloatFrame& frame) {
    store(frame.moved(rows, offset), corners);
  }

  alignas(32) float corners[3][3][lane_count];
  Float3 offset;
  float width;  // No edge is longer.
  float reach;  // No corner is further than this from the origin, or from the other leaf's corners.
  float corner_error;  // How far the corners of both leaves together may be from their true places.
  float slack;         // The same, once they are projected on a direction.
};

/// `v` along the axes of each of a node's boxes.
template <class Node>
GRAZE_INLINE VectorLanes along_box_axes(const Node& node, const VectorLanes& v) {
  if constexpr (Node::is_oriented) {
    return apply(load(node.axes), v);
  } else {
    return v;
  }
}

/// A moved box, as a, against each box of a node.
template <class Node>
GRAZE_INLINE BoxPair<Lanes> box_pairs(const MovedBox& box, const LaneValues* box_axes,
                                      const Node& node) {
  const Matrix3<Lanes> axes = broadcast_rows(box_axes);
  return {broadcast(box.half),
          load(node.half),
          {{along_box_axes(afresh(node), axes[0]), along_box_axes(afresh(node), axes[1]),
            along_box_axes(afresh(node), axes[2])}},
          apply(axes, load(node.center) - broadcast(box.center))};
}

/// What the tests of a moved box against a node must allow for rounding.
GRAZE_INLINE Lanes box_slack(const RelativeFrame& frame, const BoxPair<Lanes>& pair,
                             const MovedBox& kept) {
  return plus_product(frame.box_slack, frame.size_slack, sum(pair.half_b()) + kept.size);
}

/// Corners along a box's axes.
template <class Rows>
GRAZE_INLINE TriangleLanes along_axes(const Rows& box_axes, const TriangleLanes& corners) {
  const Matrix3<Lanes> axes = broadcast_rows(box_axes);
  return {{apply(axes, corners[0]), apply(axes, corners[1]), apply(axes, corners[2])}};
}

/// The gaps between triangles and boxes along each of the boxes' axes. The corners are given along
/// those axes, from the boxes' centres.
GRAZE_INLINE VectorLanes gaps_to_box(const TriangleLanes& corners, const VectorLanes& half) {
  VectorLanes gaps;
  for (int i = 0; i < 3; ++i) {
    gaps[i] = max(least_of(column(corners, i)), -greatest_of(column(corners, i))) - half[i];
  }
  return gaps;
}

template <class Node>
GRAZE_INLINE unsigned used_lanes(const Node& node) {
  return bits(Lanes(0.0F) <= load(node.half[0]));
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
