#pragma once

namespace graze::detail {

/// Asks for the memory from `from` up to `to`.
inline void prefetch_bytes(const void* from, const void* to) {
  constexpr int cache_line = 64;
  for (const char* at = static_cast<const char*>(from); at < to; at += cache_line)
    __builtin_prefetch(at);
}

}  // namespace graze::detail
