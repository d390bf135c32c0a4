#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "graze/query.hpp"
#include "scene/broad/box_pack.hpp"

namespace graze::detail {

/// Places in a tree, which come out in order so that memory is read in order.
class PlaceSet {
 public:
  void make_room(std::size_t places) { words_.resize(places / 64 + 1); }
  void insert(std::uint32_t place) { words_[place / 64] |= std::uint64_t{1} << place % 64; }

  /// Empties the set, calling `visit(pack, lanes)` with a bit for each of its places in a pack.
  template <class Visit>
  void drain(const Visit& visit) {
    constexpr std::uint64_t whole_pack = (1U << pack_size) - 1;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(words_[word], 0); bits != 0;) {
        const std::uint32_t first = std::countr_zero(bits) / pack_size * pack_size;
        visit(static_cast<std::uint32_t>((64 * word + first) / pack_size),
              static_cast<unsigned>(bits >> first & whole_pack));
        bits &= ~(whole_pack << first);
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// A tree of eight children a node, with no pointers: box `i` of a level bounds pack `i` of the
/// level below, and the top level is one pack. Edits keep its order and only refit the boxes,
/// until the searches that they slow down would pay for a new order.
///
/// Its items index two arrays that the owner keeps: their boxes, and their places in the tree.
class PackedTree {
 public:
  using Level = std::vector<BoxPack>;

  std::size_t size() const { return items_.size() - holes_; }
  /// The leaves first. There is none in an empty tree.
  const std::vector<Level>& levels() const { return levels_; }
  /// The item at each place, or `no_index` where one was removed.
  const std::vector<std::uint32_t>& items() const { return items_; }

  // No search may run between one of these three and `settle`.

  /// Returns the item's place.
  std::uint32_t insert(std::uint32_t item);
  void remove(std::uint32_t place);
  void touch(std::uint32_t place) {
    ++edits_;
    stale_.insert(place);
  }

  void settle(std::span<const Bounds> boxes, std::span<std::uint32_t> places);

 private:
  /// How much larger a pack of leaves is than when it was put in order.
  struct Growth {
    double first_girth;
    double excess = 0;  // The searches that reach it are more by about this share.
  };

  void make_room();
  void refit(std::span<const Bounds> boxes);
  void refit_parents(std::uint32_t pack, std::uint32_t next_pack);
  void note_growth(std::uint32_t pack, double girth);
  void rebuild(std::span<const Bounds> boxes, std::span<std::uint32_t> places);

  std::vector<Level> levels_;
  std::vector<std::uint32_t> items_;
  std::size_t holes_ = 0;
  PlaceSet stale_;
  std::size_t edits_ = 0;  // Since the last `settle`.

  std::vector<Growth> growth_;
  std::size_t ordered_size_ = 0;
  double usual_girth_ = 0;
  double total_excess_ = 0;
  double waste_ = 0;  // In searches for one box, since the last rebuild.
};

}  // namespace graze::detail
