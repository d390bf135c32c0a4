#include "scene/broad/few_bodies.hpp"

#include <bit>

namespace graze::detail {
namespace {

void add_to_set(BoxSet& set, std::uint32_t slot, bool is_member) {
  set[slot / 64] |= std::uint64_t{is_member} << slot % 64;
}

/// Calls `take(probe, other)` for each body of `probes`, and those of its set that are near it.
template <class Take>
void for_each_near_in_sets(const BodyTable& probes, const BodyTable& others, double reach,
                           BoxSet* sets, const Take& take) {
  keep_near_boxes(probes.boxes(), others.boxes(), reach, sets);
  for (std::uint32_t probe = 0; probe < probes.slot_count(); ++probe) {
    for (std::uint32_t word = 0; word < sets[probe].size(); ++word) {
      for (std::uint64_t bits = sets[probe][word]; bits != 0; bits &= bits - 1) {
        const std::uint32_t other = 64 * word + std::countr_zero(bits);
        const bool boxes_tell =
            !probes.traits(probe).is_unbounded && !others.traits(other).is_unbounded;
        if (boxes_tell || Region(probes.view(probe)).gap_to(Region(others.view(other))) <= reach)
          take(probe, other);
      }
    }
  }
}

}  // namespace

void find_pairs_of_few(const BodyTable& table, double reach, std::vector<IndexPair>& found) {
  std::array<BoxSet, box_set_size> sets;
  BoxSet live{}, moving{};  // Of the slots so far.
  for (std::uint32_t slot = 0; slot < table.slot_count(); ++slot) {
    const BodyTable::Traits traits = table.traits(slot);
    const bool moves = !traits.is_static || table.pairs_static_bodies();
    for (std::size_t word = 0; word < live.size(); ++word) {
      sets[slot][word] =
          traits.is_live ? (moves ? live : moving)[word] & ~table.ignored_word(slot, word) : 0;
    }
    add_to_set(live, slot, traits.is_live);
    add_to_set(moving, slot, traits.is_live && moves);
  }
  for_each_near_in_sets(table, table, reach, sets.data(), [&](std::uint32_t a, std::uint32_t b) {
    if (table.label(a).accepts(table.label(b))) found.push_back({a, b});
  });
}

void find_pairs_of_few(const BodyTable& a, const BodyTable& b, double reach,
                       std::vector<IndexPair>& found) {
  const bool is_swapped = a.slot_count() > b.slot_count();
  const BodyTable &probes = is_swapped ? b : a, &others = is_swapped ? a : b;
  BoxSet live{};
  for (std::uint32_t slot = 0; slot < others.slot_count(); ++slot)
    add_to_set(live, slot, others.is_live(slot));
  std::array<BoxSet, box_set_size> sets;
  for (std::uint32_t slot = 0; slot < probes.slot_count(); ++slot)
    sets[slot] = probes.is_live(slot) ? live : BoxSet{};
  for_each_near_in_sets(
      probes, others, reach, sets.data(), [&](std::uint32_t probe, std::uint32_t other) {
        found.push_back(is_swapped ? IndexPair{other, probe} : IndexPair{probe, other});
      });
}

}  // namespace graze::detail
