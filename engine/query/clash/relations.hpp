#pragma once

// How one part lies against another. Points are in the world frame, and no level may be below the
// pair's `resolution`.

#include <optional>

#include "query/clash/far_point.hpp"
#include "query/clash/part.hpp"

namespace graze::detail::clash {

/// The least length that the searches tell from rounding.
double resolution(const Part& a, const Part& b);

/// The point of `part` that lies deepest in `other`, if any is inside by more than the resolution.
/// Where the depth is below `noise` or beyond `enough`, it need not be the deepest, and its
/// distance is a lower bound.
std::optional<FarPoint> deepest_point(const Part& part, const Part& other, double noise,
                                      double enough);

/// Whether every point of `part` is in `other`, or within `level` of it.
bool lies_within(const Part& part, const Part& other, double level);

/// Whether each point of either surface is within `level` of the other surface.
bool have_same_surface(const Part& a, const Part& b, double level);

}  // namespace graze::detail::clash
