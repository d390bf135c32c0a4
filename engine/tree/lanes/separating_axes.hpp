// The separating-axis test of two boxes, for one pair or for lanes of pairs.

#if defined(GRAZE_SEPARATING_AXES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_SEPARATING_AXES_HPP
#undef GRAZE_SEPARATING_AXES_HPP
#else
#define GRAZE_SEPARATING_AXES_HPP
#endif

#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// Box b, seen from the centre and along the axes of box a. Each of 15 axes has a gap, which is
/// positive where it parts the boxes. The axis of two edges is not normalised, so for parallel
/// edges its gap is rounding noise: only a gap above some slack counts.
template <class Number>
class BoxPair {
 public:
  /// `rotation[i][j]` is a's axis i along b's axis j.
  GRAZE_INLINE BoxPair(const Vector3<Number>& half_a, const Vector3<Number>& half_b,
                       const Matrix3<Number>& rotation, const Vector3<Number>& center_b)
      : half_a_(half_a),
        half_b_(half_b),
        rotation_(rotation),
        center_b_(center_b),
        magnitude_{{abs(rotation[0]), abs(rotation[1]), abs(rotation[2])}} {}

  /// The distance between the centres along an axis of one box.
  GRAZE_INLINE Number offset_along_a(int i) const { return abs(center_b_[i]); }
  GRAZE_INLINE Number offset_along_b(int j) const {
    return abs(dot(column(rotation_, j), center_b_));
  }

  /// The offset at which the boxes touch along that axis.
  GRAZE_INLINE Number reach_along_a(int i) const {
    return plus_dot(half_a_[i], magnitude_[i], half_b_);
  }
  GRAZE_INLINE Number reach_along_b(int j) const {
    return plus_dot(half_b_[j], column(magnitude_, j), half_a_);
  }

  GRAZE_INLINE Number gap_along_face_of_a(int i) const {
    return offset_along_a(i) - reach_along_a(i);
  }
  GRAZE_INLINE Number gap_along_face_of_b(int j) const {
    return offset_along_b(j) - reach_along_b(j);
  }

  /// Along the cross product of a's axis i and b's axis j.
  GRAZE_INLINE Number gap_along_edges(int i, int j) const {
    const int i1 = next(i);
    const int i2 = next(i1);
    const int j1 = next(j);
    const int j2 = next(j1);
    Number gap =
        abs(minus_product(center_b_[i2] * rotation_[i1][j], center_b_[i1], rotation_[i2][j]));
    gap = minus_product(gap, half_a_[i1], magnitude_[i2][j]);
    gap = minus_product(gap, half_a_[i2], magnitude_[i1][j]);
    gap = minus_product(gap, half_b_[j1], magnitude_[i][j2]);
    return minus_product(gap, half_b_[j2], magnitude_[i][j1]);
  }

  /// Along a direction in a's frame, in units of its length, with b on its positive side.
  GRAZE_INLINE Number gap_along(const Vector3<Number>& direction) const {
    const Vector3<Number> in_b{{dot(column(rotation_, 0), direction),
                                dot(column(rotation_, 1), direction),
                                dot(column(rotation_, 2), direction)}};
    return dot(direction, center_b_) - plus_dot(dot(half_a_, abs(direction)), half_b_, abs(in_b));
  }

  GRAZE_INLINE const Vector3<Number>& half_a() const { return half_a_; }
  GRAZE_INLINE const Vector3<Number>& half_b() const { return half_b_; }
  GRAZE_INLINE const Vector3<Number>& center_b() const { return center_b_; }

 private:
  Vector3<Number> half_a_;
  Vector3<Number> half_b_;
  Matrix3<Number> rotation_;
  Vector3<Number> center_b_;
  Matrix3<Number> magnitude_;
};

/// For each axis of a box, whether the other's centre is known to lie between its two faces. No
/// direction that is spanned by such axes can part the boxes.
struct CenterBetween {
  /// Asking costs a comparison. On the last axis it is left out unless it could spare some edges,
  /// which keeps the worst case under 200 operations.
  GRAZE_INLINE bool is_worth_asking(int i) const { return i > 0 || faces[1] || faces[2]; }
  GRAZE_INLINE bool rules_out_edge(int i) const { return faces[next(i)] && faces[next(next(i))]; }
  GRAZE_INLINE bool rules_out_all() const { return faces[0] && faces[1] && faces[2]; }

  bool faces[3];
};

/// RAPID's test of one pair: it stops at the first axis whose gap exceeds `slack`. It also passes
/// over the axes that `CenterBetween` rules out, since half of a walk's pairs overlap.
template <class Number>
GRAZE_INLINE bool boxes_apart(const BoxPair<Number>& pair, const Number& slack) {
  CenterBetween in_a{};
  CenterBetween in_b{};
  // A box that took the frame of a triangle is thinnest along its last axis.
#pragma GCC unroll 3
  for (int i = 2; i >= 0; --i) {
    const Number along_a = pair.offset_along_a(i);
    in_a.faces[i] = in_a.is_worth_asking(i) && pair.half_a()[i] > along_a;
    if (!in_a.faces[i] && along_a - pair.reach_along_a(i) > slack) return true;
    if (in_a.rules_out_all()) return false;

    const Number along_b = pair.offset_along_b(i);
    in_b.faces[i] = in_b.is_worth_asking(i) && pair.half_b()[i] > along_b;
    if (!in_b.faces[i] && along_b - pair.reach_along_b(i) > slack) return true;
    if (in_b.rules_out_all()) return false;
  }
  for (int i = 0; i < 3; ++i) {
    if (in_a.rules_out_edge(i)) continue;
    for (int j = 0; j < 3; ++j) {
      if (!in_b.rules_out_edge(j) && pair.gap_along_edges(i, j) > slack) return true;
    }
  }
  return false;
}

GRAZE_INLINE Lanes widest_face_gap(const BoxPair<Lanes>& pair) {
  VectorLanes gaps;
  for (int i = 0; i < 3; ++i)
    gaps[i] = max(pair.gap_along_face_of_a(i), pair.gap_along_face_of_b(i));
  return greatest_of(gaps);
}

GRAZE_INLINE Lanes widest_edge_gap(const BoxPair<Lanes>& pair) {
  VectorLanes gaps;
  for (int i = 0; i < 3; ++i) {
    gaps[i] = greatest_of(
        {{pair.gap_along_edges(i, 0), pair.gap_along_edges(i, 1), pair.gap_along_edges(i, 2)}});
  }
  return greatest_of(gaps);
}

/// The kept box is mostly the larger, so its own faces part the most.
GRAZE_INLINE Lanes widest_kept_face_gap(const BoxPair<Lanes>& pair) {
  return greatest_of(
      {{pair.gap_along_face_of_a(0), pair.gap_along_face_of_a(1), pair.gap_along_face_of_a(2)}});
}

/// An oriented box's axes run from longest to shortest. Only its flat side and the pairs of long
/// edges repay their cost, the edges most of all on the long, thin triangles of CAD parts.
template <class Node>
GRAZE_INLINE Lanes widest_other_useful_gap(const BoxPair<Lanes>& pair) {
  if constexpr (Node::is_oriented) {
    return max(max(pair.gap_along_edges(0, 0), pair.gap_along_edges(0, 1)),
               max(pair.gap_along_edges(1, 0), pair.gap_along_face_of_b(2)));
  } else {
    return max(widest_edge_gap(pair),
               greatest_of({{pair.gap_along_face_of_b(0), pair.gap_along_face_of_b(1),
                             pair.gap_along_face_of_b(2)}}));
  }
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
