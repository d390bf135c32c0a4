#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

namespace graze::cli {

/// `make(i)` for each i below `count`, on TBB's threads. If calls throw, the exception of the
/// lowest i is passed on, whatever the number of threads.
template <class Make>
auto parallel_map(std::size_t count, const Make& make) {
  using Result = decltype(make(count));
  std::vector<std::optional<Result>> slots(count);
  std::vector<std::exception_ptr> faults(count);
  // Any index that failed will do: calls after it cannot change what is thrown.
  std::atomic<std::size_t> failed = count;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    if (i > failed) return;
    try {
      // A thread that waits within one call must not take up another, which may need its result.
      tbb::this_task_arena::isolate([&] { slots[i].emplace(make(i)); });
    } catch (...) {
      faults[i] = std::current_exception();
      failed = i;
    }
  });
  std::vector<Result> results;
  results.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (!slots[i]) std::rethrow_exception(faults[i]);
    results.push_back(*std::move(slots[i]));
  }
  return results;
}

}  // namespace graze::cli
