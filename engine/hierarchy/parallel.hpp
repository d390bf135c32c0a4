#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <cstddef>

namespace graze::detail {

/// Calls `body(i)` for each i below `count`: in the caller's arena, or on this thread alone where
/// there is no more than `grain` to do.
template <class Body>
void for_each_index(std::size_t count, std::size_t grain, const Body& body) {
  using Range = tbb::blocked_range<std::size_t>;
  const auto run = [&](const Range& range) {
    for (std::size_t i = range.begin(); i != range.end(); ++i) body(i);
  };
  const Range all(0, count, grain);
  if (all.is_divisible()) {
    tbb::parallel_for(all, run);
  } else {
    run(all);
  }
}

}  // namespace graze::detail
