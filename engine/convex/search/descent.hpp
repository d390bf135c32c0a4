#pragma once

#include "convex/search/pair.hpp"

namespace graze::detail::convex {

/// Turns a unit normal until the overlap along it is locally least.
Proximity descend(const Pair& pair, const Vector& start);

}  // namespace graze::detail::convex
