#pragma once

#include <array>

#include "tree/tree.hpp"

namespace graze::detail {

/// In a tree's normalised frame, once that is turned.
struct TreeExtent {
  Float3 low, high;
};

/// How far the boxes just below the root reach along each row of a rotation. They hug a turned mesh
/// far better than one box does. It errs by less than 64 roundings, the same on every processor.
TreeExtent extent_along(const std::array<Point, 3>& rows, const Tree& tree);

}  // namespace graze::detail
