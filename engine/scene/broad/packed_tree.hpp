#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/bounds.hpp"
#include "graze/query.hpp"
#include "scene/broad/box_pack.hpp"

namespace graze::detail {

/// Places in a tree, which come out in order so that memory is read in order.
class PlaceSet {
 public:
  void make_room(std::size_t places) { words_.resize(places / 64 + 1); }
  void insert(std::uint32_t place) { words_[place / 64] |= std::uint64_t{1} << place % 64; }

  /// Empties the set, calling `visit(pack, lanes)` with a bit for each of its places in a pack.
  template <class Visit>
  void drain(const Visit& visit) {
    constexpr std::uint64_t whole_pack = (1U << pack_size) - 1;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(words_[word], 0); bits != 0;) {
        const std::uint32_t first = std::countr_zero(bits) / pack_size * pack_size;
        visit(static_cast<std::uint32_t>((64 * word + first) / pack_size),
              static_cast<unsigned>(bits >> first & whole_pack));
        bits &= ~(whole_pack << first);
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// A tree of eight children a node, with no pointers: box `i` of a level bounds pack `i` of the
/// level below, and the top level is one pack. Edits keep its order and only refit the boxes,
/// until the searches that they slow down would pay for a new order.
///
/// Its items index two arrays that the owner keeps: their boxes, and their places in the tree.
class PackedTree {
 public:
  using Level = std::vector<BoxPack>;

  std::size_t size() const { return items_.size() - holes_; }
  /// The leaves first. There is none in an empty tree.
  const std::vector<Level>& levels() const { return levels_; }
  /// The item at each place, or `no_index` where one was removed.
  const std::vector<std::uint32_t>& items() const { return items_; }

  // No search may run between one of these three and `settle`.

  /// Returns the item's place.
  std::uint32_t insert(std::uint32_t item);
  void remove(std::uint32_t place);
  void touch(std::uint32_t place) {
    ++edits_;
    stale_.insert(place);
  }

  void settle(std::span<const Bounds> boxes, std::span<std::uint32_t> places);

 private:
  /// How much larger a pack of leaves is than when it was put in order.
  struct Growth {
    double first_girth;
    double excess = 0;  // The searches that reach it are more by about this share.
  };

  void make_room();
  void refit(std::span<const Bounds> boxes);
  void refit_parents(std::uint32_t pack, std::uint32_t next_pack);
  void note_growth(std::uint32_t pack, double girth);
  void rebuild(std::span<const Bounds> boxes, std::span<std::uint32_t> places);

  std::vector<Level> levels_;
  std::vector<std::uint32_t> items_;
  std::size_t holes_ = 0;
  PlaceSet stale_;
  std::size_t edits_ = 0;  // Since the last `settle`.

  std::vector<Growth> growth_;
  std::size_t ordered_size_ = 0;
  double usual_girth_ = 0;
  double total_excess_ = 0;
  double waste_ = 0;  // In searches for one box, since the last rebuild.
};

// The searches of a `PackedTree`. None allocates.

/// Finds pairs of boxes within a reach, and gives `take` their places, some at a time. It goes
/// down in batches that are long enough to hide the wait for memory, and short enough for the
/// cache.
template <class Take>
class PairWalk {
 public:
  PairWalk(const PackedTree& tree, double reach, const Take& take)
      : levels_(tree.levels()), size_(tree.items().size()), reach_(reach), take_(take) {}

  /// Each two leaves, once.
  void within_tree() {
    std::size_t count = size_;
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      const BoxPack* packs = levels_[level].data();
      in_batches(
          count,
          [](std::uint32_t box) {
            return IndexPair{box, box / pack_size};
          },
          [&](Pairs pairs) { open(Opening::later_siblings, packs, packs, pairs, level, level); });
      count = levels_[level].size();
    }
  }

  /// The boxes `probe(0)` to `probe(count - 1)` of `probes` as `a`, and the leaves as `b`.
  template <class Probe>
  void against(const BoxPack* probes, std::size_t count, const Probe& probe) {
    if (levels_.empty()) return;
    outer_probes_ = probes;
    in_batches(
        count,
        [&](std::uint32_t i) {
          return IndexPair{probe(i), 0};
        },
        [&](Pairs pairs) { descend(pairs, 0, levels_.size()); });
  }

 private:
  using Pairs = std::span<const IndexPair>;
  static constexpr std::size_t batch = 64;

  template <class Make, class Use>
  static void in_batches(std::size_t count, const Make& make, const Use& use) {
    std::array<IndexPair, batch> pairs;
    for (std::size_t first = 0; first < count; first += batch) {
      const std::size_t size = std::min(batch, count - first);
      for (std::size_t i = 0; i < size; ++i) pairs[i] = make(static_cast<std::uint32_t>(first + i));
      use(Pairs(pairs).first(size));
    }
  }

  void descend(Pairs pairs, std::size_t level_a, std::size_t level_b) {
    if (level_a > level_b) {
      open(Opening::a, levels_[level_b].data(), levels_[level_a - 1].data(), pairs, level_a - 1,
           level_b);
    } else if (level_b > 0) {
      const BoxPack* probes = outer_probes_ != nullptr ? outer_probes_ : levels_[level_a].data();
      open(Opening::b, probes, levels_[level_b - 1].data(), pairs, level_a, level_b - 1);
    } else {
      take_(pairs);
    }
  }

  /// The levels are those of the pairs that come out.
  void open(Opening opening, const BoxPack* probes, const BoxPack* packs, Pairs pairs,
            std::size_t level_a, std::size_t level_b) {
    std::array<IndexPair, batch * pack_size> found;
    for (std::size_t first = 0; first < pairs.size(); first += batch) {
      const Pairs some = pairs.subspan(first, std::min(batch, pairs.size() - first));
      const std::size_t count = open_packs(opening, probes, packs, reach_, some, found.data());
      if (count > 0) descend(Pairs(found).first(count), level_a, level_b);
    }
  }

  const std::vector<PackedTree::Level>& levels_;
  std::size_t size_;
  double reach_;
  const Take& take_;
  const BoxPack* outer_probes_ = nullptr;
};

/// Calls `visit(item)` for the leaves whose `distance_to(box)` is at most `limit`, the nearer
/// first among siblings. `visit` may lower `limit`.
template <class Distance, class Visit>
void walk_nearest(const PackedTree& tree, std::size_t level, std::uint32_t pack,
                  const Distance& distance_to, const double& limit, const Visit& visit) {
  std::array<std::pair<double, std::uint32_t>, pack_size> children;
  std::size_t count = 0;
  for (std::uint32_t lane = 0; lane < pack_size; ++lane) {
    const Bounds box = tree.levels()[level][pack].box(lane);
    if (box.min[0] > box.max[0]) continue;
    const double distance = distance_to(box);
    if (distance > limit) continue;
    std::size_t at = count++;
    for (; at > 0 && children[at - 1].first > distance; --at) children[at] = children[at - 1];
    children[at] = {distance, pack * pack_size + lane};
  }
  for (std::size_t i = 0; i < count && children[i].first <= limit; ++i) {
    if (level == 0) {
      visit(tree.items()[children[i].second]);
    } else {
      walk_nearest(tree, level - 1, children[i].second, distance_to, limit, visit);
    }
  }
}

/// Orders indices into `boxes` so that each aligned run of 8, 64, 512... is a compact cluster.
void put_in_spatial_order(std::span<std::uint32_t> items, std::span<const Bounds> boxes);

}  // namespace graze::detail
