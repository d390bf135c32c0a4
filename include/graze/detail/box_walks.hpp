#pragma once

// The read-only walks of a tree of boxes. Whether two boxes overlap is hard to predict, so the
// searches write every candidate to their stack, and count it only if it does.

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "graze/detail/box_node.hpp"

namespace graze::detail {

/// Calls a visitor and says whether to go on. One that returns nothing always does.
template <class Visitor, class... Arguments>
bool goes_on(Visitor& visit, const Arguments&... arguments) {
  if constexpr (std::is_void_v<decltype(visit(arguments...))>) {
    visit(arguments...);
    return true;
  } else {
    static_assert(std::is_same_v<decltype(visit(arguments...)), bool>,
                  "a visitor returns void or bool");
    return visit(arguments...);
  }
}

/// Calls `visit(node, depth)` from `at` down, and below a node only if it returns true.
template <int Dim, class Visitor>
void walk_nodes(const std::vector<BoxNode<Dim>>& nodes, std::uint32_t at, int depth,
                const Visitor& visit) {
  if (!visit(nodes[at], depth) || nodes[at].is_leaf()) return;
  walk_nodes(nodes, nodes[at].link, depth + 1, visit);
  walk_nodes(nodes, nodes[at].link + 1, depth + 1, visit);
}

/// Calls `visit(id)` for the leaves that overlap `box`, until it returns false.
template <int Dim, class Visitor>
void walk_overlaps(const std::vector<BoxNode<Dim>>& nodes, const Aabb<Dim>& box,
                   const Visitor& visit) {
  if (nodes.empty() || !nodes[0].box.overlaps(box)) return;
  std::array<std::uint32_t, max_tree_height + 1> stack;
  stack[0] = 0;
  for (std::size_t count = 1; count > 0;) {
    const BoxNode<Dim>& node = nodes[stack[--count]];
    if (node.is_leaf()) {
      if (!node.box.is_empty() && !visit(node.link)) return;
      continue;
    }
    for (const std::uint32_t child : {node.link + 1, node.link}) {
      stack[count] = child;
      count += limits_overlap(nodes[child].box, box);
    }
  }
}

/// Calls `visit(id_a, id_b)` for the overlapping leaves of two subtrees. Returns false as soon as
/// `visit` does.
template <int Dim, class Visitor>
bool walk_pairs(const BoxNode<Dim>* nodes_a, std::uint32_t root_a, const BoxNode<Dim>* nodes_b,
                std::uint32_t root_b, const Visitor& visit) {
  struct Pair {
    std::uint32_t a, b;
  };
  // A step lowers the taller side, and puts at most four pairs in the place of one.
  std::array<Pair, 3 * max_tree_height + 1> stack;
  std::size_t count = 0;
  const auto push = [&](std::uint32_t a, std::uint32_t b) {
    stack[count] = {a, b};
    count += limits_overlap(nodes_a[a].box, nodes_b[b].box);
  };
  push(root_a, root_b);
  while (count > 0) {
    const Pair pair = stack[--count];
    const BoxNode<Dim>&a = nodes_a[pair.a], &b = nodes_b[pair.b];
    if (!a.is_leaf() && !b.is_leaf()) {
      push(a.link, b.link);
      push(a.link, b.link + 1);
      push(a.link + 1, b.link);
      push(a.link + 1, b.link + 1);
    } else if (!a.is_leaf()) {
      push(a.link, pair.b);
      push(a.link + 1, pair.b);
    } else if (!b.is_leaf()) {
      push(pair.a, b.link);
      push(pair.a, b.link + 1);
    } else if (!a.box.is_empty() && !b.box.is_empty() && !visit(a.link, b.link)) {
      return false;
    }
  }
  return true;
}

/// The same within one tree: each two leaves part at exactly one node.
template <int Dim, class Visitor>
void walk_own_pairs(const std::vector<BoxNode<Dim>>& nodes, const Visitor& visit) {
  for (const BoxNode<Dim>& node : nodes) {
    if (node.height <= 0) continue;
    if (!walk_pairs(nodes.data(), node.link, nodes.data(), node.link + 1, visit)) return;
  }
}

}  // namespace graze::detail
