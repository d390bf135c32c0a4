#pragma once

#include <vector>

#include "io/mesh/collada/collada_document.hpp"
#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

/// The numbers in an element's text. They may be NaN or infinite.
std::vector<double> numbers_in(const XmlElement& element);

/// The faces of `<geometry>` elements, each of which has a `<mesh>`. Only positions are read, so
/// a fault in the normals or the like does no harm.
std::vector<FileMesh> decode_collada_geometries(const ColladaDocument& document,
                                                const std::vector<const XmlElement*>& geometries);

}  // namespace graze::detail
