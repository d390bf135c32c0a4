#pragma once

// Numbers in arguments. Each function throws `Error`, quoting the text, if it is anything else.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace graze::cli {

/// A finite number, with or without a sign and spaces around it.
double parse_number(std::string_view text);

/// Exactly `count` numbers, separated by commas.
std::vector<double> parse_numbers(std::string_view text, std::size_t count);

/// A whole number from `least` to `most`.
std::uint64_t parse_count(std::string_view text, std::uint64_t least,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

}  // namespace graze::cli
