#pragma once

// Bounds the distance of two trees from below by their boxes alone, which is several times quicker
// than finding a pair of points. It takes the same steps on every instruction set.

#include "tree/tree.hpp"

namespace graze::detail {

/// A bound up to `most`, and about two thirds of the gap between the nearest leaves' boxes. It
/// is 0 if it would be under `least`.
double gap_between_leaves(const PlacedTree& a, const PlacedTree& b, double least, double most);

}  // namespace graze::detail
