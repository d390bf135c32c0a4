#pragma once

// The terminal. Writing to standard output throws if it fails, so nothing is lost in silence.

#include <fmt/format.h>

#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graze::cli {

void print(std::string_view text);
void flush_output();

/// Users' text among the values must go through `printable` first.
template <class... Values>
void print_line(fmt::format_string<Values...> format, Values&&... values) {
  print(fmt::format(format, std::forward<Values>(values)...) + '\n');
}

/// Rows of equally many cells, of which the first is the heading.
using Table = std::vector<std::vector<std::string>>;

/// Prints the first columns flush left, and the others flush right.
void print_table(const Table& table, std::size_t left_columns = 1);

/// Prints one line to standard error, after the program's name. The message may hold any bytes.
void print_error(std::string_view message) noexcept;

/// The message for a fault, in plain words where it is a lack of memory.
const char* cause_of(const std::exception& fault) noexcept;

/// The text with `\xNN` for each byte that is not UTF-8, or is part of a character that would
/// control the terminal or the direction of the text.
std::string printable(std::string_view text);

}  // namespace graze::cli
