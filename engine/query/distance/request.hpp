#pragma once

// What the distance queries pass down to each pair of shapes, and what comes back.

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <type_traits>

#include "convex/convex.hpp"
#include "graze/query.hpp"

namespace graze::detail {

/// What a `QueryCache` holds. Any value is safe with any pair of shapes.
struct Hint {
  WarmStart warm;
  std::array<std::uint32_t, 2> triangles{};
  bool has_triangles = false;
  std::uint8_t misses = 0;  // In a row, of triangles that `intersects` hoped would still meet.
  std::unique_ptr<PathMemory>* path = nullptr;  // The cache's own, which starts empty.
};

struct CacheAccess {
  /// Runs `query(hint)` on the cache's hint.
  template <class Query>
  static auto with_hint(QueryCache& cache, const Query& query) {
    static_assert(sizeof(Hint) <= sizeof cache.state_ && std::is_standard_layout_v<Hint>);
    Hint hint;
    std::memcpy(static_cast<void*>(&hint), cache.state_.data(), sizeof hint);
    hint.path = &cache.path_;
    auto result = query(hint);
    std::memcpy(cache.state_.data(), static_cast<const void*>(&hint), sizeof hint);
    return result;
  }
};

struct Request {
  WarmStart* warm() const { return hint != nullptr ? &hint->warm : nullptr; }

  DistanceLimits limits;
  bool any_will_do = false;  // Any two points within the cut-off end the search.
  Hint* hint = nullptr;
  QueryCounters* counters = nullptr;
  PathMemory* path = nullptr;  // The hint's, once it has moved to this pair of models.
};

/// The nearest points found. Beyond the request's cut-off, only that the distance exceeds it holds.
struct Nearest {
  ConvexSeparation separation{std::numeric_limits<double>::infinity(), {}, {}, {}};
  std::array<std::uint32_t, 2> triangles{no_index, no_index};
  std::array<std::uint32_t, 2> parts{no_index, no_index};
};

inline Nearest swapped(const Nearest& found) {
  return {found.separation.swapped(),
          {found.triangles[1], found.triangles[0]},
          {found.parts[1], found.parts[0]}};
}

}  // namespace graze::detail
