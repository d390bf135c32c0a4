#pragma once

#include "query/contacts/neighbourhood.hpp"

namespace graze::detail {

/// Adds the contacts of shapes that are apart, or whose overlap is shallow. Returns false, and adds
/// nothing, where that takes a look at the whole shapes.
bool add_local_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found);

/// Adds the contacts that `near` has, as they were before `b` was moved clear by `escape`.
void add_contacts_after(const Point& escape, Neighbourhood& near, const Lengths& lengths,
                        Candidates& found);

}  // namespace graze::detail
