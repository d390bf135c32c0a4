#pragma once

// The boxes of triangles that share a corner all overlap, so a walk tests every pair of them. But
// two such triangles meet elsewhere only if the far edge of one, its rim, meets the other.

#include <cstdint>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// A mesh's triangles, grouped by the vertices at which very many of them meet.
struct Fans {
  /// Finds none where testing all the pairs would cost less than new trees.
  Fans(const IndexedMesh& mesh, const std::vector<std::uint32_t>& triangles);

  /// The mesh, with each triangle of a fan collapsed to its rim.
  IndexedMesh rims(IndexedMesh mesh) const;

  struct Fan {
    std::uint32_t hub;
    std::vector<std::uint32_t> triangles;
  };

  std::vector<Fan> fans;
  std::vector<std::uint32_t> others;  // Listed only if there is a fan.
};

}  // namespace graze::detail
