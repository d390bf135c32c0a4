#pragma once

#include "convex/pair.hpp"

namespace graze::detail::convex {

/// Moves `b` clear of `a` along a unit normal, on which they overlap by `overlap`, and finds the
/// nearest points there. The result is for `b` where it was. Its normal is no worse than the one
/// given, and its point is a true witness only if the two normals are the same.
Proximity pulled_apart(const Pair& pair, const Vector& normal, double overlap);

/// Turns a unit normal until the overlap along it is locally least.
Proximity descend(const Pair& pair, const Vector& start);

}  // namespace graze::detail::convex
