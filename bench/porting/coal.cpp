// Runs what docs/porting.md says of Coal: bench_coal_porting SCRATCH_FOLDER
// The exit status is 1 if a claim is wrong.

#include <coal/BVH/BVH_model.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>
#include <coal/broadphase/default_broadphase_callbacks.h>
#include <coal/collision.h>
#include <coal/contact_patch.h>
#include <coal/distance.h>
#include <coal/hfield.h>
#include <coal/mesh_loader/loader.h>
#include <coal/shape/convex.h>

#include <filesystem>
#include <type_traits>

#include "harness/program.hpp"
#include "harness/records.hpp"
#include "porting/claims.hpp"

namespace graze::bench {
namespace {

struct Coal {
  using Box = coal::Box;
  using Sphere = coal::Sphere;
  using Capsule = coal::Capsule;
  using Cylinder = coal::Cylinder;
  using Cone = coal::Cone;
  using Ellipsoid = coal::Ellipsoid;
  using Halfspace = coal::Halfspace;
  using Plane = coal::Plane;
  using Triangle = coal::Triangle;
  using Mesh = coal::BVHModel<coal::OBBRSS>;
  using Object = coal::CollisionObject;
  using Manager = coal::DynamicAABBTreeCollisionManager;
  using CollisionRequest = coal::CollisionRequest;
  using CollisionResult = coal::CollisionResult;
  using DistanceRequest = coal::DistanceRequest;
  using DistanceResult = coal::DistanceResult;

  static coal::Transform3s pose(const Eigen::Matrix3d& turn, const Point& position) {
    return {turn, position};
  }

  static void collide(auto&&... arguments) { coal::collide(arguments...); }
  static void distance(auto&&... arguments) { coal::distance(arguments...); }

  static double count_pairs(const Manager& manager) {
    coal::CollisionCallBackCollect pairs(10);
    manager.collide(&pairs);
    return static_cast<double>(pairs.numCollisionPairs());
  }

  static double least_distance(const Manager& manager) {
    coal::DistanceCallBackDefault least;
    manager.distance(&least);
    return least.data.result.min_distance;
  }
};

static_assert(std::is_base_of_v<coal::CollisionGeometry, coal::HeightField<coal::AABB>>);

bool collide_at_gap(const coal::CollisionGeometry& cube, double gap, double margin = 0) {
  Coal::CollisionRequest request;
  request.security_margin = margin;
  Coal::CollisionResult result;
  Coal::collide(&cube, at<Coal>(0), &cube, at<Coal>(1 + gap, 0.1, 0.2), request, result);
  return result.isCollision();
}

void check_convex_shapes(Claims& claims) {
  const Coal::Box box(1, 1, 1);
  const auto here = at<Coal>(5), sunk = at<Coal>(5.9, 0.1, 0.2);
  claims.holds("halfSide and halfLength are halves",
               box.halfSide.x() == 0.5 && Coal::Capsule(1, 4).halfLength == 2);
  auto corners = std::make_shared<std::vector<Point>>(cube_corners(1));
  const std::unique_ptr<coal::ConvexBase> hull(coal::ConvexBase::convexHull(corners, 8, true));
  claims.expect("convexHull takes points",
                separation<Coal>(*hull, here, box, at<Coal>(7)).min_distance, 1);
  const auto overlap = collision<Coal>(box, here, box, sunk);
  claims.expect("penetration_depth is negative", overlap.getContact(0).penetration_depth, -0.1);
  claims.expect("the distance of convex shapes is signed by default",
                separation<Coal>(box, here, box, sunk).min_distance, -0.1);
  const coal::ContactPatchRequest request;
  coal::ContactPatchResult patches(request);
  coal::computeContactPatch(&box, here, &box, sunk, overlap, request, patches);
  claims.expect("computeContactPatch gives the corners of a face",
                patches.getContactPatch(0).size(), 4);
  claims.holds("security_margin tests for a distance",
               collide_at_gap(box, 0.1, 0.11) && !collide_at_gap(box, 0.1, 0.09));
  claims.holds("security_margin may be negative",
               collide_at_gap(box, -0.1, -0.09) && !collide_at_gap(box, -0.1, -0.11));
  Coal::Box rounded = box;
  rounded.setSweptSphereRadius(0.25);
  const auto gap = separation<Coal>(rounded, here, box, at<Coal>(7));
  claims.expect("setSweptSphereRadius grows a shape", gap.min_distance, 0.75);
  claims.holds("a result has a cached_gjk_guess", !gap.cached_gjk_guess.isZero());
}

void check_meshes(Claims& claims) {
  const auto cube = cube_mesh<Coal>();
  claims.holds("meshes collide at a gap of 5e-7", collide_at_gap(*cube, 5e-7));
  claims.holds("but not at 2e-6", !collide_at_gap(*cube, 2e-6));
  const Coal::Sphere ball(0.2);
  const auto here = at<Coal>(5);
  claims.expect(
      "a normal runs from a primitive to a mesh, as they are given",
      collision<Coal>(ball, at<Coal>(5.6, 0.2, -0.1), *cube, here).getContact(0).normal.x(), -1);
  claims.expect("and their nearest points keep that order, in the world frame",
                separation<Coal>(ball, at<Coal>(7), *cube, here).nearest_points[0].x(), 6.8);
  const auto crossing = collision<Coal>(*cube, here, *cube, at<Coal>(5.9, 0.1, 0.2), 100);
  double least = 1, most = -1;
  for (const coal::Contact& contact : crossing.getContacts()) {
    least = std::min(least, contact.penetration_depth);
    most = std::max(most, contact.penetration_depth);
  }
  claims.holds("each pair of triangles has a depth of its own", least < most);
}

void check_loading(Claims& claims, const std::filesystem::path& file) {
  write_file(file, R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="millimetre" meter="0.001"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1000 0 0 0 1000 0</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  const auto width = [&](double scale) {
    const auto mesh = coal::MeshLoader().load(file, Point::Constant(scale));
    mesh->computeLocalAABB();
    return mesh->aabb_local.width();
  };
  claims.expect("MeshLoader ignores COLLADA's unit", width(1), 1000);
  claims.expect("MeshLoader applies its scale", width(2) / width(1), 2);
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  return exit_status_of([&] {
    if (argc != 2) throw std::runtime_error("expected SCRATCH_FOLDER");
    std::cout << "\n### Coal " COAL_VERSION "\n\n";
    Claims claims;
    check_common_claims<Coal>(claims);
    check_convex_shapes(claims);
    check_meshes(claims);
    check_loading(claims, std::filesystem::path(argv[1]) / "millimetres.dae");
    return claims.exit_status();
  });
}
