// Eight floats that act as one number. Highway reads this header, and all with a guard like the one
// below, once for each instruction set.
//
// AVX-512 also takes eight. Two tests side by side in 512 bits gain nothing, because processors
// either run them as two halves or lower their clock.

#if defined(GRAZE_LANES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_LANES_HPP
#undef GRAZE_LANES_HPP
#else
#define GRAZE_LANES_HPP
#endif

#include "tree/lanes/highway_setup.hpp"
#include "tree/tree.hpp"

#include <hwy/highway.h>

// Lanes stay in registers only if every function on them is inlined. Without vectors they fit in no
// register, and eight inlined copies of each operation would take minutes to compile. A file that
// uses these functions only on single floats defines GRAZE_SINGLE_FLOATS first.
#undef GRAZE_INLINE
#if (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128) && !defined(GRAZE_SINGLE_FLOATS)
#define GRAZE_INLINE inline HWY_NOINLINE
#else
#define GRAZE_INLINE HWY_INLINE
#endif

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<float, lane_count>;
inline constexpr int part_size = static_cast<int>(hn::MaxLanes(LaneTag()));
inline constexpr int part_count = lane_count / part_size;

// Evaluates the expression for each part `i`. A loop would be inlined thousands of times before the
// compiler unrolled it.
// NOLINTBEGIN(bugprone-branch-clone,modernize-loop-convert)
#define GRAZE_FOR_PARTS(expression)                                      \
  if constexpr (part_count > 2) {                                        \
    for (int i = 0; i < part_count; ++i) (expression);                   \
  } else {                                                               \
    if constexpr (constexpr int i = 0; i < part_count) (expression);     \
    if constexpr (constexpr int i = part_count - 1; i > 0) (expression); \
  }
// NOLINTEND(bugprone-branch-clone,modernize-loop-convert)

struct Lanes {
  Lanes() = default;

  /// The same value in every lane.
  GRAZE_INLINE Lanes(float value){GRAZE_FOR_PARTS(part[i] = hn::Set(LaneTag(), value))}

  // GCC makes the default copy of a large aggregate through memory, in halves that stall the
  // next load. Copying vector by vector keeps them in registers.
  GRAZE_INLINE Lanes(const Lanes& other) {
    *this = other;
  }
  GRAZE_INLINE Lanes& operator=(const Lanes& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    GRAZE_FOR_PARTS(part[i] = other.part[i])
    return *this;
  }

  hn::Vec<LaneTag> part[part_count];
};

/// The outcome of a comparison in each lane.
struct LaneMask {
  // Written out, since GCC does not give implicit members the instruction set.
  GRAZE_INLINE LaneMask() {}

  hn::Mask<LaneTag> part[part_count];
};

#define GRAZE_EACH_PART(Result, expression)      \
  Result result;                                 \
  GRAZE_FOR_PARTS(result.part[i] = (expression)) \
  return result

/// `values` must be aligned to 32 bytes, here and in `store`.
GRAZE_INLINE Lanes load(const float* values) {
  GRAZE_EACH_PART(Lanes, hn::Load(LaneTag(), values + i * part_size));
}

GRAZE_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, a.part[i] + b.part[i]);
}
GRAZE_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, a.part[i] - b.part[i]);
}
GRAZE_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, a.part[i] * b.part[i]);
}
GRAZE_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, a.part[i] / b.part[i]);
}
GRAZE_INLINE Lanes operator-(const Lanes& a) { GRAZE_EACH_PART(Lanes, hn::Neg(a.part[i])); }
GRAZE_INLINE Lanes abs(const Lanes& a) { GRAZE_EACH_PART(Lanes, hn::Abs(a.part[i])); }
GRAZE_INLINE Lanes sqrt(const Lanes& a) { GRAZE_EACH_PART(Lanes, hn::Sqrt(a.part[i])); }
GRAZE_INLINE Lanes min(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, hn::Min(a.part[i], b.part[i]));
}
GRAZE_INLINE Lanes max(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, hn::Max(a.part[i], b.part[i]));
}

#ifdef GRAZE_FUSED_LANES
GRAZE_INLINE Lanes plus_product(const Lanes& sum, const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, hn::MulAdd(a.part[i], b.part[i], sum.part[i]));
}
GRAZE_INLINE Lanes minus_product(const Lanes& sum, const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(Lanes, hn::NegMulAdd(a.part[i], b.part[i], sum.part[i]));
}
#else
GRAZE_INLINE Lanes plus_product(const Lanes& sum, const Lanes& a, const Lanes& b) {
  return sum + a * b;
}
GRAZE_INLINE Lanes minus_product(const Lanes& sum, const Lanes& a, const Lanes& b) {
  return sum - a * b;
}
#endif

GRAZE_INLINE LaneMask operator<(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(LaneMask, a.part[i] < b.part[i]);
}
GRAZE_INLINE LaneMask operator<=(const Lanes& a, const Lanes& b) {
  GRAZE_EACH_PART(LaneMask, a.part[i] <= b.part[i]);
}
GRAZE_INLINE LaneMask operator>(const Lanes& a, const Lanes& b) { return b < a; }

GRAZE_INLINE LaneMask has_top_bit(const std::int32_t* words) {
  const hn::RebindToSigned<LaneTag> tag;
  GRAZE_EACH_PART(LaneMask,
                  hn::RebindMask(LaneTag(), hn::Load(tag, words + i * part_size) < hn::Zero(tag)));
}

GRAZE_INLINE Lanes select(const LaneMask& mask, const Lanes& yes, const Lanes& no) {
  GRAZE_EACH_PART(Lanes, hn::IfThenElse(mask.part[i], yes.part[i], no.part[i]));
}
GRAZE_INLINE Lanes zero_unless(const LaneMask& mask, const Lanes& yes) {
  GRAZE_EACH_PART(Lanes, hn::IfThenElseZero(mask.part[i], yes.part[i]));
}

#undef GRAZE_EACH_PART

GRAZE_INLINE void store(const Lanes& lanes, float* values){
    GRAZE_FOR_PARTS(hn::Store(lanes.part[i], LaneTag(), values + i * part_size))}

/// One bit a lane, lane 0 lowest.
GRAZE_INLINE unsigned bits(LaneMask mask) {
  unsigned result = 0;
  for (int i = 0; i < part_count; ++i) {
    std::uint8_t bytes[8];
    hn::StoreMaskBits(LaneTag(), mask.part[i], bytes);
    result |= unsigned{bytes[0]} << (i * part_size);
  }
  return result;
}

GRAZE_INLINE float least(const Lanes& lanes) {
  auto low = lanes.part[0];
  for (int i = 1; i < part_count; ++i) low = hn::Min(low, lanes.part[i]);
  return hn::GetLane(hn::MinOfLanes(LaneTag(), low));
}

GRAZE_INLINE float greatest(const Lanes& lanes) { return -least(-lanes); }

GRAZE_INLINE int first_lane(unsigned lanes) { return __builtin_ctz(lanes); }

/// The first lane that holds the least value. No lane may be NaN.
GRAZE_INLINE int least_lane(const Lanes& lanes) { return first_lane(bits(lanes <= least(lanes))); }

GRAZE_INLINE Lanes clamp(const Lanes& value, const Lanes& low, const Lanes& high) {
  return min(max(value, low), high);
}

/// The same object, to be read from memory again. GCC keeps whatever it has once loaded, and with
/// only 16 registers that means a copy on the stack.
template <class Object>
HWY_INLINE const Object& afresh(const Object& object) {
  const Object* address = &object;
  if constexpr (HWY_TARGET == HWY_AVX2) asm volatile("" : "+r"(address));
  return *address;
}

/// Lanes in memory, to be read one at a time.
struct alignas(32) LaneValues {
  LaneValues() = default;
  GRAZE_INLINE LaneValues(const Lanes& lanes) { store(lanes, values); }
  HWY_INLINE float operator[](int lane) const { return values[lane]; }

  float values[lane_count];
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
