#include "common/output.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <new>
#include <system_error>

namespace graze::cli {
namespace {

[[noreturn]] void throw_output_error() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

/// `code` is negative for bytes that are not UTF-8.
bool is_printable(UChar32 code) {
  if (code < 0 || u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) != 0) return false;
  return (U_GET_GC_MASK(code) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) == 0;
}

/// How wide the text is on a terminal, going by the padding that {fmt} gives it.
std::size_t columns_of(std::string_view text) {
  return 2 * text.size() - fmt::format("{:<{}}", text, text.size()).size();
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
    const std::string_view start = text.substr(0, U8_MAX_LENGTH);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(start.data());
    std::size_t length = 0;
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the condition is within ICU's macro.
    U8_NEXT(bytes, length, start.size(), code);
    if (is_printable(code)) {
      result += text.substr(0, length);
    } else {
      for (std::size_t i = 0; i < length; ++i) result += fmt::format("\\x{:02x}", bytes[i]);
    }
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace graze::cli
