#pragma once

// The two ways to choose the node that a new box is put beside.

#include <cstdint>
#include <utility>
#include <vector>

#include "graze/detail/box_node.hpp"

namespace graze::detail {

/// Finds the sibling that adds least to the `side_sum` of all nodes, by branch and bound. A greedy
/// descent would follow any huge box, since that never has to grow.
template <int Dim>
class SideSumSearch {
 public:
  SideSumSearch(const std::vector<BoxNode<Dim>>& nodes, const Aabb<Dim>& box)
      : nodes_(nodes), box_(box), size_(side_sum(box)), steps_left_(8 * nodes[0].height) {
    descend(consider(0, 0));
  }

  std::uint32_t sibling() const { return best_; }

 private:
  struct Option {
    std::uint32_t node;
    double cost;    // Of a new parent here.
    double growth;  // Of this node and those above, if the box goes anywhere below.
  };

  Option consider(std::uint32_t node, double growth_above) {
    const double cost = growth_above + side_sum(nodes_[node].box.merged(box_));
    if (cost < best_cost_) {
      best_cost_ = cost;
      best_ = node;
    }
    return {node, cost, growth_above + side_growth(nodes_[node].box, box_)};
  }

  void descend(const Option& option) {
    const BoxNode<Dim>& node = nodes_[option.node];
    if (node.is_leaf() || option.growth + size_ >= best_cost_ || steps_left_ == 0) return;
    --steps_left_;
    Option first = consider(node.link, option.growth);
    Option second = consider(node.link + 1, option.growth);
    if (std::pair(second.growth, second.cost) < std::pair(first.growth, first.cost)) {
      std::swap(first, second);
    }
    descend(first);
    descend(second);
  }

  const std::vector<BoxNode<Dim>>& nodes_;
  const Aabb<Dim>& box_;
  double size_;
  int steps_left_;  // Keeps the search logarithmic where most boxes overlap.
  std::uint32_t best_ = 0;
  double best_cost_ = unbounded;
};

/// Descends while a child costs no more volume than a new parent does.
template <int Dim>
std::uint32_t sibling_by_volume(const std::vector<BoxNode<Dim>>& nodes, const Aabb<Dim>& box) {
  std::uint32_t at = 0;
  while (!nodes[at].is_leaf()) {
    const BoxNode<Dim>& node = nodes[at];
    const double merged_volume = node.box.merged(box).volume();
    const double growth = merged_volume - node.box.volume();
    const auto cost_of = [&](std::uint32_t child) {
      const Aabb<Dim> grown = nodes[child].box.merged(box);
      return growth + grown.volume() - nodes[child].box.volume() +
             grown.overlap_volume(nodes[child ^ 1].box);
    };
    const std::uint32_t left = node.link, right = left + 1;
    const double left_cost = cost_of(left), right_cost = cost_of(right);
    const double parent_cost = merged_volume + node.box.overlap_volume(box);
    if (parent_cost < left_cost && parent_cost < right_cost) break;
    if (left_cost < right_cost || right_cost < left_cost) {
      at = left_cost < right_cost ? left : right;
    } else {
      // Flat and unbounded boxes have no volume to tell them apart.
      at = side_growth(nodes[right].box, box) < side_growth(nodes[left].box, box) ? right : left;
    }
  }
  return at;
}

}  // namespace graze::detail
