// Whole numbers in lanes, by themselves or riding in floats, and the masks that sort them.

#if defined(GRAZE_LANE_TAGS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_LANE_TAGS_HPP
#undef GRAZE_LANE_TAGS_HPP
#else
#define GRAZE_LANE_TAGS_HPP
#endif

#include <bit>

#include "tree/lanes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

using WordTag = hn::RebindToUnsigned<LaneTag>;

GRAZE_INLINE void store_where(const LaneMask& mask, std::uint32_t word, std::uint32_t* values) {
  const WordTag tag;
  GRAZE_FOR_PARTS(hn::Store(hn::IfThenElse(hn::RebindMask(tag, mask.part[i]), hn::Set(tag, word),
                                           hn::Load(tag, values + i * part_size)),
                            tag, values + i * part_size))
}

/// A normal float that stands for an index below 2^30, to be compared for equality.
HWY_INLINE float tag_of(std::uint32_t index) { return std::bit_cast<float>(index + (1U << 28)); }

GRAZE_INLINE LaneMask both(const LaneMask& a, const LaneMask& b) {
  LaneMask result;
  GRAZE_FOR_PARTS(result.part[i] = hn::And(a.part[i], b.part[i]))
  return result;
}

GRAZE_INLINE LaneMask are_equal(const Lanes& a, const Lanes& b) {
  LaneMask result;
  GRAZE_FOR_PARTS(result.part[i] = a.part[i] == b.part[i])
  return result;
}

GRAZE_INLINE LaneMask any_of(const LaneMask& a, const LaneMask& b, const LaneMask& c) {
  LaneMask result;
  GRAZE_FOR_PARTS(result.part[i] = hn::Or(hn::Or(a.part[i], b.part[i]), c.part[i]))
  return result;
}

/// Positive, normal floats with the number of their lane in their last three bits. No two are then
/// equal, and the least tells where it is. Each changes by at most 14 roundings.
GRAZE_INLINE Lanes with_lane_numbers(const Lanes& keys) {
  const WordTag words;
  const auto last_bits = hn::Set(words, lane_count - 1);
  Lanes result;
  GRAZE_FOR_PARTS(result.part[i] = hn::BitCast(
                      LaneTag(), hn::Or(hn::AndNot(last_bits, hn::BitCast(words, keys.part[i])),
                                        hn::Iota(words, i * part_size))))
  return result;
}

HWY_INLINE unsigned lane_of(float key) { return std::bit_cast<std::uint32_t>(key) % lane_count; }

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
