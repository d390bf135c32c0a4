#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>
#include <vector>

#include "graze/detail/box_node.hpp"
#include "graze/detail/box_siblings.hpp"
#include "graze/detail/box_split.hpp"

namespace graze::detail {

/// The shape of an `AabbTree`: a height-balanced tree of boxes, whose leaves have small integer
/// ids. Each inner box is exactly the merge of its children's.
template <int Dim>
class BoxHierarchy {
 public:
  using Node = BoxNode<Dim>;

  struct Leaf {
    Aabb<Dim> box;
    std::uint32_t id;
  };

  const std::vector<Node>& nodes() const { return nodes_; }
  int height() const { return nodes_.empty() ? 0 : nodes_[0].height; }
  const Aabb<Dim>& box(std::uint32_t id) const { return nodes_[node_of_[id]].box; }

  std::vector<Leaf> leaves() const {
    std::vector<Leaf> all;
    all.reserve(nodes_.size() / 2);
    for (const Node& node : nodes_) {
      if (node.is_leaf()) all.push_back({node.box, node.link});
    }
    return all;
  }

  void insert(std::uint32_t id, const Aabb<Dim>& box, bool by_volume) {
    if (id >= node_of_.size()) node_of_.resize(id + 1);
    if (nodes_.empty()) {
      nodes_.resize(2);
      put(0, {box, id, 0, 0});
      return;
    }
    const std::uint32_t at =
        by_volume ? sibling_by_volume(nodes_, box) : SideSumSearch<Dim>(nodes_, box).sibling();
    const std::uint32_t pair = new_pair(at);
    put(pair, nodes_[at]);
    put(pair + 1, {box, id, 0, 0});
    nodes_[at].link = pair;
    repair_from(at, by_volume);
  }

  void erase(std::uint32_t id, bool by_volume) {
    const std::uint32_t at = node_of_[id];
    if (at == 0) {
      nodes_.clear();
      free_pairs_.clear();
      return;
    }
    free_pairs_.push_back(at & ~1U);
    const std::uint32_t parent = nodes_[at].parent;
    put(parent, nodes_[at ^ 1]);
    nodes_[at].height = nodes_[at ^ 1].height = -1;
    if (parent != 0) repair_from(nodes_[parent].parent, by_volume);
  }

  void move(std::uint32_t id, const Aabb<Dim>& box, bool by_volume) {
    Node& leaf = nodes_[node_of_[id]];
    if (!by_volume && height() > 0 && neighbourhood(leaf).contains(box)) {
      leaf.box = box;
      repair_from(leaf.parent, by_volume);
    } else {
      erase(id, by_volume);
      insert(id, box, by_volume);
    }
  }

  /// Leaves the boxes above out of date, so `build` must follow.
  void overwrite(std::uint32_t id, const Aabb<Dim>& box) { nodes_[node_of_[id]].box = box; }

  /// Replaces the tree, laying it out depth first.
  void build(const std::vector<Leaf>& all) {
    std::vector<BoxCenter<Dim>> centers;
    centers.reserve(all.size());
    for (const Leaf& leaf : all) {
      centers.push_back(box_center(leaf.box, static_cast<std::uint32_t>(centers.size())));
      if (leaf.id >= node_of_.size()) node_of_.resize(leaf.id + 1);
    }
    nodes_.reserve(2 * all.size());
    nodes_.clear();
    free_pairs_.clear();
    if (all.empty()) return;
    nodes_.resize(2);
    build_at(0, centers, all);
  }

 private:
  // The box of the few dozen leaves around one. Within it, `tighten` finds a moved leaf a good
  // place for much less than a new search costs.
  const Aabb<Dim>& neighbourhood(const Node& leaf) const {
    constexpr int max_height = 6;
    std::uint32_t at = leaf.parent;
    while (at != 0 && nodes_[nodes_[at].parent].height <= max_height) at = nodes_[at].parent;
    return nodes_[at].box;
  }

  // Each level takes at least a quarter off, so this recurses at most 73 deep.
  void build_at(std::uint32_t at, std::span<BoxCenter<Dim>> centers, const std::vector<Leaf>& all) {
    if (centers.size() == 1) {
      const Leaf& leaf = all[centers[0].index];
      put(at, {leaf.box, leaf.id, 0, 0});
      return;
    }
    const std::size_t count = split_centers<Dim>(centers);
    const std::uint32_t pair = new_pair(at);
    nodes_[at].link = pair;
    build_at(pair, centers.first(count), all);
    build_at(pair + 1, centers.subspan(count), all);
    balance(at);
  }

  std::uint32_t new_pair(std::uint32_t parent) {
    auto pair = static_cast<std::uint32_t>(nodes_.size());
    if (free_pairs_.empty()) {
      nodes_.resize(pair + 2);
    } else {
      pair = free_pairs_.back();
      free_pairs_.pop_back();
    }
    nodes_[pair].parent = nodes_[pair + 1].parent = parent;
    return pair;
  }

  // Hangs a subtree at another place, which keeps its own parent.
  void put(std::uint32_t at, const Node& subtree) {
    Node& node = nodes_[at];
    node.box = subtree.box;
    node.link = subtree.link;
    node.height = subtree.height;
    if (node.is_leaf()) {
      node_of_[node.link] = at;
    } else {
      nodes_[node.link].parent = nodes_[node.link + 1].parent = at;
    }
  }

  void swap_subtrees(std::uint32_t a, std::uint32_t b) {
    const Node first = nodes_[a];
    put(a, nodes_[b]);
    put(b, first);
  }

  void refit(std::uint32_t at) {
    Node& node = nodes_[at];
    const Node &left = nodes_[node.link], &right = nodes_[node.link + 1];
    node.box = left.box.merged(right.box);
    node.height = 1 + std::max(left.height, right.height);
  }

  // Refits a node whose children are balanced but may differ by any height, by sinking the shorter
  // into the taller. The result is as tall as the taller child, or one more.
  void balance(std::uint32_t at) {
    const std::uint32_t left = nodes_[at].link;
    const std::uint32_t tall = left + (nodes_[left + 1].height > nodes_[left].height);
    if (nodes_[tall].height - nodes_[tall ^ 1].height > max_height_gap) {
      swap_subtrees(tall ^ 1, child_to_raise(tall));
      balance(tall);
    }
    refit(at);
  }

  // The other child stays, to share a parent with the sibling of `tall`.
  std::uint32_t child_to_raise(std::uint32_t tall) const {
    const std::uint32_t left = nodes_[tall].link, right = left + 1;
    const int gap = nodes_[left].height - nodes_[right].height;
    if (std::abs(gap) == max_height_gap) return gap > 0 ? left : right;
    const Aabb<Dim>& sinking = nodes_[tall ^ 1].box;
    const double beside_left = side_sum(nodes_[left].box.merged(sinking));
    const double beside_right = side_sum(nodes_[right].box.merged(sinking));
    if (beside_left == beside_right) return gap > 0 ? left : right;
    return beside_right < beside_left ? left : right;
  }

  // Swaps a grandchild with its uncle, where that shrinks a child and keeps the balance.
  void tighten(std::uint32_t at) {
    double best_gain = 0;
    std::uint32_t best = 0;
    for (const std::uint32_t child : {nodes_[at].link, nodes_[at].link + 1}) {
      if (nodes_[child].is_leaf()) continue;
      const Node& uncle = nodes_[child ^ 1];
      const double size = side_sum(nodes_[child].box);
      for (const std::uint32_t raised : {nodes_[child].link, nodes_[child].link + 1}) {
        const Node& kept = nodes_[raised ^ 1];
        const int new_height = 1 + std::max(uncle.height, kept.height);
        const double gain = size - side_sum(uncle.box.merged(kept.box));
        if (gain > best_gain && std::abs(uncle.height - kept.height) <= max_height_gap &&
            std::abs(new_height - nodes_[raised].height) <= max_height_gap) {
          best_gain = gain;
          best = raised;
        }
      }
    }
    if (best == 0) return;
    const std::uint32_t child = nodes_[best].parent;
    swap_subtrees(best, child ^ 1);
    refit(child);
    refit(at);
  }

  void repair_from(std::uint32_t at, bool by_volume) {
    for (;; at = nodes_[at].parent) {
      const Node before = nodes_[at];
      balance(at);
      // A tree by volume keeps the shape that its own cost chose.
      if (!by_volume) tighten(at);
      if (at == 0 || (nodes_[at].height == before.height && nodes_[at].box == before.box)) return;
    }
  }

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> node_of_;
  std::vector<std::uint32_t> free_pairs_;
};

}  // namespace graze::detail
