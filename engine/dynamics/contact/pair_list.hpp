#pragma once

// A world's pairs, in the order of their bodies. They are large and many last only a few steps, so
// each stays in its slot, and only a list of those is kept in order.

#include <deque>

#include "base/sort_pairs.hpp"
#include "dynamics/contact/body_pair.hpp"

namespace graze::detail {

class PairList {
 public:
  struct Entry {
    IndexPair bodies;  // The lower index first.
    std::uint32_t slot;
    bool is_sensor;
  };

  std::span<const Entry> entries() const { return entries_; }
  /// Those that the last `update` made.
  std::span<const Entry> added() const { return added_; }
  BodyPair& operator[](const Entry& entry) { return slots_[entry.slot]; }
  const BodyPair& operator[](const Entry& entry) const { return slots_[entry.slot]; }
  BodyPair& operator[](std::size_t index) { return (*this)[entries_[index]]; }

  /// Drops the pairs that are `is_dropped(bodies)`, unless they are among the sorted `wanted`, and
  /// tells `end(pair)` of each. It takes the rest of those from `make(bodies)`.
  template <class IsDropped, class Make, class End>
  void update(std::span<const IndexPair> wanted, const IsDropped& is_dropped, const Make& make,
              const End& end) {
    merged_.clear();
    added_.clear();
    auto old = entries_.begin();
    const auto pass_until = [&](std::uint64_t key) {
      for (; old != entries_.end() && pair_key(old->bodies) < key; ++old) {
        if (!is_dropped(old->bodies)) {
          merged_.push_back(*old);
          continue;
        }
        end((*this)[*old]);
        holes_.push_back(old->slot);
      }
    };
    for (const IndexPair& bodies : wanted) {
      pass_until(pair_key(bodies));
      const bool is_known = old != entries_.end() && pair_key(old->bodies) == pair_key(bodies);
      merged_.push_back(is_known ? *old++ : add(bodies, make(bodies)));
    }
    pass_until(~std::uint64_t{0});
    entries_.swap(merged_);
  }

  /// Puts a pair of the same bodies in one's place.
  void replace(std::size_t index, BodyPair fresh) {
    entries_[index].is_sensor = fresh.is_sensor;
    (*this)[index] = std::move(fresh);
  }

 private:
  Entry add(const IndexPair& bodies, BodyPair&& pair) {
    Entry entry{bodies, static_cast<std::uint32_t>(slots_.size()), pair.is_sensor};
    if (holes_.empty()) {
      slots_.push_back(std::move(pair));
    } else {
      entry.slot = holes_.back();
      holes_.pop_back();
      slots_[entry.slot] = std::move(pair);
    }
    return added_.emplace_back(entry);
  }

  std::vector<Entry> entries_, merged_, added_;
  std::deque<BodyPair> slots_;  // No pair moves while it is listed.
  std::vector<std::uint32_t> holes_;
};

}  // namespace graze::detail
