#pragma once

#include "query/dispatch.hpp"
#include "query/request.hpp"

namespace graze::detail {

/// `signed_distance` with its default options, for other queries.
Nearest signed_separation(const Operand& a, const Operand& b);

}  // namespace graze::detail
