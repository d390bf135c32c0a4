#pragma once

// The deepest point of one solid in another lies on its surface, unless it covers a place where the
// other is thickest, as a duplicate does. These searches find such places.

#include "query/clash/far_point.hpp"

namespace graze::detail::clash {

/// Moves a point of both solids deeper into `target`, as far as it can go within `source`.
FarPoint climbed(const Surface& target, const Surface& source, const FarPoint& start);

/// The point of both solids that is deepest in either, or `best` if none is found deeper than that.
/// No point of either surface may be deeper in the other solid than `best`. The box holds all that
/// they share.
FarPoint deepest_within_both(const Surface& a, const Surface& b, const TurnedBox& box,
                             FarPoint best);

}  // namespace graze::detail::clash
