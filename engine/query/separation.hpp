#pragma once

#include "query/distance/request.hpp"
#include "shape/kinds.hpp"

namespace graze::detail {

/// `intersects`, for other queries.
bool shapes_meet(const Operand& a, const Operand& b);

/// `within_distance`, for other queries.
bool shapes_within(const Operand& a, const Operand& b, double limit);

/// `distance`, for other queries.
Nearest separation(const Operand& a, const Operand& b, const Request& request);

/// `signed_distance` with its default options, for other queries.
Nearest signed_separation(const Operand& a, const Operand& b);

}  // namespace graze::detail
