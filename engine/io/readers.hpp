#pragma once

// One reader a format. Each takes a file's bytes, whatever they are, and either returns a mesh
// with at least one triangle or throws `Error` with the cause and its line or byte.

#include <filesystem>
#include <string_view>

#include "io/file_mesh.hpp"

namespace graze::detail {

FileMesh read_obj(std::string_view bytes);
FileMesh read_off(std::string_view bytes);
FileMesh read_ply(std::string_view bytes);
FileMesh read_stl(std::string_view bytes);

// These two throw `unsupported` in a build without Assimp.
FileMesh read_collada(std::string_view bytes);
/// Reads text or GLB. Separate buffers are sought from `folder`; if it is empty, no file is opened.
FileMesh read_gltf(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace graze::detail
