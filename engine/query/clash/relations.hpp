#pragma once

// How one part lies against another. Points are in the world frame, and no level may be below the
// pair's `resolution`.

#include <optional>
#include <vector>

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

/// The point of either part that lies deepest in the other, or `known` if none is deeper than that.
/// Unless its distance is 0, `known` lies in both.
FarPoint deepest_of_either(const Part& a, const Part& b, const FarPoint& known, double noise);

/// Whether every point of `part` is in `other`, or within `level` of it.
bool lies_within(const Part& part, const Part& other, double level);

/// Whether each point of either surface is within `level` of the other surface.
bool have_same_surface(const Part& a, const Part& b, double level);

// Open parts, whose meshes have gaps or enclose nothing.

/// Whether one part is open, and nearly all of each surface is within `level` of the other.
bool are_damaged_copies(const Part& a, const Part& b, double level);

/// Where two surfaces stick farthest through each other, if they meet.
std::optional<FarPoint> deepest_crossing(const Part& a, const Part& b);

// Curved parts, which reach beyond their facets.

/// For a curved part, its farthest points along the normals of the nearby triangles of `other`,
/// relative to that one's origin.
std::vector<Point> extreme_points(const Part& part, const Surface& other);

/// Whether a curved part stands out of a bounded convex one by more than `level`.
bool stands_out(const Part& part, const Part& other, double level);

/// For two meshes that a plane nearly parts, how far they overlap along its normal. No point of one
/// is deeper in the other than that, so most flush faces need no search. It is `infinity` if no
/// such plane is found, or if looking would cost more than the search.
double flat_overlap(const Part& a, const Part& b);

}  // namespace graze::detail::clash
