#pragma once

// Numbers as people read them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graze/pose.hpp"

namespace graze::cli {

/// Such as "12,345".
std::string format_count(std::uint64_t count);

/// Such as "1 pair" or "12,345 pairs".
std::string format_count(std::uint64_t count, std::string_view noun);

/// The items, with commas between them.
std::string format_list(const std::vector<std::string>& items);

/// "(x, y, z)", to about a millionth of `size`: a small part far from the origin keeps its digits,
/// and rounding noise shows as 0. With a size of 0 nothing is rounded.
std::string format_point(const Vec3& point, double size);

/// Three digits and a unit, such as "12.3 ms".
std::string format_seconds(double seconds);

}  // namespace graze::cli
