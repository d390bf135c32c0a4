#include "scene/broad/box_pack.hpp"

#include <array>
#include <bit>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, pack_size> doubles;
constexpr hn::CappedTag<std::uint64_t, pack_size> words;
constexpr std::uint32_t vector_size = hn::MaxLanes(doubles);

/// For each set of lanes, its members in order.
alignas(64) constexpr auto lanes_of_set = [] {
  std::array<std::array<std::uint8_t, pack_size>, 1U << pack_size> table{};
  for (std::uint32_t set = 0; set < table.size(); ++set) {
    for (std::uint32_t lane = 0, count = 0; lane < pack_size; ++lane) {
      if ((set >> lane & 1) != 0) table[set][count++] = lane;
    }
  }
  return table;
}();

/// One bit for each box of `pack` that is near enough to `probe`.
template <bool has_reach>
HWY_INLINE unsigned near_lanes(const Bounds& probe, const BoxPack& pack, double reach) {
  unsigned lanes = 0;
  for (std::uint32_t first = 0; first < pack_size; first += vector_size) {
    auto is_near = hn::FirstN(doubles, vector_size);
    auto squared_gap = hn::Zero(doubles);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const auto probe_min = hn::Set(doubles, probe.min[axis]);
      const auto probe_max = hn::Set(doubles, probe.max[axis]);
      const auto min = hn::Load(doubles, pack.min[axis] + first);
      const auto max = hn::Load(doubles, pack.max[axis] + first);
      const auto gap = hn::Max(hn::Max(probe_min - max, min - probe_max), hn::Zero(doubles));
      squared_gap = squared_gap + gap * gap;
      is_near = hn::And(is_near, hn::And(probe_min <= max, min <= probe_max));
    }
    if (has_reach) is_near = squared_gap <= hn::Set(doubles, reach * reach);
    std::uint8_t bytes[8];
    hn::StoreMaskBits(doubles, is_near, bytes);
    lanes |= unsigned{bytes[0]} << first;
  }
  return lanes;
}

/// Writes a whole pack of pairs and keeps only the first few, so that no branch rests on a test.
template <Opening opening, bool has_reach>
std::size_t open_each(const BoxPack* probes, const BoxPack* packs, double reach,
                      std::span<const IndexPair> pairs, IndexPair* found) {
  constexpr bool opens_a = opening == Opening::a;
  constexpr int shift = opens_a == (std::endian::native == std::endian::little) ? 0 : 32;
  std::size_t count = 0;
  for (const IndexPair pair : pairs) {
    const std::uint32_t probe = opens_a ? pair.b : pair.a;
    const std::uint32_t pack = opens_a ? pair.a : pair.b;
    unsigned lanes =
        near_lanes<has_reach>(probes[probe / pack_size].box(probe % pack_size), packs[pack], reach);
    if (opening == Opening::later_siblings) lanes &= ~1U << probe % pack_size;

    const std::uint64_t first_pair = std::uint64_t{pack * pack_size} << shift | std::uint64_t{probe}
                                                                                    << (32 - shift);
    for (std::uint32_t first = 0; first < pack_size; first += vector_size) {
      const hn::Rebind<std::uint8_t, decltype(words)> bytes;
      const hn::Rebind<std::uint32_t, decltype(words)> halves;
      const auto offsets = hn::PromoteTo(
          words, hn::PromoteTo(halves, hn::LoadU(bytes, lanes_of_set[lanes].data() + first)));
      const auto next = hn::Set(words, first_pair) + hn::ShiftLeft<shift>(offsets);
      hn::StoreU(next, words, reinterpret_cast<std::uint64_t*>(found + count + first));
    }
    count += hwy::PopCount(lanes);
  }
  return count;
}

template <Opening opening>
constexpr auto opener(double reach) {
  return reach > 0 ? open_each<opening, true> : open_each<opening, false>;
}

template <bool has_reach>
void keep_near(std::span<const Bounds> probes, std::span<const Bounds> boxes, double reach,
               BoxSet* sets) {
  constexpr std::uint32_t packs_in_word = 64 / pack_size;
  for (std::size_t first = 0; first < boxes.size(); first += 64) {
    std::array<BoxPack, packs_in_word> packs;
    for (std::uint32_t i = 0; i < std::min<std::size_t>(boxes.size() - first, 64); ++i)
      packs[i / pack_size].set(i % pack_size, boxes[first + i]);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      std::uint64_t& set = sets[i][first / 64];
      const auto end = static_cast<std::uint32_t>(std::bit_width(set));
      std::uint64_t near = 0;
      for (std::uint32_t box = std::countr_zero(set) / pack_size * pack_size; box < end;
           box += pack_size)
        near |= std::uint64_t{near_lanes<has_reach>(probes[i], packs[box / pack_size], reach)}
                << box;
      set &= near;
    }
  }
}

}  // namespace

void keep_near_in_lanes(std::span<const Bounds> probes, std::span<const Bounds> boxes, double reach,
                        BoxSet* sets) {
  (reach > 0 ? keep_near<true> : keep_near<false>)(probes, boxes, reach, sets);
}

std::size_t open_packs_in_lanes(Opening opening, const BoxPack* probes, const BoxPack* packs,
                                double reach, std::span<const IndexPair> pairs, IndexPair* found) {
  const auto open = opening == Opening::a   ? opener<Opening::a>(reach)
                    : opening == Opening::b ? opener<Opening::b>(reach)
                                            : opener<Opening::later_siblings>(reach);
  return open(probes, packs, reach, pairs, found);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

namespace {

/// Widened for the rounding of its square, so that it takes in all that `gap_between` does.
double widened_reach(double reach) { return std::min(reach, longest_reach) * (1 + 0x1p-50); }

}  // namespace

HWY_EXPORT(open_packs_in_lanes);
HWY_EXPORT(keep_near_in_lanes);

void keep_near_boxes(std::span<const Bounds> probes, std::span<const Bounds> boxes, double reach,
                     BoxSet* sets) {
  HWY_DYNAMIC_DISPATCH(keep_near_in_lanes)(probes, boxes, widened_reach(reach), sets);
}

std::size_t open_packs(Opening opening, const BoxPack* probes, const BoxPack* packs, double reach,
                       std::span<const IndexPair> pairs, IndexPair* found) {
  return HWY_DYNAMIC_DISPATCH(open_packs_in_lanes)(opening, probes, packs, widened_reach(reach),
                                                   pairs, found);
}

}  // namespace graze::detail
#endif
