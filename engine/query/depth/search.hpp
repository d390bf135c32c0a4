#pragma once

#include <cstdint>
#include <optional>

#include "query/depth/escape.hpp"

namespace graze::detail::depth {

/// The shortest escape that a search with this many starts finds. Only half-spaces can leave none.
std::optional<Escape> find_escape(MoveSpace& space, std::uint32_t starts);

}  // namespace graze::detail::depth
