#pragma once

// The engine's way to TBB. Work runs in the caller's arena, shielded from the caller's own tasks.

#include <cstddef>

#include "base/function_ref.hpp"

namespace graze::detail {

/// Calls `body(begin, end)` for ranges that cover the indices below `count`, on any threads.
void share_out(std::size_t count, std::size_t grain,
               FunctionRef<void(std::size_t, std::size_t)> body);

/// Calls `body(i)` for each i below `count`: on this thread alone where there is no more than
/// `grain` to do.
template <class Body>
void for_each_index(std::size_t count, std::size_t grain, const Body& body) {
  const auto run = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i != end; ++i) body(i);
  };
  if (count > grain) {
    share_out(count, grain, run);
  } else {
    run(0, count);
  }
}

/// Calls both, perhaps at once.
void run_both(FunctionRef<void()> first, FunctionRef<void()> second);

}  // namespace graze::detail
