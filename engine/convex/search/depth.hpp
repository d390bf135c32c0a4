#pragma once

#include "convex/search/gjk.hpp"

namespace graze::detail::convex {

/// The signed distance of cores that GJK found to overlap. Moving `b` by the depth along the normal
/// always clears `a`.
Proximity penetration(const Pair& pair, const Gjk& gjk);

}  // namespace graze::detail::convex
