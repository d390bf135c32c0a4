#pragma once

// The first contact with a mesh's surface.

#include "query/motion/advance.hpp"
#include "query/motion/first_hit.hpp"

namespace graze::detail {

struct MovingMesh {
  const ModelData& data;
  const Trajectory& path;
  const Tree& searched = data.trees.whole;
};

struct MeshHitRequest {
  TimeSpan span;
  ImpactTolerance tolerance;
  bool any_will_do;
};

FirstHit first_on_mesh(const MovingPiece& a, const MovingMesh& b, const MeshHitRequest& request);
FirstHit first_on_meshes(const MovingMesh& a, const MovingMesh& b, const MeshHitRequest& request);

}  // namespace graze::detail
