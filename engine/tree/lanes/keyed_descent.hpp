// Walks one tree depth first, and the boxes of each node by rising key. The keys of a node wait on
// the stack as one vector, so nothing is sorted, and no branch depends on how many boxes are met.

#if defined(GRAZE_KEYED_DESCENT_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_KEYED_DESCENT_HPP
#undef GRAZE_KEYED_DESCENT_HPP
#else
#define GRAZE_KEYED_DESCENT_HPP
#endif

#include "tree/lanes/lane_tags.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// The key of a box that is not to be opened.
inline constexpr float closed_key = 0x1p126F;

/// Searches below the node `index`. `search.keys(node)` gives a positive, normal key for each box,
/// and every box whose key is within `search.key_limit()` is opened. `search.test_leaf(node, lane)`
/// may lower that limit.
template <class Node, class Search>
GRAZE_INLINE void descend_by_keys(const Node* nodes, std::uint32_t index, Search& search) {
  LaneValues waiting_keys[max_tree_depth + 1];
  const Node* waiting_nodes[max_tree_depth + 1];
  int depth = 0;
  // It allows for the lane numbers in the keys.
  constexpr float leeway = 1 + 16 * float_epsilon;
  float limit = leeway * search.key_limit();
  const Node* node = nodes + index;
  for (;;) {
    Lanes keys = with_lane_numbers(search.keys(*node));
    for (;;) {
      const float key = least(keys);
      if (key > limit) {
        if (depth == 0) return;
        node = waiting_nodes[--depth];
        keys = load(waiting_keys[depth].values);
        continue;
      }
      keys = select(are_equal(keys, key), closed_key, keys);
      const Child child = node->child[lane_of(key)];
      if (child.is_leaf()) {
        search.test_leaf(*node, lane_of(key));
        limit = leeway * search.key_limit();
        continue;
      }
      store(keys, waiting_keys[depth].values);
      waiting_nodes[depth] = node;
      depth += bits(keys <= limit) != 0 ? 1 : 0;
      node = nodes + child.node();
      break;
    }
  }
}

/// Where a search of a whole tree starts: below the root, whose own box rules out no more than
/// those within it do.
template <class Node>
HWY_INLINE std::uint32_t top_node(const Node* nodes) {
  return nodes[0].child[0].is_leaf() ? 0 : nodes[0].child[0].node();
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
