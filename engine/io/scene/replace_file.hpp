#pragma once

#include <filesystem>
#include <string_view>

namespace graze::detail {

/// Writes a hidden file beside `path`, and renames it once it is whole and on the disk. A link is
/// followed, and an earlier file's permissions are kept. Throws `unwritable_file` with the cause.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace graze::detail
