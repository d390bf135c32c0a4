#pragma once

#include "query/contacts/neighbourhood.hpp"

namespace graze::detail {

enum class LocalOutcome {
  settled,
  // The contacts that were added stand, less any that are buried, unless the whole shapes have a
  // short way out.
  doubtful,
  unsolved,  // None were added: it takes a look at the whole shapes.
};

/// Adds the contacts of shapes that are apart, or whose overlap is shallow.
LocalOutcome add_local_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found);

/// Adds the contacts of shapes that are known to be apart, or at most to touch.
void add_parted_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found);

}  // namespace graze::detail
