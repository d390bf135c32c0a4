#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

namespace graze::detail {

/// Orders pairs of 32-bit indices by `a` and then by `b`.
template <class Pair>
std::uint64_t pair_key(const Pair& pair) {
  return std::uint64_t{pair.a} << 32 | pair.b;
}

/// By `pair_key`, several times sooner than `std::sort`.
template <class Pair>
void sort_pairs(std::vector<Pair>& pairs) {
  constexpr std::size_t fewest_for_radix = 24;
  if (pairs.size() < fewest_for_radix) {
    std::ranges::sort(pairs, {}, pair_key<Pair>);
    return;
  }
  Pair used{0, 0};
  for (const Pair& pair : pairs) used = {used.a | pair.a, used.b | pair.b};
  const auto b_bits = static_cast<int>(std::bit_width(used.b));
  const int key_bits = static_cast<int>(std::bit_width(used.a)) + b_bits;

  // About as many buckets as pairs, while the counts stay in the nearest cache.
  constexpr int most_digit_bits = 11;
  const int widest = std::min(static_cast<int>(std::bit_width(pairs.size())), most_digit_bits);
  const int passes = (key_bits + widest - 1) / widest;
  const int digit_bits = (key_bits + passes - 1) / passes;
  const std::size_t buckets = std::size_t{1} << digit_bits;

  // The keys go back and forth between two halves of one block.
  const auto block = std::make_unique_for_overwrite<std::uint64_t[]>(2 * pairs.size());
  std::span keys(block.get(), pairs.size());
  std::span other(block.get() + pairs.size(), pairs.size());
  std::ranges::transform(pairs, keys.begin(), [&](const Pair& pair) {
    return std::uint64_t{pair.a} << b_bits | pair.b;
  });
  std::array<std::size_t, 1 << most_digit_bits> starts;
  for (int shift = 0; shift < key_bits; shift += digit_bits) {
    std::fill_n(starts.begin(), buckets, 0);
    for (const std::uint64_t key : keys) ++starts[key >> shift & (buckets - 1)];
    std::exclusive_scan(starts.begin(), starts.begin() + buckets, starts.begin(), std::size_t{0});
    for (const std::uint64_t key : keys) other[starts[key >> shift & (buckets - 1)]++] = key;
    std::swap(keys, other);
  }
  std::ranges::transform(keys, pairs.begin(), [&](std::uint64_t key) {
    return Pair{static_cast<std::uint32_t>(key >> b_bits),
                static_cast<std::uint32_t>(key & ((std::uint64_t{1} << b_bits) - 1))};
  });
}

}  // namespace graze::detail
