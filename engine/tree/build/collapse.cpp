#include "tree/build/hierarchy.hpp"

#include <algorithm>
#include <limits>

namespace graze::detail {
namespace {

/// The best ways to cover one group, by the number of lanes that it may take, less one.
struct Covers {
  std::array<float, lane_count> cost{};
  std::array<std::uint8_t, lane_count> first_child_lanes{};
};

class Planner {
 public:
  explicit Planner(const Hierarchy& hierarchy)
      : groups_(hierarchy.groups), covers_(groups_.size()) {
    for (std::size_t i = groups_.size(); i-- > 0;) {
      if (!groups_[i].is_leaf()) find_covers(i);
    }
  }

  std::vector<NodePlan> plan() const {
    std::vector<NodePlan> nodes(1);
    add_boxes(0, 1, nodes[0]);
    add_children(0, nodes);
    return nodes;
  }

 private:
  void find_covers(std::size_t group) {
    const Covers& first = covers_[group + 1];
    const Covers& second = covers_[groups_[group].second_child];
    Covers& covers = covers_[group];
    for (int lanes = 2; lanes <= lane_count; ++lanes) {
      float best = std::numeric_limits<float>::infinity();
      int best_share = 1;
      for (int share = 1; share < lanes; ++share) {
        const float cost = first.cost[share - 1] + second.cost[lanes - share - 1];
        best_share = cost < best ? share : best_share;
        best = std::min(cost, best);
      }
      covers.cost[lanes - 1] = best;
      covers.first_child_lanes[lanes - 1] = static_cast<std::uint8_t>(best_share);
    }
    // In a single lane the group is a node of its own, visited about as often as it is large.
    covers.cost[0] =
        groups_[group].moments.squared_radius() + 0x1p-100F + covers.cost[lane_count - 1];
  }

  void add_boxes(std::uint32_t group, int lanes, NodePlan& node) const {
    if (lanes == 1 || groups_[group].is_leaf()) {
      node.group[node.size++] = group;
      return;
    }
    const int share = covers_[group].first_child_lanes[lanes - 1];
    add_boxes(group + 1, share, node);
    add_boxes(groups_[group].second_child, lanes - share, node);
  }

  void add_children(std::size_t parent, std::vector<NodePlan>& nodes) const {
    for (int lane = 0; lane < nodes[parent].size; ++lane) {
      const std::uint32_t group = nodes[parent].group[lane];
      if (groups_[group].is_leaf()) continue;
      const auto child = static_cast<std::uint32_t>(nodes.size());
      nodes[parent].child_node[lane] = child;
      add_boxes(group, lane_count, nodes.emplace_back());
      add_children(child, nodes);
    }
  }

  const std::vector<Hierarchy::Group>& groups_;
  std::vector<Covers> covers_;
};

}  // namespace

std::vector<NodePlan> collapse(const Hierarchy& hierarchy) { return Planner(hierarchy).plan(); }

}  // namespace graze::detail
