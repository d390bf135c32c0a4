#include "workloads/poses.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "graze/collision.hpp"
#include "support/random.hpp"

namespace graze::bench {
namespace {

// The line along which `b` comes towards `a`.
struct Approach {
  ShapeRef a, b;
  Pose rotation;
  Vec3 direction;

  Pose pose_at(double distance) const {
    return Eigen::Translation3d(distance * direction) * rotation;
  }

  bool meets_at(double distance) const {
    return intersects(a, Pose::Identity(), b, pose_at(distance));
  }
};

// Steps inward, since a bisection over the whole line would stop at any one of many contacts.
std::optional<double> first_contact(const Approach& approach, double start, double step) {
  double hit = start;
  while (!approach.meets_at(hit)) {
    hit -= step;
    if (hit < 0) return std::nullopt;
  }
  for (int halving = 0; halving < 10; ++halving) {
    step /= 2;
    if (approach.meets_at(hit + step)) hit += step;
  }
  return hit;
}

}  // namespace

double radius_of(const TriangleMesh& mesh) {
  double radius = 0;
  for (const auto& triangle : mesh.triangles) {
    for (const auto corner : triangle) radius = std::max(radius, mesh.vertices[corner].norm());
  }
  return radius;
}

std::vector<Pose> poses_near_contact(const TriangleMesh& a, const TriangleMesh& b, int count,
                                     std::uint64_t seed) {
  const Model model_a(a), model_b(b);
  return poses_near_contact({model_a, radius_of(a)}, {model_b, radius_of(b)}, count, seed);
}

std::vector<Pose> poses_near_contact(const SizedShape& a, const SizedShape& b, int count,
                                     std::uint64_t seed) {
  const double radius = std::min(a.radius, b.radius);
  const double reach = a.radius + b.radius;
  test::Random random(seed);
  std::vector<Pose> poses;
  for (int attempt = 0; std::ssize(poses) < count; ++attempt) {
    if (attempt > 100 * count) throw std::runtime_error("the meshes hardly ever meet");
    const Approach approach{a.shape, b.shape, random.pose(0), random.direction()};
    const std::optional<double> contact = first_contact(approach, reach, 0.02 * radius);
    if (!contact) continue;
    const bool is_to_collide = poses.size() % 2 == 0;
    const double distance = *contact + (is_to_collide ? -1 : 1) * random.uniform(0, 0.1 * radius);
    if (approach.meets_at(distance) == is_to_collide) poses.push_back(approach.pose_at(distance));
  }
  std::ranges::shuffle(poses, std::mt19937_64(seed));
  return poses;
}

std::vector<Pose> concentric_poses(int count, std::uint64_t seed) {
  test::Random random(seed);
  std::vector<Pose> poses(count);
  for (Pose& pose : poses) pose = random.pose(0);
  return poses;
}

}  // namespace graze::bench
