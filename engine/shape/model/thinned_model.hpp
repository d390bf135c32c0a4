#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graze/model.hpp"

namespace graze::detail {

/// A model's surface with only a few members of each bundle. It is never solid.
struct ThinnedModel {
  std::size_t heap_bytes() const {
    return model.bytes() + triangles.capacity() * sizeof(triangles[0]);
  }

  Model model;
  std::vector<std::uint32_t> triangles;  // The index of each in the whole mesh.
  double scatter;                        // No member that was left out is further from a kept one.
};

}  // namespace graze::detail
