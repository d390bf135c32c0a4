#pragma once

#include <string_view>

#include "common/json.hpp"

namespace graze::cli {

/// Reads exactly one value into `root`. Throws `Error`, with the path of the key and the place,
/// for bad syntax, a number beyond a double's range, a repeated key or very deep nesting. `root`
/// then holds the members that were complete.
void parse_json(std::string_view text, Json& root);

}  // namespace graze::cli
