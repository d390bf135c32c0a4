#pragma once

#include "query/contacts/neighbourhood.hpp"

namespace graze::detail {

/// A way out goes past each depth by this share of it, so that the gap then has a true direction.
inline constexpr double overshoot = 0x1p-10;

enum class LocalOutcome {
  settled,
  doubtful,  // The contacts that were added stand, unless the whole shapes have a short way out.
  unsolved,  // None were added: it takes a look at the whole shapes.
  too_many_pairs,  // None were added: the margin holds too many pairs.
};

/// Adds the contacts of shapes that are apart, or whose overlap is shallow.
LocalOutcome add_local_contacts(Neighbourhood& near, const Lengths& lengths, std::size_t most_pairs,
                                Candidates& found);

/// Adds the contacts that `near` has, as they were before `b` was moved clear by `escape`.
void add_contacts_after(const Point& escape, Neighbourhood& near, const Lengths& lengths,
                        Candidates& found);

}  // namespace graze::detail
