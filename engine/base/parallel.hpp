#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <cstddef>

namespace graze::detail {

/// Calls `start(context)`, which runs one of TBB's algorithms in the caller's arena, and shields
/// that from the caller's own tasks:
/// - Cancelling those would otherwise end it early and without a word.
/// - While it waits, this thread takes none of them, since one may need a lock that it holds.
/// - The workers round as this thread does, and not as the one that made the arena.
template <class Start>
void run_shielded(const Start& start) {
  using Context = tbb::task_group_context;
  tbb::this_task_arena::isolate([&] {
    Context context(Context::isolated, Context::fp_settings);
    start(context);
  });
}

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
    run_shielded([&](auto& context) { tbb::parallel_for(all, run, context); });
  } else {
    run(all);
  }
}

/// Calls both, perhaps at once.
template <class First, class Second>
void run_both(const First& first, const Second& second) {
  run_shielded([&](auto& context) { tbb::parallel_invoke(first, second, context); });
}

}  // namespace graze::detail
