#pragma once

#include <cstdint>
#include <optional>

#include "query/distance/request.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// `intersects`, for other queries.
bool shapes_meet(const Operand& a, const Operand& b);

/// `within_distance`, for other queries.
bool shapes_within(const Operand& a, const Operand& b, double limit);

/// `distance`, for other queries.
Nearest separation(const Operand& a, const Operand& b, const Request& request);

/// `signed_distance` with its default options, for other queries.
Nearest signed_separation(const Operand& a, const Operand& b);

/// The same, or nothing if the shapes seem to overlap by more than `deepest`. That spares the long
/// search of a deep overlap.
std::optional<Nearest> shallow_separation(const Operand& a, const Operand& b, double deepest);

/// `signed_distance` for any two shapes that meet. docs/methods/queries.md describes the search.
Nearest overlap_depth(const Operand& a, const Operand& b, std::uint32_t starts);

}  // namespace graze::detail
