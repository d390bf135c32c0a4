#pragma once

// What the pair queries have in common.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

namespace graze {

namespace detail {
struct CacheAccess;
class PathMemory;
}  // namespace detail

/// In a result, the index of a triangle or a part where the shape has none. A part is a shape
/// of the outermost compound, a point of a cloud, a cube of voxels or a cell of a height field.
inline constexpr std::uint32_t no_index = std::numeric_limits<std::uint32_t>::max();

/// The work that queries did on meshes. A query adds to it, so one object can total many.
struct QueryCounters {
  std::uint64_t box_tests = 0;       ///< A box against a box or a triangle; pairs, not vectors.
  std::uint64_t triangle_tests = 0;  ///< A triangle against a triangle or a convex shape.
  std::uint64_t exact_tests = 0;     ///< Those of them that floats could not decide.
};

/// Starts a query from the result of the last. Keep one for each pair of shapes that moves
/// smoothly, and use it on one thread at a time. Used on any other pair it only fails to help.
/// For the distance of two models it also keeps where their search ended, in at most 513 KiB of
/// the heap, and usually under 20. It holds no shape, so it may outlive them.
class QueryCache {
 public:
  /// Empty, with nothing on the heap. A copy helps as its original does.
  QueryCache() noexcept;
  QueryCache(const QueryCache& other);
  QueryCache(QueryCache&& other) noexcept;
  QueryCache& operator=(const QueryCache& other);
  QueryCache& operator=(QueryCache&& other) noexcept;
  ~QueryCache();

  /// All the memory that the cache holds, itself included.
  std::size_t bytes() const;

 private:
  friend struct detail::CacheAccess;
  std::array<double, 8> state_{};
  std::unique_ptr<detail::PathMemory> path_;
};

}  // namespace graze
