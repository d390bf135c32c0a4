#pragma once

// Turns sets of lanes into lists. A loop over a set mispredicts its end every time, and a loop over
// the list of a whole batch only once.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "tree/tree.hpp"

namespace graze::detail {

/// How many steps of a walk are taken together.
inline constexpr int batch_size = 32;

/// Times a byte, this gives that byte eight times.
inline constexpr std::uint64_t each_byte = 0x0101010101010101;

/// For each set of lanes, their numbers packed to the front.
inline constexpr auto packed_lanes = [] {
  std::array<std::array<std::uint8_t, lane_count>, all_lanes + 1> table{};
  for (unsigned lanes = 0; lanes <= all_lanes; ++lanes) {
    int count = 0;
    for (std::uint8_t lane = 0; lane < lane_count; ++lane) {
      if ((lanes >> lane & 1) != 0) table[lanes][count++] = lane;
    }
  }
  return table;
}();

/// Lanes of the items of a batch, each as `item * lane_count + lane`.
class LaneList {
 public:
  [[gnu::always_inline]] void add(unsigned item, unsigned lanes) {
    const std::uint64_t entries =
        std::bit_cast<std::uint64_t>(packed_lanes[lanes]) + each_byte * lane_count * item;
    std::memcpy(entries_ + size_, &entries, sizeof entries);
    size_ += std::popcount(lanes);
  }

  const std::uint8_t* begin() const { return entries_; }
  const std::uint8_t* end() const { return entries_ + size_; }

 private:
  static_assert(batch_size * lane_count <= 256);
  std::uint8_t entries_[batch_size * lane_count];
  std::size_t size_ = 0;
};

}  // namespace graze::detail
