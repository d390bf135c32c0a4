#include "common/output.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

namespace graze::cli {
namespace {

[[noreturn]] void throw_output_error() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

bool is_printable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  const bool is_control = code < 0x20 || within(0x7f, 0x9f);
  const bool breaks_or_turns_line =
      code == 0x61c || within(0x200e, 0x200f) || within(0x2028, 0x202e) || within(0x2066, 0x2069);
  const bool is_character = code <= 0x10ffff && !within(0xd800, 0xdfff);
  return is_character && !is_control && !breaks_or_turns_line;
}

/// The length of the printable UTF-8 character at the start of `text`, or 0 if there is none.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return is_printable(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;

  char32_t code = lead & (0x7f >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = (code << 6) | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> least_code_of_length{0, 0, 0x80, 0x800, 0x10000};
  return code >= least_code_of_length[length] && is_printable(code) ? length : 0;
}

/// How wide the text is on a terminal, going by the padding that {fmt} gives it.
std::size_t columns_of(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw_output_error();
}

void flush_output() {
  if (std::fflush(stdout) != 0) throw_output_error();
}

void print_table(const Table& table, std::size_t left_columns) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  for (const auto& row : table) {
    std::string line = fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) {
      line += i < left_columns ? fmt::format("  {:<{}}", row[i], widths[i])
                               : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    print_line("{}", line);
  }
}

void print_error(std::string_view message) noexcept {
  try {
    std::fprintf(stderr, "graze: %s\n", printable(message).c_str());
  } catch (const std::bad_alloc&) {
    std::fputs("graze: out of memory\n", stderr);
  }
}

const char* cause_of(const std::exception& fault) noexcept {
  if (dynamic_cast<const std::bad_alloc*>(&fault) != nullptr) return "out of memory";
  // TBB has no type for this.
  if (std::string_view(fault.what()).starts_with("pthread_create")) {
    return "cannot start a thread: out of memory, or at the limit on processes; try --threads 1";
  }
  return fault.what();
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (const std::size_t length = printable_length(text)) {
      result += text.substr(0, length);
      text.remove_prefix(length);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace graze::cli
