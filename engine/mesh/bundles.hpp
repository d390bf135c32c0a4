#pragma once

// A bundle is many triangles in one place that are nearly, but not exactly, alike, as when a part
// is exported over and over. No box parts them, so a walk would test every pair.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// `triangle` with its corners in the order of those of `leader`, if each is within a quarter of
/// the leader's width of its own, times `leeway`. No two triangles of a proper surface are.
std::optional<Triangle> aligned_with(const Triangle& leader, Triangle triangle, double leeway = 1);

/// From a sample, so a bundle of under a few hundred triangles may go unnoticed.
bool may_have_bundles(const IndexedMesh& mesh);

/// Takes the bundles with at least `fewest` members out of `triangles`. Each starts with its
/// leader.
std::vector<std::vector<std::uint32_t>> take_bundles(const IndexedMesh& mesh,
                                                     std::vector<std::uint32_t>& triangles,
                                                     std::size_t fewest);

}  // namespace graze::detail
