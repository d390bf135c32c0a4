#pragma once

#include "query/motion/mesh_hit.hpp"

namespace graze::detail {

/// The first contact of two searched trees, each of which holds a bundle.
FirstHit first_on_bundles(const MovingMesh& a, const MovingMesh& b, const MeshHitRequest& request);

}  // namespace graze::detail
