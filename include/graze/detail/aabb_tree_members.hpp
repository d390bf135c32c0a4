#pragma once

// Part of graze/aabb_tree.hpp: handles and values, on top of a `BoxHierarchy`.

#include <string>

#include "graze/aabb_tree.hpp"
#include "graze/detail/box_walks.hpp"

namespace graze {
namespace detail {

/// Never 0 and never the same twice in a process, so no handle fits a leaf of another tree.
std::uint64_t new_handle_stamp();
[[noreturn]] void refuse_tree_handle(bool is_default);
void check_tree_size(std::size_t leaves);

/// Whether building afresh is quicker than this many single edits.
inline bool is_bulk_edit(std::size_t edits, std::size_t leaves) { return 10 * edits > leaves; }

}  // namespace detail

template <int Dim, class Value>
bool AabbTree<Dim, Value>::contains(Handle handle) const {
  return handle.stamp_ != 0 && handle.slot_ < slots_.size() &&
         slots_[handle.slot_].stamp == handle.stamp_;
}

template <int Dim, class Value>
std::uint32_t AabbTree<Dim, Value>::checked_slot(Handle handle) const {
  if (!contains(handle)) detail::refuse_tree_handle(handle.stamp_ == 0);
  return handle.slot_;
}

template <int Dim, class Value>
auto AabbTree<Dim, Value>::store(Value&& value) -> Handle {
  if (free_slots_.empty()) {
    slots_.emplace_back();
    free_slots_.push_back(static_cast<std::uint32_t>(slots_.size() - 1));
  }
  Handle handle;
  handle.slot_ = free_slots_.back();
  Slot& slot = slots_[handle.slot_];
  slot.value.emplace(std::move(value));
  slot.stamp = handle.stamp_ = detail::new_handle_stamp();
  free_slots_.pop_back();
  return handle;
}

template <int Dim, class Value>
auto AabbTree<Dim, Value>::add(Aabb<Dim> box, Value value) -> Handle {
  detail::check_tree_size(size() + 1);
  const Handle handle = store(std::move(value));
  hierarchy_.insert(handle.slot_, box, by_volume());
  return handle;
}

template <int Dim, class Value>
auto AabbTree<Dim, Value>::add_all(std::vector<Entry> entries) -> std::vector<Handle> {
  detail::check_tree_size(size() + entries.size());
  std::vector<Handle> handles;
  handles.reserve(entries.size());
  if (!detail::is_bulk_edit(entries.size(), size())) {
    for (Entry& entry : entries) handles.push_back(add(entry.first, std::move(entry.second)));
    return handles;
  }
  auto leaves = hierarchy_.leaves();
  leaves.reserve(size() + entries.size());
  for (Entry& entry : entries) {
    handles.push_back(store(std::move(entry.second)));
    leaves.push_back({entry.first, handles.back().slot_});
  }
  hierarchy_.build(leaves);
  return handles;
}

template <int Dim, class Value>
void AabbTree<Dim, Value>::move(Handle handle, Aabb<Dim> box) {
  hierarchy_.move(checked_slot(handle), box, by_volume());
}

template <int Dim, class Value>
void AabbTree<Dim, Value>::move_all(std::span<const Handle> handles,
                                    std::span<const Aabb<Dim>> boxes) {
  detail::check_same_count(boxes.size(), handles.size(), "handles");
  for (const Handle handle : handles) checked_slot(handle);
  if (!detail::is_bulk_edit(handles.size(), size())) {
    for (std::size_t i = 0; i < handles.size(); ++i) move(handles[i], boxes[i]);
    return;
  }
  for (std::size_t i = 0; i < handles.size(); ++i) hierarchy_.overwrite(handles[i].slot_, boxes[i]);
  rebuild();
}

template <int Dim, class Value>
void AabbTree<Dim, Value>::remove(Handle handle) {
  free_slots_.push_back(checked_slot(handle));
  hierarchy_.erase(handle.slot_, by_volume());
  slots_[handle.slot_].stamp = 0;
  slots_[handle.slot_].value.reset();
}

template <int Dim, class Value>
bool AabbTree<Dim, Value>::overlaps(const Aabb<Dim>& box) const {
  bool found = false;
  for_each_overlap(box, [&](const Value&) {
    found = true;
    return false;
  });
  return found;
}

template <int Dim, class Value>
std::vector<Value> AabbTree<Dim, Value>::overlapping(const Aabb<Dim>& box) const {
  std::vector<Value> values;
  for_each_overlap(box, [&](const Value& found) { values.push_back(found); });
  return values;
}

template <int Dim, class Value>
std::vector<std::pair<Value, Value>> AabbTree<Dim, Value>::overlapping_pairs() const {
  std::vector<std::pair<Value, Value>> pairs;
  for_each_pair([&](const Value& a, const Value& b) { pairs.emplace_back(a, b); });
  return pairs;
}

template <int Dim, class Value>
template <class Visitor>
void AabbTree<Dim, Value>::for_each_overlap(const Aabb<Dim>& box, Visitor&& visit) const {
  detail::walk_overlaps(hierarchy_.nodes(), box, [&](std::uint32_t slot) {
    return detail::goes_on(visit, *slots_[slot].value);
  });
}

template <int Dim, class Value>
template <class Visitor>
void AabbTree<Dim, Value>::for_each_pair(Visitor&& visit) const {
  detail::walk_own_pairs(hierarchy_.nodes(), [&](std::uint32_t a, std::uint32_t b) {
    return detail::goes_on(visit, *slots_[a].value, *slots_[b].value);
  });
}

template <int Dim, class Value>
template <class Visitor>
void AabbTree<Dim, Value>::for_each_pair(const AabbTree& other, Visitor&& visit) const {
  if (empty() || other.empty()) return;
  const auto visit_slots = [&](std::uint32_t a, std::uint32_t b) {
    return detail::goes_on(visit, *slots_[a].value, *other.slots_[b].value);
  };
  detail::walk_pairs(hierarchy_.nodes().data(), 0, other.hierarchy_.nodes().data(), 0, visit_slots);
}

template <int Dim, class Value>
template <class Visitor>
void AabbTree<Dim, Value>::walk(Visitor&& visit) const {
  if (empty()) return;
  detail::walk_nodes(hierarchy_.nodes(), 0, 0, [&](const detail::BoxNode<Dim>& node, int level) {
    const Value* held = node.is_leaf() ? &*slots_[node.link].value : nullptr;
    return detail::goes_on(visit, Node{node.box, level, held});
  });
}

template <int Dim, class Value>
std::ostream& operator<<(std::ostream& out, const AabbTree<Dim, Value>& tree) {
  if (tree.empty()) return out << "empty tree\n";
  tree.walk([&](const typename AabbTree<Dim, Value>::Node& node) {
    out << std::string(2 * static_cast<std::size_t>(node.depth), ' ') << node.box;
    if constexpr (requires { out << *node.value; }) {
      if (node.value) out << ": " << *node.value;
    }
    out << '\n';
  });
  return out;
}

}  // namespace graze
