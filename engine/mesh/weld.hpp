#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "graze/mesh.hpp"
#include "mesh/sample.hpp"

namespace graze::detail {

/// Numbers distinct positions in the order in which they are first seen.
template <class Position>
class DistinctPositions {
 public:
  /// For up to `most` of them.
  explicit DistinctPositions(std::size_t most)
      : slots_(std::bit_ceil(most + most / 2 + 1), unused) {}

  /// A new position is added.
  std::uint32_t number_of(const Position& position) {
    std::uint64_t hash = 0;
    // Adding zero gives -0 the bits of +0.
    for (int axis = 0; axis < 3; ++axis)
      hash = scrambled(hash ^ std::bit_cast<std::uint64_t>(position[axis] + 0.0));
    for (std::size_t probe = hash >> 32;; ++probe) {
      std::uint32_t& slot = slots_[probe & (slots_.size() - 1)];
      if (slot == unused) {
        slot = static_cast<std::uint32_t>(positions.size());
        positions.push_back(position);
      }
      if (positions[slot] == position) return slot;
    }
  }

  std::vector<Position> positions;  // By number.

 private:
  static constexpr std::uint32_t unused = UINT32_MAX;

  std::vector<std::uint32_t> slots_;
};

/// Merges the vertices at each position and drops unused ones, numbering the rest by first use.
/// Every triangle keeps its place and its corners. The mesh must be valid.
TriangleMesh welded(const TriangleMesh& mesh);

}  // namespace graze::detail
