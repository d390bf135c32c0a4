#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/scene/json_field.hpp"

namespace graze::detail::scene_json {

inline constexpr std::size_t largest_json_bytes = std::size_t{256} << 20;

/// A whole file. Unlike a mesh file it may be a pipe, so its size is not known beforehand.
std::string json_bytes(const std::filesystem::path& path);

/// Reads exactly one value into `root`. Throws `Error`, with the path of the key and the place,
/// for bad syntax, a number beyond a double's range, a repeated key or very deep nesting. `root`
/// then holds the members that were complete.
void parse_json(std::string_view text, Json& root);

}  // namespace graze::detail::scene_json
