#pragma once

#include <cstdint>

#include "graze/query.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

inline void add_counts(QueryCounters& counters, const WalkCounts& counts,
                       std::uint64_t exact_tests) {
  counters.box_tests += counts.box_tests;
  counters.triangle_tests += counts.triangle_tests;
  counters.exact_tests += exact_tests;
}

}  // namespace graze::detail
