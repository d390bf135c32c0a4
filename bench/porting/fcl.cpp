// Runs what docs/porting.md says of FCL. The exit status is 1 if a claim is wrong.

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/octree/octree.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/continuous_collision.h>
#include <fcl/narrowphase/distance.h>

#include <type_traits>

#include "harness/program.hpp"
#include "porting/claims.hpp"

namespace graze::bench {
namespace {

struct Fcl {
  using Box = fcl::Boxd;
  using Sphere = fcl::Sphered;
  using Capsule = fcl::Capsuled;
  using Cylinder = fcl::Cylinderd;
  using Cone = fcl::Coned;
  using Ellipsoid = fcl::Ellipsoidd;
  using Halfspace = fcl::Halfspaced;
  using Plane = fcl::Planed;
  using Triangle = fcl::Triangle;
  using Mesh = fcl::BVHModel<fcl::OBBRSSd>;
  using Object = fcl::CollisionObjectd;
  using Manager = fcl::DynamicAABBTreeCollisionManagerd;
  using CollisionRequest = fcl::CollisionRequestd;
  using CollisionResult = fcl::CollisionResultd;
  using DistanceRequest = fcl::DistanceRequestd;
  using DistanceResult = fcl::DistanceResultd;

  static fcl::Transform3d pose(const Eigen::Matrix3d& turn, const Point& position) {
    fcl::Transform3d made(Eigen::Translation3d{position});
    made.linear() = turn;
    return made;
  }

  static void collide(auto&&... arguments) { fcl::collide<double>(arguments...); }
  static void distance(auto&&... arguments) { fcl::distance<double>(arguments...); }

  static int count_pairs(const Manager& manager) {
    int count = 0;
    manager.collide(&count,
                    [](Object*, Object*, void* data) { return ++*static_cast<int*>(data) < 0; });
    return count;
  }

  static double least_distance(const Manager& manager) {
    DistanceResult result;
    manager.distance(&result, [](Object* a, Object* b, void* data, double& least) {
      least = fcl::distance(a, b, DistanceRequest(), *static_cast<DistanceResult*>(data));
      return false;
    });
    return result.min_distance;
  }
};

static_assert(std::is_same_v<fcl::Transform3d, Eigen::Isometry3d>, "It is Graze's `Pose`.");
static_assert(std::is_base_of_v<fcl::CollisionGeometryd, fcl::OcTreed>);

void check_convex_shapes(Claims& claims) {
  const Fcl::Box box(1, 1, 1);
  const auto here = at<Fcl>(5), sunk = at<Fcl>(5.9, 0.1, 0.2);
  claims.holds("side and lz are full lengths", box.side.x() == 1 && Fcl::Capsule(1, 4).lz == 4);
  auto faces = std::make_shared<std::vector<int>>();
  for (const Fcl::Triangle& face : cube_triangles<Fcl>())
    faces->insert(faces->end(), {3, static_cast<int>(face[0]), static_cast<int>(face[1]),
                                 static_cast<int>(face[2])});
  const fcl::Convexd hull(std::make_shared<std::vector<Point>>(cube_corners(1)), 12, faces);
  claims.expect("Convexd takes faces", separation<Fcl>(hull, here, box, at<Fcl>(7)).min_distance,
                1);
  claims.expect("penetration_depth is positive",
                collision<Fcl>(box, here, box, sunk).getContact(0).penetration_depth, 0.1);
  claims.expect("overlapping convex shapes are at a distance of -1",
                separation<Fcl>(box, here, box, sunk).min_distance, -1);

  Fcl::CollisionRequest request;
  request.gjk_solver_type = fcl::GST_INDEP;
  request.enable_cached_gjk_guess = true;
  request.cached_gjk_guess = Point::UnitY();
  Fcl::CollisionResult result;
  result.cached_gjk_guess.setZero();
  Fcl::collide(&hull, here, &box, at<Fcl>(7), request, result);
  claims.holds("collide gives a cached_gjk_guess", !result.cached_gjk_guess.isZero());
}

void check_meshes(Claims& claims) {
  const auto cube = cube_mesh<Fcl>();
  const Fcl::Sphere ball(0.2);
  const Fcl::Box box(0.4, 0.4, 0.4);
  const auto here = at<Fcl>(5), sunk = at<Fcl>(5.6, 0.2, -0.1), apart = at<Fcl>(7, 0.2, -0.1);
  const auto swapped = collision<Fcl>(ball, sunk, *cube, here);
  claims.holds("collide of a primitive and a mesh makes the mesh o1",
               swapped.getContact(0).o1 == cube.get());
  claims.expect("the normal then runs from the mesh to a sphere", swapped.getContact(0).normal.x(),
                1);
  claims.expect("a sphere's depth in a mesh is negative", swapped.getContact(0).penetration_depth,
                -0.1);
  const auto to_box = separation<Fcl>(box, apart, *cube, here);
  claims.holds("distance of a primitive and a mesh makes the mesh o1", to_box.o1 == cube.get());
  claims.expect("the first nearest point is then on the mesh, in the world frame for a box",
                to_box.nearest_points[0].x(), 5.5);
  const auto to_ball = separation<Fcl>(ball, apart, *cube, here);
  claims.expect("against a sphere, the mesh's point is in its own frame",
                to_ball.nearest_points[0].x(), 0.5);
  claims.expect("and so is the sphere's", to_ball.nearest_points[1].x(), -0.2);
  claims.holds(
      "meshes that are 1e-12 apart do not collide",
      !collision<Fcl>(*cube, at<Fcl>(0), *cube, at<Fcl>(1 + 1e-12, 0.1, 0.2)).isCollision());
  const auto crossing = collision<Fcl>(*cube, here, *cube, at<Fcl>(5.9, 0.1, 0.2), 100);
  double least = 1, most = 0;
  for (std::size_t i = 0; i < crossing.numContacts(); ++i) {
    least = std::min(least, crossing.getContact(i).penetration_depth);
    most = std::max(most, crossing.getContact(i).penetration_depth);
  }
  claims.holds("each pair of triangles has a depth of its own", least < most);

  Fcl::Object turned(cube,
                     Fcl::pose(Eigen::AngleAxisd(0.01, Point::UnitZ()).matrix(), Point::Zero()));
  claims.expect("getAABB of a turned shape bounds its bounding sphere", turned.getAABB().max_.z(),
                std::sqrt(0.75));
}

void check_motion(Claims& claims) {
  const auto cube = cube_mesh<Fcl>();
  const auto first_contact = [&](fcl::CCDSolverType solver, const Point& start, const Point& end) {
    fcl::ContinuousCollisionRequestd request;
    request.ccd_motion_type = fcl::CCDM_LINEAR;
    request.ccd_solver_type = solver;
    fcl::ContinuousCollisionResultd result;
    const Eigen::Matrix3d straight = Eigen::Matrix3d::Identity();
    fcl::continuousCollide<double>(cube.get(), at<Fcl>(0), at<Fcl>(0), cube.get(),
                                   Fcl::pose(straight, start), Fcl::pose(straight, end), request,
                                   result);
    return result.is_collide ? result.time_of_contact : -1;
  };
  const fcl::ContinuousCollisionRequestd defaults;
  claims.holds("continuousCollide takes 10 samples by default",
               defaults.ccd_solver_type == fcl::CCDC_NAIVE && defaults.num_max_iterations == 10);
  claims.expect("time_of_contact is the first sample that collides",
                first_contact(fcl::CCDC_NAIVE, {5, 0.1, 0.2}, {-5, 0.1, 0.2}), 4.0 / 9);
  claims.expect("the samples step over a hit",
                first_contact(fcl::CCDC_NAIVE, {50, 0.1, 0.2}, {-50, 0.1, 0.2}), -1);
  claims.expect("conservative advancement misses a head-on hit",
                first_contact(fcl::CCDC_CONSERVATIVE_ADVANCEMENT, {5, 0.1, 0.2}, {-5, 0.1, 0.2}),
                -1);
}

}  // namespace
}  // namespace graze::bench

int main() {
  using namespace graze::bench;
  return exit_status_of([] {
    std::cout << "\n### FCL " FCL_VERSION "\n\n";
    Claims claims;
    check_common_claims<Fcl>(claims);
    check_convex_shapes(claims);
    check_meshes(claims);
    check_motion(claims);
    return claims.exit_status();
  });
}
