#pragma once

#include <coal/BVH/BVH_model.h>

#include "convex/coal_convex.hpp"
#include "distance/peer_meshes.hpp"

namespace graze::bench {

template <class Api>
coal::CollisionRequest coal_first_contact() {
  return Api::request(1);
}

template <class Api, class Volume>
using CoalMesh = PeerMesh<Api, CoalConvex, coal::BVHModel<Volume>>;

template <class Api>
MeshSettings coal_mesh_settings() {
  using Collider = PeerCollider<Api, CoalConvex::Solid, coal_first_contact<Api>>;
  const std::vector<Setting> distance{{"RSS", CoalMesh<Api, coal::RSS>::distance},
                                      {"OBBRSS", CoalMesh<Api, coal::OBBRSS>::distance},
                                      {"kIOS", CoalMesh<Api, coal::kIOS>::distance}};
  return {distance,
          distance,
          {{"OBB", CoalMesh<Api, coal::OBB>::template intersects<Collider>},
           {"OBBRSS", CoalMesh<Api, coal::OBBRSS>::template intersects<Collider>}}};
}

template <class Api>
std::vector<Setting> coal_depth_settings() {
  return {{"RSS", CoalMesh<Api, coal::RSS>::median_distance},
          {"OBBRSS", CoalMesh<Api, coal::OBBRSS>::median_distance},
          {"kIOS", CoalMesh<Api, coal::kIOS>::median_distance}};
}

}  // namespace graze::bench
