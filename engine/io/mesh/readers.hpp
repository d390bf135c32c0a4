#pragma once

// One reader a format. Each takes a file's bytes, whatever they are, and either returns a mesh
// with at least one triangle or throws `Error` with the cause and its line or byte.

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

FileMesh read_obj(std::string_view bytes);
FileMesh read_off(std::string_view bytes);
FileMesh read_ply(std::string_view bytes);
FileMesh read_stl(std::string_view bytes);

/// The vertices of a PLY file, with or without faces. They may be NaN.
std::vector<Point> read_ply_points(std::string_view bytes);
/// Whether the header at the `start` of a PLY file has vertices and no faces.
bool declares_only_points(std::string_view start);

// How many faces a file of `size` bytes declares at its `start`, or 0 if that does not say. They
// may throw where the reader would not, if a header goes on past the start.
std::size_t declared_off_faces(std::string_view start, std::size_t size);
std::size_t declared_ply_faces(std::string_view start, std::size_t size);
std::size_t declared_stl_faces(std::string_view start, std::size_t size);

/// Exists only in a build with pugixml.
FileMesh read_collada(std::string_view bytes);
/// Exists only in a build with pugixml and libzip.
FileMesh read_3mf(std::string_view bytes);
/// Reads text or GLB. Separate buffers are sought from `folder`; if it is empty, no file is opened.
FileMesh read_gltf(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace graze::detail
