// Three-dimensional vectors of any number type: one float, or lanes of them.

#if defined(GRAZE_VECTOR3_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_VECTOR3_HPP
#undef GRAZE_VECTOR3_HPP
#else
#define GRAZE_VECTOR3_HPP
#endif

#include <cmath>

#include "tree/lanes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

// The overloads below would hide these.
using detail::cross;
using detail::dot;
using detail::operator+;
using detail::operator-;
using detail::operator*;
using std::abs;

template <class Number>
GRAZE_INLINE Number plus_product(Number sum, Number a, Number b) {
  return sum + a * b;
}

template <class Number>
GRAZE_INLINE Number minus_product(Number sum, Number a, Number b) {
  return sum - a * b;
}

template <class Element>
struct Triple {
  // Written out, since GCC does not give implicit members the instruction set.
  GRAZE_INLINE Triple() {}
  GRAZE_INLINE Triple(const Element (&e)[3]) : element{e[0], e[1], e[2]} {}
  GRAZE_INLINE Triple(const Triple& other) : element{other[0], other[1], other[2]} {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  GRAZE_INLINE Triple& operator=(const Triple& other) {
    for (int i = 0; i < 3; ++i) element[i] = other[i];
    return *this;
  }

  HWY_INLINE Element& operator[](int i) { return element[i]; }
  HWY_INLINE const Element& operator[](int i) const { return element[i]; }

  Element element[3];
};

template <class Number>
using Vector3 = Triple<Number>;

/// Three rows, or three corners.
template <class Number>
using Matrix3 = Triple<Vector3<Number>>;

using VectorLanes = Vector3<Lanes>;
using TriangleLanes = Matrix3<Lanes>;

GRAZE_INLINE float squared_norm(const Float3& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

constexpr int next(int i) { return i == 2 ? 0 : i + 1; }

template <class Number>
GRAZE_INLINE Vector3<Number> operator+(const Vector3<Number>& a, const Vector3<Number>& b) {
  return {{a[0] + b[0], a[1] + b[1], a[2] + b[2]}};
}

template <class Number>
GRAZE_INLINE Vector3<Number> operator-(const Vector3<Number>& a, const Vector3<Number>& b) {
  return {{a[0] - b[0], a[1] - b[1], a[2] - b[2]}};
}

template <class Number>
GRAZE_INLINE Vector3<Number> operator*(const Number& factor, const Vector3<Number>& v) {
  return {{factor * v[0], factor * v[1], factor * v[2]}};
}

template <class Number>
GRAZE_INLINE Vector3<Number> abs(const Vector3<Number>& v) {
  return {{abs(v[0]), abs(v[1]), abs(v[2])}};
}

template <class Number>
GRAZE_INLINE Number sum(const Vector3<Number>& v) {
  return v[0] + v[1] + v[2];
}

/// start + a . b
template <class Number>
GRAZE_INLINE Number plus_dot(const Number& start, const Vector3<Number>& a,
                             const Vector3<Number>& b) {
  return plus_product(plus_product(plus_product(start, a[0], b[0]), a[1], b[1]), a[2], b[2]);
}

/// start - a . b
template <class Number>
GRAZE_INLINE Number minus_dot(const Number& start, const Vector3<Number>& a,
                              const Vector3<Number>& b) {
  return minus_product(minus_product(minus_product(start, a[0], b[0]), a[1], b[1]), a[2], b[2]);
}

template <class Number>
GRAZE_INLINE Number dot(const Vector3<Number>& a, const Vector3<Number>& b) {
  return plus_product(plus_product(a[0] * b[0], a[1], b[1]), a[2], b[2]);
}

template <class Number>
GRAZE_INLINE Vector3<Number> cross(const Vector3<Number>& a, const Vector3<Number>& b) {
  return {{minus_product(a[1] * b[2], a[2], b[1]), minus_product(a[2] * b[0], a[0], b[2]),
           minus_product(a[0] * b[1], a[1], b[0])}};
}

/// The matrix with these rows, times `v`.
template <class Number>
GRAZE_INLINE Vector3<Number> apply(const Matrix3<Number>& rows, const Vector3<Number>& v) {
  return {{dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}};
}

template <class Number>
GRAZE_INLINE Vector3<Number> column(const Matrix3<Number>& m, int j) {
  return {{m[0][j], m[1][j], m[2][j]}};
}

GRAZE_INLINE VectorLanes select(const LaneMask& mask, const VectorLanes& yes,
                                const VectorLanes& no) {
  return {{select(mask, yes[0], no[0]), select(mask, yes[1], no[1]), select(mask, yes[2], no[2])}};
}

GRAZE_INLINE VectorLanes normal_of(const TriangleLanes& t) {
  return cross(t[1] - t[0], t[2] - t[0]);
}

GRAZE_INLINE Lanes least_of(const VectorLanes& v) { return min(min(v[0], v[1]), v[2]); }
GRAZE_INLINE Lanes greatest_of(const VectorLanes& v) { return max(max(v[0], v[1]), v[2]); }

GRAZE_INLINE Lanes squared_positive_length(const VectorLanes& gaps) {
  const VectorLanes positive{{max(gaps[0], 0.0F), max(gaps[1], 0.0F), max(gaps[2], 0.0F)}};
  return dot(positive, positive);
}

/// Never less than the length, even where its square underflows.
GRAZE_INLINE Lanes length_above(const VectorLanes& v) { return sqrt(dot(v, v) + 0x1p-120F); }

GRAZE_INLINE VectorLanes load(const float (&v)[3][lane_count]) {
  return {{load(v[0]), load(v[1]), load(v[2])}};
}
GRAZE_INLINE Matrix3<Lanes> load(const float (&m)[3][3][lane_count]) {
  return {{load(m[0]), load(m[1]), load(m[2])}};
}

GRAZE_INLINE void store(const VectorLanes& v, float (&values)[3][lane_count]) {
  for (int i = 0; i < 3; ++i) store(v[i], values[i]);
}
GRAZE_INLINE void store(const Matrix3<Lanes>& m, float (&values)[3][3][lane_count]) {
  for (int i = 0; i < 3; ++i) store(m[i], values[i]);
}

/// The first three of `values`, each in every lane.
template <class Floats>
GRAZE_INLINE VectorLanes broadcast(const Floats& values) {
  return {{Lanes(values[0]), Lanes(values[1]), Lanes(values[2])}};
}

template <class Rows>
GRAZE_INLINE Matrix3<Lanes> broadcast_rows(const Rows& rows) {
  return {{broadcast(rows[0]), broadcast(rows[1]), broadcast(rows[2])}};
}

/// What one lane holds, in every lane.
GRAZE_INLINE VectorLanes broadcast(const float (&v)[3][lane_count], unsigned lane) {
  return {{Lanes(v[0][lane]), Lanes(v[1][lane]), Lanes(v[2][lane])}};
}
GRAZE_INLINE Matrix3<Lanes> broadcast(const float (&m)[3][3][lane_count], unsigned lane) {
  return {{broadcast(m[0], lane), broadcast(m[1], lane), broadcast(m[2], lane)}};
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
