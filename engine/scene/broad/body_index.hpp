#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scene/body_table.hpp"
#include "scene/broad/packed_tree.hpp"

namespace graze::detail {

/// Finds bodies by where they are. Moving and static bodies have a tree each, and unbounded ones
/// are only listed. Searches append slots, in an order that depends on the edits.
class BodyIndex {
 public:
  /// Catches up with the table's edited slots.
  void update(const BodyTable& table);

  /// The pairs within `reach` that pass the table's filters.
  void find_pairs(const BodyTable& table, double reach, std::vector<IndexPair>& found) const;
  /// Those of them that overlap and have a body in `slots`.
  void find_pairs_of(const BodyTable& table, const SlotSet& slots,
                     std::vector<IndexPair>& found) const;
  /// The pairs within `reach` of a body here, `a`, and one in another index. No filter applies.
  void find_pairs_with(const BodyIndex& other, double reach, std::vector<IndexPair>& found) const;
  /// Whether it is quicker to find all pairs than those of so many bodies.
  bool is_most(const BodyTable& table, std::size_t bodies) const;

  /// The bodies within `reach` of a region.
  void find_near(const Region& region, double reach, std::vector<std::uint32_t>& found) const;

  /// Calls `visit(slot)` for each unbounded body, and then as `walk_nearest` does.
  template <class Distance, class Visit>
  void visit_nearest(const Distance& distance_to, const double& limit, const Visit& visit) const {
    for (const Unbounded& body : unbounded_) visit(body.slot);
    walk_trees(distance_to, limit, visit);
  }

 private:
  /// The first two index the trees.
  enum Home : std::uint8_t { moving_tree, static_tree, unbounded_list, nowhere };

  struct Unbounded {
    std::uint32_t slot;
    Region region;
  };

  template <class Distance, class Visit>
  void walk_trees(const Distance& distance_to, const double& limit, const Visit& visit) const {
    for (const PackedTree& tree : trees_) {
      if (tree.size() > 0)
        walk_nearest(tree, tree.levels().size() - 1, 0, distance_to, limit, visit);
    }
  }

  std::array<PackedTree, 2> trees_;
  std::vector<Unbounded> unbounded_;
  std::vector<Home> homes_;            // By slot.
  std::vector<std::uint32_t> places_;  // By slot, in its tree.
};

}  // namespace graze::detail
