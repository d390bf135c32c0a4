#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <span>
#include <utility>
#include <vector>

#include "graze/aabb.hpp"
#include "graze/detail/box_hierarchy.hpp"

namespace graze {

/// How an `AabbTree` places a new box. The choice changes its shape and speed, never an answer.
enum class InsertionCost {
  side_sum,  ///< Keep the sum of the sides of all nodes small. It suits flat boxes and points too.
  volume,    ///< At each node take what adds least volume and overlap: left, right or a new parent.
};

/// A changing set of boxes, each with a value, in a binary tree of depth at most 2 log2(size).
///
/// Touching counts as overlapping. Const members may run on many threads at once, and allocate
/// only the lists that they return. Results come in an order that depends on the edits alone.
/// A visitor may return nothing, or a `bool` for whether to go on; it must not edit the tree.
template <int Dim, class Value = std::size_t>
class AabbTree {
 public:
  /// Names a leaf until it is removed, in its tree and in later copies of that tree. Any other
  /// use, like that of a default handle, throws `Error`.
  class Handle {
   public:
    /// Handles can be the keys of a map.
    friend auto operator<=>(const Handle&, const Handle&) = default;

   private:
    friend AabbTree;
    std::uint32_t slot_ = 0;
    std::uint64_t stamp_ = 0;
  };

  /// A box and its value.
  using Entry = std::pair<Aabb<Dim>, Value>;

  /// What `walk` shows of a node.
  struct Node {
    const Aabb<Dim>& box;  ///< The least box around the leaves below.
    int depth;             ///< The root's is 0.
    const Value* value;    ///< Null unless this is a leaf. Every other node has two children.
  };

  /// An empty tree. The cost is `side_sum` unless one is given.
  AabbTree() = default;
  explicit AabbTree(InsertionCost cost) : cost_(cost) {}

  /// The number of leaves.
  std::size_t size() const { return slots_.size() - free_slots_.size(); }
  /// Whether there is no leaf.
  bool empty() const { return size() == 0; }
  /// The depth of the deepest leaf; 0 for a tree of one leaf or none.
  int depth() const { return hierarchy_.height(); }

  /// Whether the handle names a leaf of this tree.
  bool contains(Handle handle) const;
  /// A leaf's box. The reference lasts until the next edit.
  const Aabb<Dim>& box(Handle handle) const { return hierarchy_.box(checked_slot(handle)); }
  /// A leaf's value. The reference lasts until the next edit.
  const Value& value(Handle handle) const { return *slots_[checked_slot(handle)].value; }
  Value& value(Handle handle) { return *slots_[checked_slot(handle)].value; }

  /// The box may be empty or unbounded. Here and in `move` it is copied, so it may be the tree's
  /// own.
  Handle add(Aabb<Dim> box, Value value);  // NOLINT(performance-unnecessary-value-param)
  /// Builds in bulk, which is quicker than adding one by one. The handles are in the same order.
  std::vector<Handle> add_all(std::vector<Entry> entries);
  /// Gives a leaf a new box.
  void move(Handle handle, Aabb<Dim> box);  // NOLINT(performance-unnecessary-value-param)
  /// Gives each leaf its new box, in bulk if they are many. On an `Error`, none has moved.
  void move_all(std::span<const Handle> handles, std::span<const Aabb<Dim>> boxes);
  /// Removes a leaf, which ends its handle.
  void remove(Handle handle);
  /// Removes every leaf.
  void clear() { *this = AabbTree(cost_); }
  /// Builds the tree afresh, in bulk. Handles stay valid.
  void rebuild() { hierarchy_.build(hierarchy_.leaves()); }

  /// Whether any leaf overlaps `box`.
  bool overlaps(const Aabb<Dim>& box) const;
  /// The values of the leaves that overlap `box`.
  std::vector<Value> overlapping(const Aabb<Dim>& box) const;
  /// The values of each two leaves that overlap, once.
  std::vector<std::pair<Value, Value>> overlapping_pairs() const;

  /// Calls `visit(value)` for each leaf that overlaps `box`.
  template <class Visitor>
  void for_each_overlap(const Aabb<Dim>& box, Visitor&& visit) const;
  /// Calls `visit(a, b)` once for each two leaves that overlap.
  template <class Visitor>
  void for_each_pair(Visitor&& visit) const;
  /// Calls `visit(a, b)` for each leaf `a` of this tree that overlaps a leaf `b` of `other`.
  template <class Visitor>
  void for_each_pair(const AabbTree& other, Visitor&& visit) const;
  /// Calls `visit(node)` depth first, parents before children. Here `false` skips only the nodes
  /// below, so that a walk can serve any other query, such as a ray.
  template <class Visitor>
  void walk(Visitor&& visit) const;

 private:
  struct Slot {
    std::uint64_t stamp = 0;
    std::optional<Value> value;
  };

  std::uint32_t checked_slot(Handle handle) const;
  Handle store(Value&& value);
  bool by_volume() const { return cost_ == InsertionCost::volume; }

  detail::BoxHierarchy<Dim> hierarchy_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_slots_;
  InsertionCost cost_ = InsertionCost::side_sum;
};

/// Prints a node a line, indented by depth, with each leaf's value if its type can be printed.
template <int Dim, class Value>
std::ostream& operator<<(std::ostream& out, const AabbTree<Dim, Value>& tree);

}  // namespace graze

#include "graze/detail/aabb_tree_members.hpp"
