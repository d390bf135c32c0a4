#include "io/faults.hpp"

namespace graze::detail {

void refuse(const std::string& cause, ErrorCode code) { throw Error(code, cause); }

void refuse_without_library(const std::string& format, const std::string& library) {
  refuse("reading " + format + " needs " + library +
             ", which this build lacks: install it and build again, or convert the file",
         ErrorCode::unsupported);
}

std::string excerpt(std::string_view text, std::size_t longest) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown = "'";
  for (const unsigned char byte : text.substr(0, longest)) {
    if (byte >= ' ' && byte <= '~') {
      shown += static_cast<char>(byte);
    } else {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

void check_count(std::int64_t count, std::string_view things, std::size_t least_bytes_each,
                 std::size_t bytes_left) {
  if (count >= 0 && static_cast<std::uint64_t>(count) <= bytes_left / least_bytes_each) return;
  const std::string claim = "the count of " + std::string(things) + " is " + std::to_string(count);
  if (count < 0) refuse(claim + ", which is negative");
  refuse(claim + ", more than the file could hold: it is cut off, or the count is wrong");
}

void refuse_index(std::int64_t index, std::int64_t vertex_count) {
  refuse("vertex index " + std::to_string(index) + " is out of range: the file has " +
         std::to_string(vertex_count) + " vertices");
}

void refuse_surplus() { refuse("the file holds more data than the counts in its header declare"); }

}  // namespace graze::detail
