#include "common/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "graze/error.hpp"

namespace graze::cli {
namespace {

template <class Number>
std::optional<Number> read_whole_text(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, fault] = std::from_chars(text.data(), end, value);
  if (fault != std::errc{} || stop != end) return std::nullopt;
  return value;
}

[[noreturn]] void throw_expected(std::string_view expected, std::string_view text) {
  throw Error(ErrorCode::invalid_argument, fmt::format("expected {}, not '{}'", expected, text));
}

}  // namespace

double parse_number(std::string_view text) {
  const auto value = read_whole_text<double>(text);
  if (!value || !std::isfinite(*value)) throw_expected("a finite number", text);
  return *value;
}

std::vector<double> parse_numbers(std::string_view text, std::size_t count) {
  if (static_cast<std::size_t>(std::ranges::count(text, ',')) + 1 != count) {
    throw_expected(fmt::format("{} numbers separated by commas", count), text);
  }
  std::vector<double> values;
  for (std::size_t start = 0; values.size() < count;) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    values.push_back(parse_number(text.substr(start, end - start)));
    start = end + 1;
  }
  return values;
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const auto value = read_whole_text<std::uint64_t>(text);
  if (value && *value >= least && *value <= most) return *value;
  if (most == std::numeric_limits<std::uint64_t>::max()) {
    throw_expected(fmt::format("a whole number of at least {}", least), text);
  }
  throw_expected(fmt::format("a whole number from {} to {}", least, most), text);
}

}  // namespace graze::cli
