#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "graze/distance.hpp"

namespace graze::cli {

using Json = nlohmann::ordered_json;

Json json_of(const Vec3& vector);

/// JSON has no infinity, so a depth without end is written as the lowest double.
Json json_of(const Separation& separation);

/// One line of ASCII, with doubles in full, and U+FFFD for bytes that are not UTF-8.
std::string json_text(const Json& value);

void print_json(const Json& value);

}  // namespace graze::cli
