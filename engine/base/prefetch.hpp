#pragma once

#include <cstddef>

namespace graze::detail {

// GCC sees no effect in a function that only prefetches, and drops any call that is not inlined.

/// Asks for an object that starts a cache line.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t offset = 0; offset < sizeof object; offset += cache_line)
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + offset);
}

/// Asks for the memory from `from` up to `to`.
[[gnu::always_inline]] inline void prefetch_bytes(const void* from, const void* to) {
  constexpr int cache_line = 64;
  const char* last = static_cast<const char*>(to) - 1;
  for (const char* at = static_cast<const char*>(from); at < last; at += cache_line)
    __builtin_prefetch(at);
  __builtin_prefetch(last);
  // GCC takes a function that only prefetches for one with no effect, and drops the call.
  __asm__ volatile("");
}

}  // namespace graze::detail
