#pragma once

#include "query/clash/part.hpp"

namespace graze::detail::clash {

/// For two meshes that a plane nearly parts, how far they overlap along its normal. No point of one
/// is deeper in the other than that, so most flush faces need no search. It is `unlimited` if no
/// such plane is found, or if looking would cost more than the search.
double flat_overlap(const Part& a, const Part& b);

}  // namespace graze::detail::clash
