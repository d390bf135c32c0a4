#pragma once

#include "graze/mesh.hpp"

namespace graze::detail {

/// A link stands for a body, even where its mesh has no inside as it is given. So a piece whose
/// faces are all given both ways round keeps one of each, and a tube gets its missing ends.
TriangleMesh mended_link_mesh(TriangleMesh mesh);

}  // namespace graze::detail
