#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/point.hpp"

namespace graze::detail {

/// Takes words and numbers from lines of text. A line ends at LF, CRLF or CR, and `#` starts a
/// comment. Only `next_line` and `find_content` leave the current line.
class TextReader {
 public:
  /// Whether a backslash at the end of a line joins it to the next.
  enum class Continuation { none, backslash };

  explicit TextReader(std::string_view text, Continuation continuation = Continuation::none);

  /// Whether this line has nothing more than blanks and a comment.
  bool at_line_end() {
    skip_blanks();
    return at_ == end_ || is_line_break(*at_) || *at_ == '#';
  }
  bool at_file_end() const { return at_ == end_; }

  /// Drops the rest of this line.
  void next_line();
  /// Moves to the next word, on this line or a later one. False if there is none.
  bool find_content();

  /// Empty at the end of the line.
  std::string_view word();
  std::string_view peek_word() const { return TextReader(*this).word(); }
  /// The rest of the line. A name may hold `#`, so here a comment needs blanks around its mark.
  std::string_view name();

  /// May be NaN or infinite.
  double real();
  std::int64_t integer();
  Point point() { return {real(), real(), real()}; }
  /// Passes the numbers left on this line, and refuses any other word.
  void skip_numbers();

  /// Reads the whole number that `digits` must be.
  static std::int64_t to_integer(std::string_view digits);

  /// What has not been read, padding included.
  std::string_view rest() const { return text_.substr(at_ - text_.data()); }
  void skip(std::size_t bytes) { at_ += bytes; }

  /// The current line, as a message names it. Lines are counted only here.
  std::string place() const;

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
  static bool is_line_break(char c) { return c == '\n' || c == '\r'; }

  void skip_blanks() {
    do {
      while (at_ != end_ && is_blank(*at_)) ++at_;
    } while (at_ != end_ && *at_ == '\\' && join_next_line());
  }
  bool is_continuation(const char* at) const;
  bool join_next_line();
  bool ends_word(const char* at) const;
  const char* start_of_number();

  std::string_view text_;
  const char* at_;
  const char* end_;  // Where the padding starts.
  Continuation continuation_;
};

/// Where binary data starts in `bytes`, whose `header` has been read to its last word.
std::size_t start_of_binary_data(std::string_view bytes, const TextReader& header);

}  // namespace graze::detail
