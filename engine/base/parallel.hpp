#pragma once

// The engine's way to TBB. Work runs in the caller's arena, shielded from the caller's own tasks.

#include <cstddef>

#include "base/function_ref.hpp"

namespace graze::detail {

/// Whether the caller's arena and limits allow for a second thread.
bool has_more_threads();

/// Calls `body(begin, end)` for ranges that cover the indices below `count`, on any threads.
void share_out(std::size_t count, std::size_t grain,
               FunctionRef<void(std::size_t, std::size_t)> body);

/// The same, but on this thread alone where there is no more than `grain` to do.
template <class Body>
void for_each_range(std::size_t count, std::size_t grain, const Body& body) {
  if (count > grain) return share_out(count, grain, body);
  body(0, count);
}

/// The same, with a call of `body(i)` for each index.
template <class Body>
void for_each_index(std::size_t count, std::size_t grain, const Body& body) {
  for_each_range(count, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i != end; ++i) body(i);
  });
}

/// Calls both, perhaps at once.
void run_both(FunctionRef<void()> first, FunctionRef<void()> second);

}  // namespace graze::detail
