#pragma once

// Closes the gaps of a mesh that is not quite closed, by adding triangles between its own vertices.
// The result has a whole winding number everywhere, so every query treats it as any other solid.

#include <cstdint>
#include <optional>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// How the triangles of a sealed mesh bound its inside. It is empty for a mesh that was closed.
struct Seal {
  enum class Role : std::uint8_t {
    wall,       // It counts towards the winding number.
    redundant,  // It repeats another, parts the inside, or is collapsed.
    sheet,      // Its piece of the mesh encloses nothing, and stays a surface.
  };

  bool empty() const { return sides.empty(); }
  bool is_wall(std::uint32_t triangle) const { return empty() || roles[triangle] == Role::wall; }
  std::size_t heap_bytes() const { return sides.capacity() + roles.capacity(); }

  std::uint32_t cap_count = 0;  // The added triangles, which follow the given ones.
  /// 1 to take a triangle as it is wound, -1 to turn it over, and 0 if it has no inner side.
  std::vector<std::int8_t> sides;
  std::vector<Role> roles;
  bool has_sheets = false;
};

/// Appends the caps to the mesh. If no piece of it encloses anything, the result is empty and the
/// mesh is left as it was.
std::optional<Seal> seal_gaps(IndexedMesh& mesh);

}  // namespace graze::detail
