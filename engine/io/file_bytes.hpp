#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace graze::detail {

/// The size of a regular file. Throws `unreadable_file` for anything else, such as a pipe, on
/// which a read could wait for ever.
std::size_t regular_file_size(const std::filesystem::path& path);

/// The whole file, or its first `most` bytes.
std::string file_bytes(const std::filesystem::path& path, std::size_t most = std::string::npos);

}  // namespace graze::detail
