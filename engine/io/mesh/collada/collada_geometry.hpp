#pragma once

#include <vector>

#include "io/mesh/collada/collada_document.hpp"
#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

/// The faces of `<geometry>` elements, each of which has a `<mesh>`. Only positions are read, so
/// a fault in the normals or the like does no harm.
std::vector<FileMesh> decode_collada_geometries(const ColladaDocument& document,
                                                const std::vector<pugi::xml_node>& geometries);

}  // namespace graze::detail
