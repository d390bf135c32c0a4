#include "coal/coal_api.hpp"
#include "convex/cases.hpp"
#include "convex/coal_convex.hpp"
#include "distance/coal_meshes.hpp"
#include "harness/fcl_family.hpp"
#include "harness/mesh_cases.hpp"
#include "scenes/coal_scenes.hpp"

int main(int argc, char** argv) {
  using namespace graze::bench;
  std::vector<Case> cases;
  add_mesh_cases<FclFamily<CoalApi, coal::BVHModel<coal::OBB>>>(cases, "Coal", "OBB");
  add_mesh_cases<FclFamily<CoalApi, coal::BVHModel<coal::OBBRSS>>>(cases, "Coal", "OBBRSS");
  add_convex_cases<CoalConvex>(cases, "Coal", "");
  add_mesh_distance_cases(cases, "Coal", coal_mesh_settings<CoalApi>());
  add_peer_depth_case(cases, "Coal", coal_depth_settings<CoalApi>());
  cases.push_back(coal_robot_case<CoalApi>());
  return run_cases(argc, argv, "Coal " COAL_VERSION, cases);
}
