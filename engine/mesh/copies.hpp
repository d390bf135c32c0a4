#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// The triangles that a mesh repeats hundreds of times, corner for corner. No box parts them, so a
/// search looks at the first of each kind alone. Rarer repeats may go unnoticed.
class Copies {
 public:
  explicit Copies(const IndexedMesh& mesh);

  bool empty() const { return later_.empty(); }

  /// The triangles that repeat `first`, in order.
  std::span<const std::uint32_t> of(std::uint32_t first) const;

  /// Calls `visit` with `first`, and then with each of its copies.
  template <class Visit>
  void for_each_like(std::uint32_t first, const Visit& visit) const {
    visit(first);
    if (empty()) return;
    for (const std::uint32_t copy : of(first)) visit(copy);
  }

  /// Those of the mesh's `count` triangles that are not copies, in order.
  std::vector<std::uint32_t> originals(std::size_t count) const;

  std::size_t heap_bytes() const {
    return (first_.capacity() + later_.capacity()) * sizeof(std::uint32_t);
  }

 private:
  std::vector<std::uint32_t> first_, later_;  // Side by side, and sorted as pairs.
};

}  // namespace graze::detail
