#pragma once

#include <vector>

#include "io/file_mesh.hpp"
#include "io/xml.hpp"

namespace graze::detail {

/// The numbers in an element's text.
std::vector<double> numbers_in(const XmlElement& element);

/// Checks and decodes `<geometry>` elements, each of which has a `<mesh>`.
std::vector<FileMesh> decode_collada_geometries(const std::vector<const XmlElement*>& geometries);

}  // namespace graze::detail
