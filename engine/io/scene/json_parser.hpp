#pragma once

#include <string_view>

#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

/// Reads exactly one value into `root`. Throws `Error`, with the path of the key and the place,
/// for bad syntax, a number beyond a double's range, a repeated key or very deep nesting. `root`
/// then holds the members that were complete.
void parse_json(std::string_view text, Json& root);

}  // namespace graze::detail::scene_json
