#pragma once

#include <string>

#include "clash/clash_check.hpp"
#include "common/json.hpp"

namespace graze::cli {

// Text for people, shared by the terminal and the page.

/// Such as "2 clashes: 1 contained, 1 penetrating. 4 touching pairs."
std::string clash_summary(const ClashCheck& check);
/// The size of the assembly, and the lengths that were used.
std::string clash_settings(const ClashCheck& check);
/// Such as "penetrating (accepted)".
std::string verdict_text(const ListedPair& pair);
std::string interference_text(const ListedPair& pair);
std::string distance_text(const ListedPair& pair);
std::string place_text(const ClashCheck& check, const ListedPair& pair);

void print_clashes(const ClashCheck& check);
Json clashes_json(const ClashCheck& check);
std::string clashes_csv(const ClashCheck& check);

}  // namespace graze::cli
