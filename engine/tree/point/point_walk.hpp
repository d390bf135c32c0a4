#pragma once

// Finds the triangles of a tree that may be the nearest to a point. Floats bound each distance from
// both sides, as docs/methods/exactness.md derives, so only near ties are left. Nothing is
// allocated.

#include <cstdint>
#include <span>

#include "base/function_ref.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// A point in a tree's normalised frame.
struct TreePoint {
  Point place;
  float slack;  // How far the doubles can have moved it against the triangles.
  float skew;   // Of the rotation that took it there.
  float reach;  // Triangles that are further away are of no interest.
};

using TriangleOffer = FunctionRef<void(std::span<const std::uint32_t>)>;

/// Offers, a few at a time, triangles among which are all the nearest within reach.
void walk_to_point(const Tree& tree, const TreePoint& point, TriangleOffer offer);

}  // namespace graze::detail
