#include "scene/broad/body_index.hpp"

#include <bit>

namespace graze::detail {
namespace {

/// For a `PairWalk`: turns places into slots, and keeps the pairs that `is_wanted`.
template <class IsWanted>
auto pair_collector(const PackedTree& tree_a, const PackedTree& tree_b, const IsWanted& is_wanted,
                    std::vector<IndexPair>& found) {
  return [&, items_a = tree_a.items().data(),
          items_b = tree_b.items().data()](std::span<const IndexPair> pairs) {
    std::size_t count = found.size();
    found.resize(count + pairs.size());
    for (const IndexPair places : pairs) {
      const IndexPair slots{items_a[places.a], items_b[places.b]};
      found[count] = slots;
      count += is_wanted(slots.a, slots.b) ? 1 : 0;
    }
    found.resize(count);
  };
}

std::uint32_t same_place(std::uint32_t place) { return place; }

/// Each leaf of the smaller tree searches the larger.
template <class IsWanted>
void find_between(const PackedTree& a, const PackedTree& b, double reach, const IsWanted& is_wanted,
                  std::vector<IndexPair>& found) {
  if (a.size() == 0 || b.size() == 0) return;
  const bool is_swapped = a.size() > b.size();
  const PackedTree& seekers = is_swapped ? b : a;
  const PackedTree& searched = is_swapped ? a : b;
  const auto is_wanted_so = [&](std::uint32_t seeker, std::uint32_t other) {
    return is_swapped ? is_wanted(other, seeker) : is_wanted(seeker, other);
  };
  const std::size_t first = found.size();
  PairWalk(searched, reach, pair_collector(seekers, searched, is_wanted_so, found))
      .against(seekers.levels()[0].data(), seekers.items().size(), same_place);
  for (std::size_t i = first; is_swapped && i < found.size(); ++i)
    std::swap(found[i].a, found[i].b);
}

}  // namespace

void BodyIndex::update(const BodyTable& table) {
  homes_.resize(table.slot_count(), nowhere);
  places_.resize(table.slot_count());
  for (const std::uint32_t slot : table.edited.members()) {
    const Home old_home = homes_[slot];
    const BodyTable::Traits traits = table.traits(slot);
    const Home home = !traits.is_live       ? nowhere
                      : traits.is_unbounded ? unbounded_list
                      : traits.is_static    ? static_tree
                                            : moving_tree;
    if (home == old_home && home < unbounded_list) {
      trees_[home].touch(places_[slot]);
      continue;
    }
    if (old_home < unbounded_list) trees_[old_home].remove(places_[slot]);
    if (old_home == unbounded_list)
      std::erase_if(unbounded_, [slot](const Unbounded& body) { return body.slot == slot; });
    if (home < unbounded_list) places_[slot] = trees_[home].insert(slot);
    if (home == unbounded_list) unbounded_.push_back({slot, Region(table.view(slot))});
    homes_[slot] = home;
  }
  for (PackedTree& tree : trees_) tree.settle(table.boxes(), places_);
}

void BodyIndex::find_pairs(const BodyTable& table, double reach,
                           std::vector<IndexPair>& found) const {
  const auto is_wanted = [&](std::uint32_t a, std::uint32_t b) {
    return table.accept_each_other(a, b);
  };
  const PackedTree& moving = trees_[moving_tree];
  const PackedTree& still = trees_[static_tree];
  PairWalk(moving, reach, pair_collector(moving, moving, is_wanted, found)).within_tree();
  if (table.pairs_static_bodies())
    PairWalk(still, reach, pair_collector(still, still, is_wanted, found)).within_tree();
  find_between(moving, still, reach, is_wanted, found);

  std::vector<std::uint32_t> near;
  for (const auto& [slot, region] : unbounded_) {
    near.clear();
    find_near(region, reach, near);
    for (const std::uint32_t other : near) {
      if ((homes_[other] != unbounded_list || slot < other) && table.is_pair(slot, other))
        found.push_back({slot, other});
    }
  }
}

void BodyIndex::find_pairs_of(const BodyTable& table, const SlotSet& slots,
                              std::vector<IndexPair>& found) const {
  // A pair with both bodies in the set turns up twice.
  const auto is_wanted = [&](std::uint32_t a, std::uint32_t b) {
    return ((a < b) | !slots.contains(b)) & table.accept_each_other(a, b);
  };
  std::array<PlaceSet, 2> places;
  for (const Home home : {moving_tree, static_tree})
    places[home].make_room(trees_[home].items().size());
  std::vector<std::uint32_t> near;
  for (const std::uint32_t slot : slots.members()) {
    if (homes_[slot] == unbounded_list) {
      near.clear();
      find_near(Region(table.view(slot)), 0, near);
      for (const std::uint32_t other : near) {
        if (is_wanted(slot, other) && table.is_pair(slot, other)) found.push_back({slot, other});
      }
    } else if (homes_[slot] != nowhere) {
      places[homes_[slot]].insert(places_[slot]);
      for (const Unbounded& other : unbounded_) {
        if (other.region.gap_to(table.boxes()[slot]) == 0 && is_wanted(slot, other.slot) &&
            table.is_pair(slot, other.slot))
          found.push_back({slot, other.slot});
      }
    }
  }

  std::vector<std::uint32_t> probes;
  probes.reserve(slots.members().size());
  for (const Home from : {moving_tree, static_tree}) {
    probes.clear();
    places[from].drain([&](std::uint32_t pack, unsigned lanes) {
      for (; lanes != 0; lanes &= lanes - 1)
        probes.push_back(pack * pack_size + std::countr_zero(lanes));
    });
    for (const Home to : {moving_tree, static_tree}) {
      const bool is_skipped = from == static_tree && to == from && !table.pairs_static_bodies();
      if (probes.empty() || is_skipped) continue;
      PairWalk(trees_[to], 0, pair_collector(trees_[from], trees_[to], is_wanted, found))
          .against(trees_[from].levels()[0].data(), probes.size(),
                   [&](std::uint32_t i) { return probes[i]; });
    }
  }
}

void BodyIndex::find_pairs_with(const BodyIndex& other, double reach,
                                std::vector<IndexPair>& found) const {
  for (const PackedTree& a : trees_) {
    for (const PackedTree& b : other.trees_)
      find_between(
          a, b, reach, [](std::uint32_t, std::uint32_t) { return true; }, found);
  }
  std::vector<std::uint32_t> near;
  for (const auto& [a, region] : unbounded_) {
    near.clear();
    other.find_near(region, reach, near);
    for (const std::uint32_t b : near) found.push_back({a, b});
  }
  for (const auto& [b, region] : other.unbounded_) {
    near.clear();
    find_near(region, reach, near);
    for (const std::uint32_t a : near) {
      if (homes_[a] != unbounded_list) found.push_back({a, b});
    }
  }
}

bool BodyIndex::is_most(const BodyTable& table, std::size_t bodies) const {
  // A search from the root costs about three times a body's share of a walk within the tree.
  return 3 * bodies >= (table.pairs_static_bodies() ? table.size() : trees_[moving_tree].size());
}

void BodyIndex::find_near(const Region& region, double reach,
                          std::vector<std::uint32_t>& found) const {
  for (const Unbounded& body : unbounded_) {
    if (region.gap_to(body.region) <= reach) found.push_back(body.slot);
  }
  if (region.has_plane()) {
    walk_trees([&](const Bounds& box) { return region.gap_to(box); }, reach,
               [&](std::uint32_t slot) { found.push_back(slot); });
    return;
  }
  BoxPack probe;
  probe.set(0, region.bounds());
  for (const PackedTree& tree : trees_) {
    const auto take = [&](std::span<const IndexPair> pairs) {
      for (const IndexPair pair : pairs) found.push_back(tree.items()[pair.b]);
    };
    PairWalk(tree, reach, take).against(&probe, 1, same_place);
  }
}

}  // namespace graze::detail
