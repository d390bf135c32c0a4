#include <fcl/config.h>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>

#include "convex/cases.hpp"
#include "convex/fcl_convex.hpp"
#include "distance/fcl_meshes.hpp"
#include "harness/fcl_family.hpp"
#include "harness/mesh_cases.hpp"
#include "scenes/fcl_scenes.hpp"

namespace {

struct FclApi {
  using Triangle = fcl::Triangle;
  using Placement = fcl::Transform3d;
  using Request = fcl::CollisionRequestd;
  using Outcome = fcl::CollisionResultd;

  static Placement placement(const Eigen::Matrix4d& matrix) { return Placement(matrix); }

  static Request request(std::size_t most_pairs) { return {most_pairs, /*enable_contact_=*/false}; }

  static void collide(const fcl::CollisionGeometryd* a, const Placement& pose_a,
                      const fcl::CollisionGeometryd* b, const Placement& pose_b,
                      const Request& request, Outcome& outcome) {
    fcl::collide(a, pose_a, b, pose_b, request, outcome);
  }
};

}  // namespace

int main(int argc, char** argv) {
  using namespace graze::bench;
  std::vector<Case> cases;
  add_mesh_cases<FclFamily<FclApi, fcl::BVHModel<fcl::OBBd>>>(cases, "FCL", "OBB");
  add_mesh_cases<FclFamily<FclApi, fcl::BVHModel<fcl::OBBRSSd>>>(cases, "FCL", "OBBRSS");
  add_convex_cases<FclConvex<fcl::GST_LIBCCD>>(cases, "FCL", "libccd");
  add_convex_distance_cases<FclConvex<fcl::GST_INDEP>>(cases, "FCL", "own");
  add_mesh_distance_cases(cases, "FCL", fcl_mesh_settings<FclApi>());
  add_fcl_scene_cases<FclApi>(cases);
  return run_cases(argc, argv, "FCL " FCL_VERSION, cases);
}
