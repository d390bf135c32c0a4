#pragma once

#include <cstddef>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

/// An array member of `object`, or an empty array if it has none.
const nlohmann::json& list_in(const nlohmann::json& object, const char* key);

/// Checks an index into the document's array `key`.
std::size_t index_into(const nlohmann::json& document, const char* key,
                       const nlohmann::json& index);

/// Checks and decodes every mesh. `binary_chunk` is that of a GLB file; for `folder` see
/// `read_gltf`.
std::vector<FileMesh> decode_gltf_meshes(const nlohmann::json& document,
                                         std::string_view binary_chunk,
                                         const std::filesystem::path& folder);

}  // namespace graze::detail
