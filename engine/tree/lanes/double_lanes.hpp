// A few doubles that act as one number. Each operation rounds as it does on one double, so the same
// formula gives the same bits either way.

#if defined(GRAZE_DOUBLE_LANES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_DOUBLE_LANES_HPP
#undef GRAZE_DOUBLE_LANES_HPP
#else
#define GRAZE_DOUBLE_LANES_HPP
#endif

#include <algorithm>
#include <cmath>

#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

using DoubleTag = hn::CappedTag<double, 4>;
inline constexpr std::size_t double_count = hn::MaxLanes(DoubleTag());

struct Doubles {
  // Written out, since GCC does not give implicit members the instruction set.
  HWY_INLINE Doubles() {}
  HWY_INLINE Doubles(double value) : all(hn::Set(DoubleTag(), value)) {}
  HWY_INLINE Doubles(hn::Vec<DoubleTag> values) : all(values) {}

  hn::Vec<DoubleTag> all;
};

using DoubleMask = hn::Mask<DoubleTag>;

HWY_INLINE Doubles operator+(Doubles a, Doubles b) { return a.all + b.all; }
HWY_INLINE Doubles operator-(Doubles a, Doubles b) { return a.all - b.all; }
HWY_INLINE Doubles operator*(Doubles a, Doubles b) { return a.all * b.all; }
HWY_INLINE Doubles operator/(Doubles a, Doubles b) { return a.all / b.all; }
HWY_INLINE DoubleMask operator<(Doubles a, Doubles b) { return a.all < b.all; }
HWY_INLINE Doubles select(DoubleMask mask, Doubles yes, Doubles no) {
  return hn::IfThenElse(mask, yes.all, no.all);
}
HWY_INLINE Doubles abs(Doubles a) { return hn::Abs(a.all); }

// These have a form for one double too, so that a formula is written once. Of two equal numbers,
// zeros of either sign among them, the first is taken.

HWY_INLINE Doubles root_of(Doubles a) { return hn::Sqrt(a.all); }
HWY_INLINE Doubles with_sign_of(Doubles a, Doubles sign) { return hn::CopySign(a.all, sign.all); }
HWY_INLINE Doubles smaller(Doubles a, Doubles b) { return select(b < a, b, a); }
HWY_INLINE Doubles larger(Doubles a, Doubles b) { return select(a < b, b, a); }
HWY_INLINE double root_of(double a) { return std::sqrt(a); }
HWY_INLINE double with_sign_of(double a, double sign) { return std::copysign(a, sign); }
HWY_INLINE double smaller(double a, double b) { return std::min(a, b); }
HWY_INLINE double larger(double a, double b) { return std::max(a, b); }

template <class Real>
HWY_INLINE Vector3<Real> spread(const Point& p) {
  return {{Real(p.x), Real(p.y), Real(p.z)}};
}

/// Points in memory, one array for each coordinate. `capacity` is a multiple of `double_count`.
template <std::size_t capacity>
struct alignas(32) PointColumns {
  HWY_INLINE void set(std::size_t i, const Point& p) {
    for (int axis = 0; axis < 3; ++axis) values[axis][i] = p[axis];
  }
  HWY_INLINE Point operator[](std::size_t i) const {
    return {values[0][i], values[1][i], values[2][i]};
  }
  HWY_INLINE Vector3<Doubles> load_from(std::size_t i) const {
    return {{hn::Load(DoubleTag(), values[0] + i), hn::Load(DoubleTag(), values[1] + i),
             hn::Load(DoubleTag(), values[2] + i)}};
  }
  HWY_INLINE void store_from(std::size_t i, const Vector3<Doubles>& v) {
    for (int axis = 0; axis < 3; ++axis) hn::Store(v[axis].all, DoubleTag(), values[axis] + i);
  }

  double values[3][capacity];
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
