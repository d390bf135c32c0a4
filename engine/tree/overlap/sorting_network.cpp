// Batcher's bitonic sort. The keys ride in doubles, since AVX2 has no minimum of 64-bit integers.
// Their order runs down one lane of all rows and then down the next, so that nearly every step
// compares whole rows.

#include "tree/overlap/sorting_network.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "tree/lanes/double_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

using KeyRow = hn::Vec<DoubleTag>;

class SortingNetwork {
 public:
  // So many rows stay in registers.
  static constexpr std::size_t block_rows = 8;

  /// `rows` is a power of two, and at least a block.
  SortingNetwork(double* keys, std::size_t rows) : keys_(keys), rows_(rows) {}

  void run() {
    sort_blocks();
    for (std::size_t run = block_rows; run < rows_; run *= 2) {
      fold_rows(run);
      finish_runs(run);
    }
    for (std::size_t lanes = 1; lanes < double_count; lanes *= 2) {
      order_lanes(2 * lanes - 1, rows_ - 1);
      for (std::size_t apart = lanes / 2; apart > 0; apart /= 2) order_lanes(apart, 0);
      finish_runs(rows_);
    }
  }

 private:
  HWY_INLINE KeyRow row(std::size_t i) const {
    return hn::Load(DoubleTag(), keys_ + i * double_count);
  }
  HWY_INLINE void put(KeyRow keys, std::size_t i) {
    hn::Store(keys, DoubleTag(), keys_ + i * double_count);
  }

  /// Orders each row with the one whose index differs in the bits of `partner`.
  template <std::size_t count>
  static HWY_INLINE void order(KeyRow (&rows)[count], std::size_t partner) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
      if ((i ^ partner) <= i) continue;
      const KeyRow low = hn::Min(rows[i], rows[i ^ partner]);
      rows[i ^ partner] = hn::Max(rows[i], rows[i ^ partner]);
      rows[i] = low;
    }
  }

  /// Takes some steps at once, on each set of `count` rows that are `stride` apart.
  template <std::size_t count, std::size_t... partners>
  HWY_INLINE void pass(std::size_t stride) {
    for (std::size_t set = 0; set < rows_ / count; ++set) {
      const std::size_t first = (set & ~(stride - 1)) * count + (set & (stride - 1));
      KeyRow rows[count];
      for (std::size_t i = 0; i < count; ++i) rows[i] = row(first + i * stride);
      (order(rows, partners), ...);
      for (std::size_t i = 0; i < count; ++i) put(rows[i], first + i * stride);
    }
  }

  HWY_INLINE void sort_blocks() { pass<block_rows, 1, 3, 1, 7, 2, 1>(1); }

  /// Orders each sorted run with the next one reversed, which leaves both bitonic.
  HWY_INLINE void fold_rows(std::size_t run) {
    for (std::size_t pair = 0; pair < rows_ / 2; ++pair) {
      const std::size_t low = pair + (pair & ~(run - 1)), high = low ^ (2 * run - 1);
      const KeyRow first = row(low), second = row(high);
      put(hn::Min(first, second), low);
      put(hn::Max(first, second), high);
    }
  }

  /// Sorts bitonic runs of so many rows.
  HWY_INLINE void finish_runs(std::size_t run) {
    for (; run >= 8; run /= 8) pass<8, 4, 2, 1>(run / 8);
    if (run == 4) pass<4, 2, 1>(1);
    if (run == 2) pass<2, 1>(1);
  }

  /// Orders each key with the one whose lane and row differ in these bits.
  HWY_INLINE void order_lanes(std::size_t lane_bits, std::size_t row_bits) {
    const hn::RebindToSigned<DoubleTag> tag;
    const auto lanes = hn::Iota(tag, 0);
    const auto others = hn::Xor(lanes, hn::Set(tag, static_cast<std::int64_t>(lane_bits)));
    const DoubleMask is_low = hn::RebindMask(DoubleTag(), lanes < others);
    const auto swap = hn::IndicesFromVec(DoubleTag(), others);
    for (std::size_t i = 0; i < (row_bits == 0 ? rows_ : rows_ / 2); ++i) {
      const KeyRow own = row(i), other = hn::TableLookupLanes(row(i ^ row_bits), swap);
      const KeyRow low = hn::Min(own, other), high = hn::Max(own, other);
      put(hn::TableLookupLanes(hn::IfThenElse(is_low, high, low), swap), i ^ row_bits);
      put(hn::IfThenElse(is_low, low, high), i);
    }
  }

  double* keys_;
  std::size_t rows_;
};

}  // namespace

void run_sorting_network(std::span<std::uint64_t> keys) {
  // With this bit, a key is a normal number.
  constexpr std::uint64_t exponent = std::uint64_t{1} << 62;
  const std::size_t size =
      std::bit_ceil(std::max(keys.size(), SortingNetwork::block_rows * double_count));
  alignas(32) double values[most_network_keys];
  for (std::size_t i = 0; i < keys.size(); ++i)
    values[i] = std::bit_cast<double>(keys[i] | exponent);
  std::fill(values + keys.size(), values + size, std::numeric_limits<double>::max());
  const std::size_t rows = size / double_count;
  SortingNetwork(values, rows).run();
  const int row_bits = std::countr_zero(rows);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] =
        std::bit_cast<std::uint64_t>(values[(i & (rows - 1)) * double_count + (i >> row_bits)]) ^
        exponent;
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_sorting_network);

void sort_by_network(std::span<std::uint64_t> keys) {
  HWY_DYNAMIC_DISPATCH(run_sorting_network)(keys);
}

}  // namespace graze::detail
#endif
