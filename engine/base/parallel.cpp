#include "base/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace graze::detail {
namespace {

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

}  // namespace

bool has_more_threads() {
  using tbb::global_control;
  return tbb::this_task_arena::max_concurrency() > 1 &&
         global_control::active_value(global_control::max_allowed_parallelism) > 1;
}

void share_out(std::size_t count, std::size_t grain,
               FunctionRef<void(std::size_t, std::size_t)> body) {
  using Range = tbb::blocked_range<std::size_t>;
  const auto run = [&](const Range& range) { body(range.begin(), range.end()); };
  run_shielded([&](auto& context) { tbb::parallel_for(Range(0, count, grain), run, context); });
}

void run_both(FunctionRef<void()> first, FunctionRef<void()> second) {
  run_shielded([&](auto& context) { tbb::parallel_invoke(first, second, context); });
}

}  // namespace graze::detail
