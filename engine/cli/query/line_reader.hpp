#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace graze::cli {

inline constexpr std::size_t longest_line_bytes = std::size_t{64} << 20;

struct Line {
  std::size_t number = 1;
  std::string text;
  bool is_too_long = false;  ///< It then comes without its text, and before its end is read.
};

/// Reads the lines of a file or a pipe as they arrive, in bounded memory. Its functions throw if
/// the input cannot be read, or a line seems to have no end.
class LineReader {
 public:
  /// "-" is standard input.
  explicit LineReader(const std::string& path);
  ~LineReader();
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// Where the file lies. For standard input or a pipe, the working folder.
  const std::filesystem::path& folder() const { return folder_; }

  /// Waits for one line that is not blank, and adds those that need no waiting. Returns none at
  /// the end of the input.
  std::vector<Line> next_lines();

 private:
  std::size_t read_some(std::vector<Line>& lines);
  void extend_line(std::string_view piece, std::vector<Line>& lines);
  void end_line(std::vector<Line>& lines);
  [[noreturn]] void throw_read_error() const;

  std::string name_;
  std::filesystem::path folder_;
  int descriptor_;
  bool has_ended_ = false;
  Line partial_;
  std::uint64_t partial_bytes_ = 0;  // With those that were dropped.
};

}  // namespace graze::cli
