#pragma once

#include <optional>

#include "convex/pair.hpp"

namespace graze::detail::convex {

/// The signed distance, where a formula gives it to full accuracy. The kind of `a` is not after
/// that of `b`.
std::optional<Proximity> closed_form(const Pair& pair);

}  // namespace graze::detail::convex
