#pragma once

// Accelerated sweeps of a large island, in lanes of floats. Only the impulses are taken from those,
// and applied in doubles, so the momenta are kept as exactly as ever.

#include "dynamics/solver/bundle_packer.hpp"
#include "dynamics/solver/rows.hpp"

namespace graze::detail {

class LaneSweeps {
 public:
  /// Floats count in these.
  struct Units {
    double mass, speed, length;
  };

  void reset(const Island& island, const Units& units);
  /// Takes the next block's points and rows with their impulses. Each row must be alone.
  void add(const Island& island, const Block& block);
  /// Stops at the precision, or after `most`. Returns what the last sweep did.
  double run(double precision, std::size_t most);
  /// The same after a `run`. The errors that last are mostly in a few places, so it first sweeps
  /// around those alone.
  double finish(double precision, std::size_t most);
  /// Sets the rows' impulses, and the island's `x`.
  void store(const Island& island);

 private:
  enum class Role : std::uint8_t { apart, worst, neighbour };

  RowBundle& seat(const Block& block, unsigned& lane);
  void add_point(const Block& block, const PointRows& point);
  bool pack_worst(double precision);
  void unpack_worst();
  /// `nodes` are those that the bundles move.
  double sweep(std::span<RowBundle> bundles, std::span<const std::uint32_t> nodes, double precision,
               std::size_t most);

  Units units_{};
  double root_ = 0, per_speed_ = 0, per_impulse_ = 0, per_length_ = 0;  // From those.
  bool is_prepared_ = false;
  BundlePacker all_;
  std::vector<std::uint32_t> seats_;  // In the order in which they were taken.
  // By body. All that are not free are node 0.
  std::vector<std::uint32_t> node_of_;
  std::vector<std::uint32_t> nodes_;
  // By node.
  std::vector<BundledMass> masses_;
  std::vector<BundledBody> x_, last_x_;
  std::vector<std::array<Point, 2>> wrenches_;  // An impulse and its moment.

  BundlePacker worst_;  // Copies of the lanes around the greatest errors.
  std::vector<std::array<std::uint32_t, 2>> copies_;  // Each one's seat in `all_` and in `worst_`.
  std::vector<std::uint32_t> worst_nodes_;
  std::vector<Role> roles_;  // By node.
};

}  // namespace graze::detail
