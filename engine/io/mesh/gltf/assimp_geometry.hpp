#pragma once

// Assimp decodes geometry and nothing else. It would round node transforms to floats, and expand
// instances without a limit, so it is given a checked document with one bare node a geometry.

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

/// Contents by name. Assimp can open these and no other file.
using MemoryFiles = std::map<std::string, std::string_view, std::less<>>;

/// The faces of each of the `count` children of the root node of `document`, one of the `files`.
std::vector<FileMesh> decode_geometries(const MemoryFiles& files, const std::string& document,
                                        std::size_t count);

}  // namespace graze::detail
