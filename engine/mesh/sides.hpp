#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "mesh/edges.hpp"
#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// Pieces of a surface, in groups that are wound alike once some pieces are turned over.
struct WoundGroups {
  std::vector<std::uint32_t> group_of;  // A group is known by its first piece.
  std::vector<std::int8_t> sides;       // 1 for a piece that stays as it is, -1 for one that turns.
};

class WindingJoiner {
 public:
  explicit WindingJoiner(std::size_t pieces) : faces_(2 * pieces) {}

  /// If joins contradict each other, as on a Moebius strip, their group is left as it is wound.
  void join(std::uint32_t a, std::uint32_t b, bool are_opposite) {
    const std::uint32_t face_b = 2 * b + (are_opposite ? 1 : 0);
    faces_.join(2 * a, face_b);
    faces_.join(2 * a + 1, face_b ^ 1);
  }
  bool are_joined(std::uint32_t a, std::uint32_t b) {
    return faces_.least(2 * a) / 2 == faces_.least(2 * b) / 2;
  }

  /// Each group keeps the winding that most of its weight has.
  WoundGroups by_majority(std::span<const double> weights);

 private:
  DisjointSets faces_;  // Element 2i is piece i as given, and 2i + 1 is the same turned over.
};

/// Groups triangles across the edges that just two of them use.
WoundGroups patches_of(std::span<const EdgeUse> uses, std::size_t triangles);

/// For each triangle of a closed mesh, 1 if it is to be taken as given or -1 if turned over, so
/// that each edge is run as often one way as the other. A mesh that is like that already is left
/// alone, but for `turn_false_cavities`. The triangles of a shell for which no such choice is
/// found, such as a Klein bottle, get 0.
std::vector<std::int8_t> triangle_sides(const IndexedMesh& mesh);

}  // namespace graze::detail
