// A point a line, as scanners and spreadsheets write it: x, y and z, and then any other columns.

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/mesh/text_reader.hpp"
#include "io/sensor/readers.hpp"

namespace graze::detail {
namespace {

/// Where values are parted by semicolons, or by blanks alone, a comma is a decimal mark.
bool has_decimal_commas(std::string_view line) {
  if (line.find(';') != std::string_view::npos) return true;
  TextReader words(line);
  int count = 0;
  for (; !words.at_line_end(); ++count) {
    const std::string_view word = words.word();
    if (word.front() == ',' || word.back() == ',' || std::ranges::count(word, ',') > 1)
      return false;
  }
  return count >= 3;
}

/// A field that is empty is a missing value, and must not shift the columns. A row of nothing but
/// such fields is no point at all.
std::string with_blanks_between_fields(std::string_view line) {
  if (line.find_first_not_of(",; \t") == std::string_view::npos) return {};
  std::string parted;
  for (std::size_t start = 0, end = 0; end < line.size(); start = end + 1) {
    end = std::min(line.find_first_of(",;", start), line.size());
    const std::string_view field = line.substr(start, end - start);
    parted.append(field.find_first_not_of(" \t") == std::string_view::npos ? "nan" : field) += ' ';
  }
  return parted;
}

class XyzParser {
 public:
  void read_line(std::string_view line) {
    split(line);
    if (words_.empty()) return;
    if (words_[0].starts_with("//")) return read_comment();
    if (read_heading()) return;
    if (points_.empty()) column_count_ = words_.size();
    if (words_.size() < column_count_)
      refuse("the line is cut off: it has fewer values than the first");
    if (words_.size() > column_count_) refuse("the line has more values than the first");
    if (words_.size() <= std::ranges::max(columns_)) refuse("a point needs x, y and z");
    Point& point = points_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) point[axis] = TextReader(words_[columns_[axis]]).real();
  }

  std::vector<Point> finish() && {
    if (declared_ && *declared_ != static_cast<std::int64_t>(points_.size())) {
      refuse("the first line gives a count of " + std::to_string(*declared_) +
             " points, but the file has " + std::to_string(points_.size()));
    }
    return std::move(points_);
  }

 private:
  void split(std::string_view line) {
    line_ = line;
    if (line.find_first_of(",;\"") != std::string_view::npos) {
      if (has_decimal_commas(line)) std::ranges::replace(line_, ',', '.');
      std::ranges::replace(line_, '"', ' ');
      line_ = with_blanks_between_fields(line_);
    }
    words_.clear();
    for (TextReader text(line_); !text.at_line_end();) words_.push_back(text.word());
  }

  /// CloudCompare starts its heading with two slashes.
  void read_comment() {
    words_[0].remove_prefix(2);
    if (words_[0].empty()) words_.erase(words_.begin());
    if (words_.size() > 1) read_heading();
  }

  /// Before the first point there may be a count, and the names of the columns.
  bool read_heading() {
    if (!points_.empty()) return false;
    if (words_.size() == 1 && !declared_) {
      declared_ = TextReader::to_integer(words_[0]);
      return true;
    }
    std::array<std::size_t, 3> named{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto column = std::ranges::find_if(words_, [&](std::string_view word) {
        return is_keyword(word, std::string_view("xyz").substr(axis, 1));
      });
      if (column == words_.end()) return false;
      named[axis] = column - words_.begin();
    }
    columns_ = named;
    return true;
  }

  std::string line_;
  std::vector<std::string_view> words_;  // In `line_`.
  std::array<std::size_t, 3> columns_{0, 1, 2};
  std::size_t column_count_ = 0;
  std::optional<std::int64_t> declared_;
  std::vector<Point> points_;
};

}  // namespace

std::vector<Point> read_xyz(std::string_view bytes) {
  std::string storage;
  TextReader text(without_padding(narrowed(bytes, storage)));
  XyzParser parser;
  with_place_of(text, [&] {
    for (; text.find_content(); text.next_line()) {
      const std::string_view rest = text.rest();
      const auto* end = std::ranges::find_if(rest, [](char c) { return c == '\r' || c == '\n'; });
      parser.read_line({rest.begin(), end});
    }
  });
  return std::move(parser).finish();
}

}  // namespace graze::detail
