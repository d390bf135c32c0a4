#pragma once

#include <optional>

#include "convex/search/pair.hpp"

namespace graze::detail::convex {

/// Whether a core is curved, and the curvature of both is known.
inline bool newton_applies(const Pair& pair) {
  return pair.is_curved() && std::max(pair.a.kind, pair.b.kind) != CoreKind::custom;
}

/// Seeks the unit normal near `start` along which the gap is widest, by Newton's method. It may
/// fail, but what it returns has passed its own certificate, with a distance of at least `floor`.
/// A positive distance is then the least one, and a negative one is a local optimum.
std::optional<Proximity> newton(const Pair& pair, const Point& start, double floor);

}  // namespace graze::detail::convex
