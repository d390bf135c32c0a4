#pragma once

#include <filesystem>

namespace graze::test {

inline std::filesystem::path source_dir() { return GRAZE_SOURCE_DIR; }

/// Real meshes that are not part of the project. A test that needs them skips if this is absent.
inline std::filesystem::path shared_data_dir() { return source_dir() / ".." / "shared" / "data"; }

}  // namespace graze::test
