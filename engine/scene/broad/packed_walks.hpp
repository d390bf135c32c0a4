#pragma once

// The searches of a `PackedTree`. None allocates.

#include <algorithm>
#include <array>
#include <utility>

#include "scene/broad/packed_tree.hpp"

namespace graze::detail {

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

}  // namespace graze::detail
