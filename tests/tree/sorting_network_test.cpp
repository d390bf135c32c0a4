#include "tree/overlap/sorting_network.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

TEST(SortingNetwork, SortsEveryLengthOnEveryVectorTarget) {
  on_each_vector_target([] {
    std::mt19937_64 random(3);
    for (std::size_t size = 0; size <= detail::most_network_keys; ++size) {
      // From many ties and zeros to the widest keys.
      std::vector<std::uint64_t> keys(size);
      for (std::uint64_t& key : keys) key = random() >> (3 + size % 61);
      std::vector<std::uint64_t> expected = keys;
      std::ranges::sort(expected);
      detail::sort_by_network(keys);
      ASSERT_EQ(keys, expected) << size;
    }
  });
}

}  // namespace
}  // namespace graze::test
