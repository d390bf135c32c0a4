#pragma once

#include "convex/search/ordered_pair.hpp"

namespace graze::detail::convex {

/// Fills in `answer` and returns true, where a formula gives it to full accuracy and leaves no
/// doubt whether the shapes meet.
bool closed_form(const OrderedPair& pair, Overlap overlap, ConvexSeparation& answer);

/// A lower bound on how deep a point is inside a core. It is negative outside.
double least_depth_of(const Core& core, const Point& point);

}  // namespace graze::detail::convex
