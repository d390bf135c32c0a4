#pragma once

#include <cmath>
#include <vector>

#include "samples.hpp"
#include "support/meshes.hpp"

namespace graze::test {

inline constexpr double gravity = 9.81;
inline constexpr double time_step = 1.0 / 120;

inline World weightless() { return World({.gravity = Vec3::Zero()}); }

inline void run(World& world, double seconds) {
  for (long i = 0; i < std::lround(seconds / time_step); ++i) world.step(time_step);
}

inline Vec3 position(const World& world, World::Handle body) {
  return world.pose(body).translation();
}

inline World::Handle add_floor(World& world, double friction = 0.5) {
  return world.add(HalfSpace(Vec3::UnitZ(), 0), {.type = BodyType::fixed, .friction = friction});
}

inline std::vector<double> state_of(const World& world) {
  std::vector<double> state{world.time()};
  for (const World::Handle body : world.bodies()) {
    const StoredPose pose = world.pose(body);
    state.insert(state.end(), pose.data(), pose.data() + 16);
    for (const Vec3& v : {world.velocity(body), world.angular_velocity(body)})
      state.insert(state.end(), v.begin(), v.end());
  }
  return state;
}

inline double worst_overlap(const World& world) {
  double worst = 0;
  for (const auto& pair : world.scene().contacts()) worst = std::max(worst, pair.contacts[0].depth);
  return worst;
}

/// What the dynamic bodies of a world have in all.
struct Totals {
  explicit Totals(const World& world) {
    for (const World::Handle body : world.bodies()) {
      const MassProperties own = world.mass_properties(body);
      const Pose pose = world.pose(body);
      const Vec3 center = pose * own.center;
      const Vec3 linear = own.mass * world.velocity(body);
      const Vec3 spin =
          pose.linear() * own.inertia * pose.linear().transpose() * world.angular_velocity(body);
      momentum += linear;
      angular_momentum += center.cross(linear) + spin;
      energy += (linear.dot(world.velocity(body)) + spin.dot(world.angular_velocity(body))) / 2 -
                own.mass * world.options().gravity.dot(center);
    }
  }

  Vec3 momentum = Vec3::Zero();
  Vec3 angular_momentum = Vec3::Zero();
  double energy = 0;
};

/// Bodies of every kind, about to fall into a bowl.
inline World mixed_pile(int count, double scale = 1, const WorldOptions& options = {}) {
  const std::vector<Shape> shapes{
      solid_of(samples::torus(0.3 * scale, 0.08 * scale, 16, 8)),
      Box(Vec3(0.5, 0.3, 0.4) * scale),
      Sphere(0.25 * scale),
      Model(samples::knot(0.35 * scale, 30, 5)),
      Capsule(0.12 * scale, 0.4 * scale),
      ConvexHull(samples::knot(0.3 * scale, 24, 4).vertices),
      Cylinder(0.25 * scale, 0.3 * scale),
      Compound({{Box(Vec3(0.6, 0.15, 0.15) * scale)}, {Box(Vec3(0.15, 0.6, 0.15) * scale)}})};
  World world(options);
  world.add(solid_of(samples::bowl(2 * scale, 0.2 * scale, 16)), {.type = BodyType::fixed});
  Random random(7);
  for (int i = 0; i < count; ++i) {
    Pose pose = random.pose(0);
    const int row = i / 2 % 2;
    const int layer = i / 4;
    pose.translation() = scale * Vec3(i % 2 * 0.9 - 0.45, row * 0.9 - 0.45, layer * 0.9 - 1);
    world.add(shapes[i % shapes.size()], {.pose = pose});
  }
  return world;
}

}  // namespace graze::test
