#pragma once

#include <fcl/geometry/bvh/BVH_model.h>

#include <string>

#include "convex/fcl_convex.hpp"
#include "distance/peer_meshes.hpp"

namespace graze::bench {

template <class Api, fcl::GJKSolverType solver>
fcl::CollisionRequestd fcl_first_contact() {
  fcl::CollisionRequestd request = Api::request(1);
  request.gjk_solver_type = solver;
  return request;
}

template <class Api, class Volume, fcl::GJKSolverType solver>
using FclMesh = PeerMesh<Api, FclConvex<solver>, fcl::BVHModel<Volume>>;

template <class Api, fcl::GJKSolverType solver>
void add_fcl_solver(MeshSettings& settings, const std::string& name) {
  using Collider =
      PeerCollider<Api, typename FclConvex<solver>::Solid, fcl_first_contact<Api, solver>>;
  using Obb = FclMesh<Api, fcl::OBBd, solver>;
  using ObbRss = FclMesh<Api, fcl::OBBRSSd, solver>;
  auto& [mesh_distance, distance, intersects] = settings;
  distance.push_back({"RSS, " + name, FclMesh<Api, fcl::RSSd, solver>::distance});
  distance.push_back({"OBBRSS, " + name, ObbRss::distance});
  distance.push_back({"kIOS, " + name, FclMesh<Api, fcl::kIOSd, solver>::distance});
  intersects.push_back({"OBB, " + name, Obb::template intersects<Collider>});
  intersects.push_back({"OBBRSS, " + name, ObbRss::template intersects<Collider>});
}

template <class Api>
MeshSettings fcl_mesh_settings() {
  MeshSettings settings;
  // Two meshes need no solver.
  settings.mesh_distance = {{"RSS", FclMesh<Api, fcl::RSSd, fcl::GST_LIBCCD>::distance},
                            {"OBBRSS", FclMesh<Api, fcl::OBBRSSd, fcl::GST_LIBCCD>::distance},
                            {"kIOS", FclMesh<Api, fcl::kIOSd, fcl::GST_LIBCCD>::distance}};
  add_fcl_solver<Api, fcl::GST_LIBCCD>(settings, "libccd");
  add_fcl_solver<Api, fcl::GST_INDEP>(settings, "own GJK");
  return settings;
}

}  // namespace graze::bench
