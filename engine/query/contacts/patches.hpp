#pragma once

#include <vector>

#include "graze/contacts.hpp"
#include "query/contacts/candidate.hpp"

namespace graze::detail {

/// Groups candidates by their normals, and keeps the four that span each group.
std::vector<Contact> patches_of(const Candidates& candidates, const Lengths& lengths);

}  // namespace graze::detail
