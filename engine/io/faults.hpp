#pragma once

// The readers throw a bare cause. Each caller adds what it knows: the line, then the file.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "graze/error.hpp"

namespace graze::detail {

[[noreturn]] void refuse(const std::string& cause, ErrorCode code = ErrorCode::malformed_file);

/// For a `format` that is read with an optional `library`, in a build that did not find it.
[[noreturn]] void refuse_without_library(const std::string& format, const std::string& library);

/// Runs `read`, and starts the message of any `Error` with `place()`.
template <class Place, class Read>
auto with_place(const Place& place, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    refuse(place() + ": " + error.what(), error.code());
  }
}

/// Runs `read`, and starts the message of any `Error` with the place that `reader` has reached.
template <class Reader, class Read>
auto with_place_of(const Reader& reader, const Read& read) {
  return with_place([&] { return reader.place(); }, read);
}

/// A file's text as a message shows it: in quotes, shortened, and in printable ASCII.
std::string excerpt(std::string_view text, std::size_t longest = 40);

/// Refuses a declared count that is negative, or too large for the `bytes_left` of the file.
void check_count(std::int64_t count, std::string_view things, std::size_t least_bytes_each,
                 std::size_t bytes_left);

[[noreturn]] void refuse_index(std::int64_t index, std::int64_t vertex_count);

inline std::uint32_t checked_index(std::int64_t index, std::int64_t vertex_count) {
  if (index < 0 || index >= vertex_count) refuse_index(index, vertex_count);
  return static_cast<std::uint32_t>(index);
}

/// For data that is left when the header's counts have been met.
[[noreturn]] void refuse_surplus();

}  // namespace graze::detail
