#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "graze/mesh.hpp"

namespace graze::samples {

using LatticePoint = std::array<int, 3>;

/// A mesh on whole coordinates, so that faces share their borders exactly.
class LatticeMesh {
 public:
  void add(const LatticePoint& a, const LatticePoint& b, const LatticePoint& c, bool mirrored) {
    std::array corners{index_of(a), index_of(b), index_of(c)};
    if (mirrored) std::swap(corners[1], corners[2]);
    mesh_.triangles.push_back(corners);
  }

  TriangleMesh take() { return std::move(mesh_); }

 private:
  std::uint32_t index_of(const LatticePoint& point) {
    const auto [entry, is_new] = indices_.try_emplace(point, mesh_.vertices.size());
    if (is_new) mesh_.vertices.emplace_back(point[0], point[1], point[2]);
    return entry->second;
  }

  std::map<LatticePoint, std::uint32_t> indices_;
  TriangleMesh mesh_;
};

}  // namespace graze::samples
