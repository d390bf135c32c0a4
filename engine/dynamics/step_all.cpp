#include <algorithm>
#include <exception>

#include "base/parallel.hpp"
#include "graze/error.hpp"
#include "graze/world.hpp"

namespace graze {

void step_all(std::span<World* const> worlds, double duration, int steps) {
  if (steps < 0) throw Error(ErrorCode::invalid_argument, "the count of steps is negative");
  std::vector<World*> sorted(worlds.begin(), worlds.end());
  std::ranges::sort(sorted);
  if (std::ranges::count(sorted, nullptr) > 0)
    throw Error(ErrorCode::invalid_argument, "one of the worlds is null");
  if (std::ranges::adjacent_find(sorted) != sorted.end())
    throw Error(ErrorCode::invalid_argument, "a world is listed twice");

  std::vector<std::exception_ptr> thrown(worlds.size());
  detail::for_each_index(worlds.size(), 1, [&](std::size_t i) {
    try {
      for (int step = 0; step < steps; ++step) worlds[i]->step(duration);
    } catch (...) {
      thrown[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& exception : thrown) {
    if (exception) std::rethrow_exception(exception);
  }
}

}  // namespace graze
