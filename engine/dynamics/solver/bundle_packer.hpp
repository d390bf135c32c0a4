#pragma once

#include <array>
#include <vector>

#include "dynamics/solver/row_bundle.hpp"

namespace graze::detail {

/// Gives each set of rows a lane, in the first open bundle that has neither of its nodes. The rows
/// so keep about their order, in which a load passes through many bodies in one sweep. Node 0 is
/// not free, and may be in any number of a bundle's lanes.
class BundlePacker {
 public:
  void reset(std::size_t node_count);
  /// Returns `bundle * lane_count + lane`. That lane has its nodes, and is otherwise all zeros.
  std::uint32_t seat(std::uint32_t node_a, std::uint32_t node_b);

  std::span<RowBundle> bundles() { return std::span(bundles_).first(count_); }
  RowBundle& bundle_of(std::uint32_t seat) { return bundles_[seat / lane_count]; }
  const RowBundle& bundle_of(std::uint32_t seat) const { return bundles_[seat / lane_count]; }

 private:
  static constexpr int colour_count = 64;

  void close(int colour);

  std::vector<RowBundle> bundles_;
  std::size_t count_ = 0;               // The rest are spare.
  std::vector<std::uint64_t> colours_;  // By node: those whose open bundle has it.
  // The next seat of each colour's open bundle, or 0 if it has none.
  std::array<std::uint32_t, colour_count> open_{};
};

}  // namespace graze::detail
