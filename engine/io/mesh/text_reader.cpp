#include "io/mesh/text_reader.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/encoding.hpp"
#include "io/faults.hpp"

namespace graze::detail {
namespace {

/// `std::from_chars` takes a minus sign but no plus sign.
const char* past_plus_sign(const char* at, const char* end) {
  return end - at > 1 && at[0] == '+' && at[1] != '-' ? at + 1 : at;
}

/// What a number that no double can hold rounds to, but for its sign.
double beyond_double(std::string_view number) {
  const std::size_t exponent = number.find_first_of("eE");
  const bool is_tiny = exponent != std::string_view::npos
                           ? number[exponent + 1] == '-'
                           : number.find('.') < number.find_first_of("123456789");
  return is_tiny ? 0 : std::numeric_limits<double>::infinity();
}

[[noreturn]] void refuse_as_number(std::string_view word) {
  const bool has_comma = word.find(',') != std::string_view::npos;
  refuse(excerpt(word) + " is not a number" +
         (has_comma ? ": write decimals with a point, and put spaces between values" : ""));
}

}  // namespace

TextReader::TextReader(std::string_view text, Continuation continuation)
    : text_(text),
      at_(text.data()),
      end_(at_ + without_padding(text).size()),
      continuation_(continuation) {}

void TextReader::next_line() {
  while (at_ != end_ && !is_line_break(*at_)) ++at_;
  if (at_ != end_ && *at_ == '\r') ++at_;
  if (at_ != end_ && *at_ == '\n') ++at_;
}

bool TextReader::find_content() {
  while (at_line_end()) {
    if (at_file_end()) return false;
    next_line();
  }
  return true;
}

std::string_view TextReader::word() {
  if (at_line_end()) return {};
  const char* start = at_++;
  while (!ends_word(at_)) ++at_;
  return {start, at_};
}

std::string_view TextReader::name() {
  skip_blanks();
  const char* start = at_;
  const char* stop = at_;
  for (; at_ != end_ && !is_line_break(*at_); ++at_) {
    if (*at_ == '#' && (at_ == start || at_ != stop) && ends_word(at_ + 1)) break;
    if (!is_blank(*at_)) stop = at_ + 1;
  }
  return {start, stop};
}

double TextReader::real() {
  double value = 0;
  const auto [stop, fault] = std::from_chars(start_of_number(), end_, value);
  if (fault == std::errc::invalid_argument || !ends_word(stop)) refuse_as_number(word());
  if (fault == std::errc::result_out_of_range) value = beyond_double({at_, stop});
  at_ = stop;
  return value;
}

std::int64_t TextReader::integer() {
  std::int64_t value = 0;
  const auto [stop, fault] = std::from_chars(start_of_number(), end_, value);
  if (fault != std::errc() || !ends_word(stop)) return to_integer(word());
  at_ = stop;
  return value;
}

void TextReader::skip_numbers() {
  while (!at_line_end()) real();
}

std::int64_t TextReader::to_integer(std::string_view digits) {
  const char* end = digits.data() + digits.size();
  std::int64_t value = 0;
  const auto [stop, fault] = std::from_chars(past_plus_sign(digits.data(), end), end, value);
  if (fault == std::errc::result_out_of_range) {
    refuse("the index or count " + excerpt(digits) + " is out of range");
  }
  if (fault != std::errc() || stop != end) {
    refuse("expected a whole number as an index or count, but found " + excerpt(digits));
  }
  return value;
}

std::string TextReader::place() const {
  // The break that ends the last line starts no other.
  const char* stop = at_;
  while (at_file_end() && stop != text_.data() && is_line_break(stop[-1])) --stop;
  std::size_t line = 1;
  for (TextReader counter(text_);; ++line) {
    counter.at_ = std::find_if(counter.at_, stop, is_line_break);
    if (counter.at_ == stop) return "line " + std::to_string(line);
    counter.next_line();
    counter.at_ = std::min(counter.at_, stop);
  }
}

bool TextReader::is_continuation(const char* at) const {
  if (continuation_ == Continuation::none || *at != '\\') return false;
  const char* next = std::find_if_not(at + 1, end_, is_blank);
  return next == end_ || is_line_break(*next) || *next == '#';
}

bool TextReader::join_next_line() {
  if (!is_continuation(at_)) return false;
  next_line();
  if (at_file_end()) refuse("the file is cut off after a backslash");
  return true;
}

bool TextReader::ends_word(const char* at) const {
  if (at == end_ || is_blank(*at) || is_line_break(*at)) return true;
  // Old Windows programs write NaN as 1.#QNAN, which must not pass for 1 and a comment.
  if (*at == '#') return at[-1] != '.' || at + 1 == end_ || is_blank(at[1]) || is_line_break(at[1]);
  return is_continuation(at);
}

const char* TextReader::start_of_number() {
  if (at_line_end()) {
    refuse(at_file_end() ? "the file is cut off: a number is missing" : "a number is missing");
  }
  return past_plus_sign(at_, end_);
}

// The data may itself start with a line feed, so exactly one line ending is passed.
std::size_t start_of_binary_data(std::string_view bytes, const TextReader& header) {
  const std::size_t header_end = bytes.size() - header.rest().size();
  const std::size_t line_end = bytes.find_first_of("\r\n", header_end);
  if (line_end == std::string_view::npos) refuse("the file is cut off after its header");
  const bool header_has_line_feeds = bytes.find('\n') < header_end;
  return line_end + (header_has_line_feeds && bytes.substr(line_end, 2) == "\r\n" ? 2 : 1);
}

}  // namespace graze::detail
