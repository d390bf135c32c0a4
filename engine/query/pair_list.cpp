#include "query/pair_list.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace graze::detail {

bool PairList::take(const LeafHits& hits) {
  // A small answer would otherwise spend its time growing the vector.
  constexpr std::size_t first_capacity = 512;
  if (pairs_.capacity() == 0) pairs_.reserve(first_capacity);
  for (PairBits bits = hits.crossing; bits != 0; bits &= bits - 1)
    pairs_.push_back(first_pair(hits, bits));
  for (PairBits bits = hits.unsure; bits != 0; bits &= bits - 1) {
    if (const TrianglePair pair = first_pair(hits, bits); judge_.meet(pair)) pairs_.push_back(pair);
  }
  return false;
}

std::vector<TrianglePair> PairList::sorted() && {
  sort_pairs(pairs_);
  if (pairs_.capacity() > 2 * pairs_.size()) pairs_.shrink_to_fit();
  return std::move(pairs_);
}

void sort_pairs(std::vector<TrianglePair>& pairs) {
  constexpr std::size_t fewest_for_radix = 24;
  if (pairs.size() < fewest_for_radix) {
    std::ranges::sort(pairs);
    return;
  }
  TrianglePair used{0, 0};
  for (const TrianglePair& pair : pairs) used = {used.a | pair.a, used.b | pair.b};
  const auto b_bits = static_cast<int>(std::bit_width(used.b));
  const int key_bits = static_cast<int>(std::bit_width(used.a)) + b_bits;

  // About as many buckets as pairs, while the counts stay in the nearest cache.
  constexpr int most_digit_bits = 11;
  const int widest = std::min(static_cast<int>(std::bit_width(pairs.size())), most_digit_bits);
  const int passes = (key_bits + widest - 1) / widest;
  const int digit_bits = (key_bits + passes - 1) / passes;
  const std::size_t buckets = std::size_t{1} << digit_bits;

  std::vector<TrianglePair> other(pairs.size());
  std::array<std::size_t, 1 << most_digit_bits> starts;
  for (int shift = 0; shift < key_bits; shift += digit_bits) {
    const auto digit = [&](const TrianglePair& pair) {
      return ((std::uint64_t{pair.a} << b_bits | pair.b) >> shift) & (buckets - 1);
    };
    std::fill_n(starts.begin(), buckets, 0);
    for (const TrianglePair& pair : pairs) ++starts[digit(pair)];
    std::exclusive_scan(starts.begin(), starts.begin() + buckets, starts.begin(), std::size_t{0});
    for (const TrianglePair& pair : pairs) other[starts[digit(pair)]++] = pair;
    pairs.swap(other);
  }
}

}  // namespace graze::detail
