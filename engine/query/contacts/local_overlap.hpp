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

struct LocalResult {
  LocalOutcome outcome = LocalOutcome::unsolved;
  /// The contacts of a doubtful wedge are only those within this reach.
  double wedge_reach = infinity;
};

/// Adds the contacts of shapes that are apart, or whose overlap is shallow.
LocalResult add_local_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found);

/// For the contacts from `first` on, once they are known to stand: adds those between `reach` and
/// the margin, and drops those that are buried.
void finish_wedge(Neighbourhood& near, double reach, const Lengths& lengths, Candidates& found,
                  std::size_t first);

/// Adds the contacts of shapes that are known to be apart, or at most to touch.
void add_parted_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found);

}  // namespace graze::detail
