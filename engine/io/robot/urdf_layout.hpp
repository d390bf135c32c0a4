#pragma once

#include "io/mesh/xml.hpp"

namespace graze::detail {

/// Throws `Error`, with the line and the link or joint, for a shape that urdfdom would drop or
/// misplace without a word. Elements that other programs add to URDF are let through.
void check_urdf_layout(const XmlFile& file, bool takes_visuals);

}  // namespace graze::detail
