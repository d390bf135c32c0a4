#pragma once

// Accelerated sweeps of a large island, in lanes of floats. Only the impulses are taken from those,
// and applied in doubles, so the momenta are kept as exactly as ever.

#include "dynamics/solver/row_bundle.hpp"
#include "dynamics/solver/rows.hpp"

namespace graze::detail {

class LaneSweeps {
 public:
  /// Floats count masses and speeds in these.
  struct Units {
    double mass, speed;
  };

  void reset(const Island& island, const Units& units);
  /// Takes the next block's rows with their impulses. Each must be alone, or a point's friction.
  void add(const Island& island, const Block& block);
  /// Stops at the precision, or after `most`. Returns what the last sweep did.
  double run(double precision, std::size_t most);
  /// Sets the rows' impulses, and the island's `x`.
  void store(const Island& island) const;

 private:
  static constexpr int colour_count = 64;

  /// A lane of a bundle, as `bundle * lane_count + lane`, and the rows that it holds.
  struct Seat {
    std::uint32_t place, count;
  };

  std::uint32_t seat_for(const std::array<std::uint32_t, 2>& nodes);
  void close(int colour);

  Units units_{};
  double root_ = 0, per_speed_ = 0, per_impulse_ = 0;  // From those.
  bool is_prepared_ = false;
  std::vector<RowBundle> bundles_;
  std::size_t bundle_count_ = 0;  // The rest are spare.
  std::vector<Seat> seats_;       // In the order of the rows.
  // By body. All that are not free are node 0.
  std::vector<std::uint32_t> node_of_;
  // These are by node.
  std::vector<BundledBody> x_, last_x_;
  std::vector<std::uint64_t> colours_;  // Those whose open bundle has it.
  // The next seat of each colour's open bundle, or a multiple of `lane_count` if it has none.
  std::array<std::uint32_t, colour_count> open_{};
};

}  // namespace graze::detail
