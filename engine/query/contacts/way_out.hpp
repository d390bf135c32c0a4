#pragma once

// Shapes that overlap have the contacts that they would have once parted, moved back.

#include <cstddef>
#include <optional>

#include "base/function_ref.hpp"
#include "query/contacts/candidate.hpp"
#include "query/distance/request.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// A way out goes past each depth by this share of it, so that the gap then has a true direction.
inline constexpr double overshoot = 0x1p-10;

/// Makes the candidates from `first` on what they were before `b` was moved by `shift`, and drops
/// those that are then beyond the margin.
void move_back(const Point& shift, const Lengths& lengths, Candidates& found, std::size_t first);

/// The `signed_separation` of shapes that overlap by `depth` in places, or nothing if they are
/// wedged: their way out is then far longer, and says nothing of how they press on each other.
std::optional<Nearest> separation_unless_wedged(const Operand& a, const Operand& b, double depth,
                                                const Lengths& lengths);

/// Adds the contacts that `signed_separation` leads to, at least one. `add_parted` adds those that
/// the shapes have within a margin once `b` has another placement, at which they are apart.
void add_way_out(const Operand& a, const Operand& b, const Nearest& whole, const Lengths& lengths,
                 FunctionRef<void(const Placement&, double)> add_parted, Candidates& found);

}  // namespace graze::detail
