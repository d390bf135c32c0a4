// The separating-axis test of two boxes, for one pair or for lanes of pairs.

#if defined(GRAZE_SEPARATING_AXES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_SEPARATING_AXES_HPP
#undef GRAZE_SEPARATING_AXES_HPP
#else
#define GRAZE_SEPARATING_AXES_HPP
#endif

#include "hierarchy/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// Box b, seen from the centre and along the axes of box a. Each of 15 axes has a gap, which is
/// positive where it parts the boxes. The axis of two edges is not normalised, so for parallel
/// edges its gap is rounding noise: only a gap above some slack counts.
template <class Number>
class BoxPair {
 public:
  /// `rotation[i][j]` is a's axis i along b's axis j.
  HWY_INLINE BoxPair(const Vector3<Number>& half_a, const Vector3<Number>& half_b,
                     const Matrix3<Number>& rotation, const Vector3<Number>& center_b)
      : half_a_(half_a),
        half_b_(half_b),
        rotation_(rotation),
        center_b_(center_b),
        magnitude_{{abs(rotation[0]), abs(rotation[1]), abs(rotation[2])}} {}

  HWY_INLINE Number gap_along_face_of_a(int i) const {
    return abs(center_b_[i]) - plus_dot(half_a_[i], magnitude_[i], half_b_);
  }

  HWY_INLINE Number gap_along_face_of_b(int j) const {
    return abs(dot(column(rotation_, j), center_b_)) -
           plus_dot(half_b_[j], column(magnitude_, j), half_a_);
  }

  /// Along the cross product of a's axis i and b's axis j.
  HWY_INLINE Number gap_along_edges(int i, int j) const {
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
  HWY_INLINE Number gap_along(const Vector3<Number>& direction) const {
    const Vector3<Number> in_b{{dot(column(rotation_, 0), direction),
                                dot(column(rotation_, 1), direction),
                                dot(column(rotation_, 2), direction)}};
    return dot(direction, center_b_) - plus_dot(dot(half_a_, abs(direction)), half_b_, abs(in_b));
  }

  HWY_INLINE const Vector3<Number>& half_a() const { return half_a_; }
  HWY_INLINE const Vector3<Number>& half_b() const { return half_b_; }
  HWY_INLINE const Vector3<Number>& center_b() const { return center_b_; }

 private:
  Vector3<Number> half_a_;
  Vector3<Number> half_b_;
  Matrix3<Number> rotation_;
  Vector3<Number> center_b_;
  Matrix3<Number> magnitude_;
};

/// RAPID's test of one pair: it stops at the first axis whose gap exceeds `slack`.
template <class Number>
HWY_INLINE bool boxes_apart(const BoxPair<Number>& pair, const Number& slack) {
  for (int i = 0; i < 3; ++i) {
    if (pair.gap_along_face_of_a(i) > slack || pair.gap_along_face_of_b(i) > slack) return true;
  }
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      if (pair.gap_along_edges(i, j) > slack) return true;
    }
  }
  return false;
}

HWY_INLINE Lanes widest_face_gap(const BoxPair<Lanes>& pair) {
  VectorLanes gaps;
  for (int i = 0; i < 3; ++i)
    gaps[i] = max(pair.gap_along_face_of_a(i), pair.gap_along_face_of_b(i));
  return greatest_of(gaps);
}

HWY_INLINE Lanes widest_edge_gap(const BoxPair<Lanes>& pair) {
  VectorLanes gaps;
  for (int i = 0; i < 3; ++i) {
    gaps[i] = greatest_of(
        {{pair.gap_along_edges(i, 0), pair.gap_along_edges(i, 1), pair.gap_along_edges(i, 2)}});
  }
  return greatest_of(gaps);
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
