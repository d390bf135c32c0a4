#pragma once

// Runs what docs/porting.md says of both FCL and Coal. A `Peer` has the types of one of them under
// common names, and its functions `pose`, `collide` and `distance`.

#include <Eigen/Geometry>
#include <cmath>
#include <iostream>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

namespace graze::bench {

using Point = Eigen::Vector3d;

class Claims {
 public:
  void holds(const std::string& claim, bool is_true) { expect(claim, is_true ? 1 : 0, 1); }

  void expect(const std::string& claim, double found, double expected, double tolerance = 1e-5) {
    const bool agrees = std::abs(found - expected) <= tolerance;
    std::cout << (agrees ? "- holds: " : "- **WRONG**: ") << claim;
    if (!agrees) std::cout << " (" << found << ", not " << expected << ")";
    std::cout << std::endl;  // NOLINT(performance-avoid-endl): a peer may crash on the next claim.
    all_hold_ = all_hold_ && agrees;
  }

  int exit_status() const { return all_hold_ ? 0 : 1; }

 private:
  bool all_hold_ = true;
};

template <class Peer>
auto at(double x, double y = 0, double z = 0) {
  return Peer::pose(Eigen::Matrix3d::Identity(), {x, y, z});
}

inline std::vector<Point> cube_corners(double side) {
  std::vector<Point> corners;
  corners.reserve(8);
  for (int i = 0; i < 8; ++i)
    corners.emplace_back(side * (Point(i & 1, i >> 1 & 1, i >> 2).array() - 0.5));
  return corners;
}

/// The first two lie on the face of the least x, and the next two on that of the greatest.
template <class Peer>
std::vector<typename Peer::Triangle> cube_triangles() {
  return {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
          {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
}

template <class Peer>
std::shared_ptr<typename Peer::Mesh> cube_mesh(double side = 1) {
  auto mesh = std::make_shared<typename Peer::Mesh>();
  mesh->beginModel();
  mesh->addSubModel(cube_corners(side), cube_triangles<Peer>());
  mesh->endModel();
  mesh->computeLocalAABB();
  return mesh;
}

template <class Peer, class A, class B, class Pose>
auto collision(const A& a, const Pose& pose_a, const B& b, const Pose& pose_b,
               std::size_t most_contacts = 1) {
  typename Peer::CollisionRequest request;
  request.num_max_contacts = most_contacts;
  request.enable_contact = true;
  typename Peer::CollisionResult result;
  Peer::collide(&a, pose_a, &b, pose_b, request, result);
  return result;
}

template <class Peer, class A, class B, class Pose>
auto separation(
    const A& a, const Pose& pose_a, const B& b, const Pose& pose_b,
    const typename Peer::DistanceRequest& request = typename Peer::DistanceRequest(true)) {
  typename Peer::DistanceResult result;
  Peer::distance(&a, pose_a, &b, pose_b, request, result);
  return result;
}

template <class Peer>
void check_shapes(Claims& claims) {
  const auto reach = [](const auto& shape, const Point& way) {
    const typename Peer::Sphere probe(1);
    const auto there = Peer::pose(Eigen::Matrix3d::Identity(), 10 * way);
    return 9 - separation<Peer>(shape, at<Peer>(0), probe, there).min_distance;
  };
  const Point x = Point::UnitX(), z = Point::UnitZ();
  claims.expect("a box takes full lengths", reach(typename Peer::Box(1, 2, 3), z), 1.5);
  claims.expect("a sphere takes its radius", reach(typename Peer::Sphere(2), z), 2);
  claims.expect("a capsule lies along z, with its caps beyond its length",
                reach(typename Peer::Capsule(1, 4), z), 3);
  claims.expect("a cylinder lies along z", reach(typename Peer::Cylinder(1, 4), z), 2);
  claims.expect("an ellipsoid takes radii", reach(typename Peer::Ellipsoid(1, 2, 3), x), 1, 1e-3);
  const typename Peer::Cone cone(1, 4);
  const typename Peer::Sphere dot(0.01);
  const auto holds_point = [&](const auto& shape, double along, double up) {
    return collision<Peer>(shape, at<Peer>(0), dot, at<Peer>(along, 0, up)).isCollision();
  };
  claims.holds(
      "a cone is centred on its length, with its tip towards +z",
      holds_point(cone, 0.9, -1.9) && holds_point(cone, 0, 1.9) && !holds_point(cone, 0.9, 1.9));
  const typename Peer::Halfspace floor(2 * z, 6);
  claims.holds("a half-space is solid where n.x <= d", holds_point(floor, 0, -9) &&
                                                           holds_point(floor, 0, 2.9) &&
                                                           !holds_point(floor, 0, 3.1));
  claims.holds("a half-space normalises n and d", floor.n == z && floor.d == 3);
  const typename Peer::Plane plane(z, 0);
  claims.holds("a plane has no inside", holds_point(plane, 0, 0) && !holds_point(plane, 0, -1));

  const auto mesh = cube_mesh<Peer>(2);
  claims.holds("a mesh is a surface", holds_point(*mesh, 1, 0) && !holds_point(*mesh, 0, 0));
  claims.expect("computeVolume", mesh->computeVolume(), 8);
  claims.expect("computeCOM", mesh->computeCOM().norm(), 0);
  claims.expect("computeMomentofInertiaRelatedToCOM has a density of 1",
                mesh->computeMomentofInertiaRelatedToCOM()(0, 0), 16.0 / 3);
  mesh->beginUpdateModel();
  mesh->updateSubModel(cube_corners(4));
  mesh->endUpdateModel();
  claims.holds("beginUpdateModel refits a mesh", holds_point(*mesh, 2, 0));
  const typename Peer::Object object(cube_mesh<Peer>(), at<Peer>(3));
  claims.expect("getAABB is in the world frame", object.getAABB().max_.x(), 3.5);
}

template <class Peer>
void check_pairs(Claims& claims) {
  const auto cube = cube_mesh<Peer>(), small = cube_mesh<Peer>(0.2);
  const typename Peer::Box box(1, 1, 1);
  const auto here = at<Peer>(5), apart = at<Peer>(7, 0.1, 0.2), sunk = at<Peer>(5.9, 0.1, 0.2);
  const auto crossing = collision<Peer>(*cube, here, *small, at<Peer>(5.5, 0.3, 0.05), 100);
  bool is_on_face = crossing.numContacts() > 1;
  for (std::size_t i = 0; i < crossing.numContacts(); ++i)
    is_on_face = is_on_face && crossing.getContact(i).b1 / 2 == 1 && crossing.getContact(i).b2 >= 4;
  claims.holds("meshes give contacts for each pair of triangles, with indices in b1 and b2",
               is_on_face);
  claims.expect("a normal runs from o1 to o2",
                collision<Peer>(box, here, box, sunk).getContact(0).normal.x(), 1);
  const auto gap = separation<Peer>(*cube, here, *cube, apart);
  claims.expect("min_distance", gap.min_distance, 1);
  claims.expect("nearest_points of two meshes are in the world frame", gap.nearest_points[0].x(),
                5.5);

  typename Peer::DistanceRequest request(true);
  request.enable_signed_distance = true;
  claims.expect("enable_signed_distance gives the depth of convex shapes",
                separation<Peer>(box, here, box, sunk, request).min_distance, -0.1);
  claims.expect("overlapping meshes are at a distance of 0",
                separation<Peer>(*cube, here, *cube, sunk).min_distance, 0, 0);

  const auto doubled = Peer::pose(2 * Eigen::Matrix3d::Identity(), Point::Zero());
  separation<Peer>(*cube, doubled, *cube, apart);
  claims.holds("a matrix that is no rotation raises no error", true);
}

/// Whether `abs_err` changes any distance between two rough meshes, at many poses.
template <class Peer>
bool allowed_error_changes_answers() {
  typename Peer::Mesh rough;
  const auto corner = [](int i) {
    return Point(std::sin(i), std::sin(1.7 * i), std::sin(2.9 * i));
  };
  rough.beginModel();
  for (int i = 0; i < 500; ++i)
    rough.addTriangle(corner(i), corner(i) + 0.1 * corner(i + 900),
                      corner(i) + 0.1 * corner(i + 1900));
  rough.endModel();
  typename Peer::DistanceRequest loose(true);
  loose.abs_err = loose.rel_err = 10;
  for (int i = 0; i < 100; ++i) {
    const auto pose =
        Peer::pose(Eigen::AngleAxisd(i, corner(i + 1).normalized()).matrix(), {4, 0, 0});
    if (separation<Peer>(rough, at<Peer>(0), rough, pose, loose).min_distance !=
        separation<Peer>(rough, at<Peer>(0), rough, pose).min_distance)
      return true;
  }
  return false;
}

/// `Peer::count_pairs` and `Peer::least_distance` run a manager's callbacks.
template <class Peer>
void check_manager(Claims& claims) {
  const auto ball = std::make_shared<typename Peer::Sphere>(1);
  typename Peer::Object a(ball, at<Peer>(0)), b(ball, at<Peer>(5));
  int id = 0;
  a.setUserData(&id);
  claims.holds("setUserData", a.getUserData() == &id);
  typename Peer::Manager manager;
  manager.registerObject(&a);
  manager.registerObject(&b);
  manager.setup();
  claims.expect("a manager's distance, with a callback", Peer::least_distance(manager), 3);
  b.setTransform(at<Peer>(1.9, 1.9));
  b.computeAABB();
  manager.update();
  claims.expect(
      "after update, collide calls back for bounds that overlap, though the shapes do not",
      Peer::count_pairs(manager), 1);
  manager.unregisterObject(&b);
  claims.expect("unregisterObject", Peer::count_pairs(manager), 0);
}

template <class Peer>
void check_common_claims(Claims& claims) {
  check_shapes<Peer>(claims);
  check_pairs<Peer>(claims);
  check_manager<Peer>(claims);
  claims.holds("abs_err and rel_err do nothing between meshes",
               !allowed_error_changes_answers<Peer>());
  const Eigen::Quaterniond turn(1, 0, 0, 0);
  claims.holds("a quaternion takes w first, and stores it last", turn.coeffs()[3] == 1);
}

}  // namespace graze::bench
