#include "query/line_reader.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "graze/error.hpp"

namespace graze::cli {
namespace {

// Enough to keep the threads busy, and few enough that answers keep coming.
constexpr std::size_t lines_in_a_batch = 512;
constexpr std::size_t bytes_in_a_batch = std::size_t{8} << 20;

// Input that goes on so long with no line end is likely a device, such as /dev/zero.
constexpr std::uint64_t longest_skipped_line_bytes = std::uint64_t{4} << 30;

bool wait_for_input(int descriptor, int milliseconds) {
  pollfd request{descriptor, POLLIN, 0};
  return ::poll(&request, 1, milliseconds) > 0;
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? STDIN_FILENO : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw_read_error();
  std::error_code ignored;
  if (path != "-" && path != "/dev/stdin" && std::filesystem::is_regular_file(path, ignored)) {
    folder_ = std::filesystem::path(path).parent_path();
  }
}

LineReader::~LineReader() {
  if (descriptor_ != STDIN_FILENO) ::close(descriptor_);
}

std::vector<Line> LineReader::next_lines() {
  std::vector<Line> lines;
  std::size_t bytes = 0;
  const auto has_room = [&] { return lines.size() < lines_in_a_batch && bytes < bytes_in_a_batch; };
  while (!has_ended_ && (lines.empty() || (has_room() && wait_for_input(descriptor_, 0)))) {
    bytes += read_some(lines);
  }
  return lines;
}

std::size_t LineReader::read_some(std::vector<Line>& lines) {
  std::array<char, 1 << 16> buffer;
  ssize_t count = 0;
  while ((count = ::read(descriptor_, buffer.data(), buffer.size())) < 0) {
    if (errno != EINTR && errno != EAGAIN) throw_read_error();
    wait_for_input(descriptor_, -1);
  }
  has_ended_ = count == 0;
  if (has_ended_) end_line(lines);

  for (std::string_view rest(buffer.data(), count); !rest.empty();) {
    const std::string_view piece = rest.substr(0, rest.find('\n'));
    extend_line(piece, lines);
    if (piece.size() == rest.size()) break;
    end_line(lines);
    rest.remove_prefix(piece.size() + 1);
  }
  return count;
}

void LineReader::extend_line(std::string_view piece, std::vector<Line>& lines) {
  const bool was_too_long = partial_bytes_ > longest_line_bytes;
  partial_bytes_ += piece.size();
  if (partial_bytes_ <= longest_line_bytes) {
    partial_.text += piece;
  } else if (!was_too_long) {
    std::string().swap(partial_.text);
    lines.push_back({partial_.number, {}, true});
  } else if (partial_bytes_ > longest_skipped_line_bytes) {
    throw Error(
        ErrorCode::limit_exceeded,
        fmt::format("{}: line {} has no end within {} GiB, and the limit is {} MiB", name_,
                    partial_.number, longest_skipped_line_bytes >> 30, longest_line_bytes >> 20));
  }
}

void LineReader::end_line(std::vector<Line>& lines) {
  Line line = std::exchange(partial_, {partial_.number + 1, {}, false});
  partial_bytes_ = 0;
  if (line.number == 1 &&
      (line.text.starts_with("\xff\xfe") || line.text.starts_with("\xfe\xff"))) {
    throw Error(ErrorCode::malformed_file, name_ + " is UTF-16 text; save it as UTF-8");
  }
  // Files that were joined have a byte-order mark on later lines too.
  if (line.text.starts_with("\xef\xbb\xbf")) line.text.erase(0, 3);
  if (line.text.find_first_not_of(" \t\r") != std::string::npos) {
    lines.push_back(std::move(line));
  }
}

void LineReader::throw_read_error() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot read " + name_);
}

}  // namespace graze::cli
