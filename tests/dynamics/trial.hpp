#pragma once

// A scene with a closed-form outcome, drawn at a random size and turned to a random direction. A
// test speaks in the scene's own frame, where gravity is down z.

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <numbers>

#include "dynamics/worlds.hpp"

namespace graze::test {

using std::numbers::pi;

inline Pose turned_at(const Vec3& place, double angle, const Vec3& axis) {
  return moved_to(place) * Pose(Eigen::AngleAxisd(angle, axis));
}

/// Turns a profile of (radius, z) about z. A flat side, not a corner, faces along x.
inline TriangleMesh lathe(const std::vector<std::array<double, 2>>& profile, int sides) {
  TriangleMesh mesh;
  const auto index = [&](std::size_t ring, int side) {
    return static_cast<std::uint32_t>(ring * sides + side % sides);
  };
  for (std::size_t ring = 0; ring < profile.size(); ++ring) {
    const auto [radius, z] = profile[ring];
    for (int side = 0; side < sides; ++side) {
      const double angle = 2 * pi * (side + 0.5) / sides;
      mesh.vertices.emplace_back(radius * std::cos(angle), radius * std::sin(angle), z);
      if (ring == 0) continue;
      if (profile[ring - 1][0] > 0)
        mesh.triangles.push_back(
            {index(ring - 1, side), index(ring - 1, side + 1), index(ring, side + 1)});
      if (radius > 0)
        mesh.triangles.push_back({index(ring - 1, side), index(ring, side + 1), index(ring, side)});
    }
  }
  return mesh;
}

inline TriangleMesh prism(double radius, double length, int sides) {
  return lathe({{0, -length / 2}, {radius, -length / 2}, {radius, length / 2}, {0, length / 2}},
               sides);
}

class Trial {
 public:
  explicit Trial(int seed) : random(seed), turn_(random.pose(0)) { set_gravity({0, 0, -gravity}); }

  void set_gravity(const Vec3& pull, bool sleeping = true) {
    world.set_options({.gravity = outward(pull), .sleeping = sleeping});
  }
  void stay_awake() { set_gravity({0, 0, -gravity}, false); }

  double size(double low, double high) {
    return std::exp(random.uniform(std::log(low), std::log(high)));
  }
  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[random.integer(0, static_cast<int>(values.size()) - 1)];
  }

  /// One box, in any of the forms that a user may give it.
  Shape block(const Vec3& sides) {
    const TriangleMesh mesh = samples::box(sides);
    return one_of<Shape>({Box(sides), ConvexHull(mesh.vertices), Model(mesh), solid_of(mesh),
                          solid_of(samples::box(sides, 4)), solid_of(samples::box(sides, 8))});
  }
  Shape cube(double side) { return block(Vec3::Constant(side)); }

  World::Handle add(const Shape& shape, const Pose& pose, BodyOptions options = {}) {
    options.pose = turn_ * pose;
    for (Vec3* vector :
         {&options.velocity, &options.angular_velocity, &options.force, &options.torque})
      *vector = outward(*vector);
    return world.add(shape, options);
  }
  World::Handle add(const Shape& shape, const Vec3& place, const BodyOptions& options = {}) {
    return add(shape, moved_to(place), options);
  }
  World::Handle fix(const Shape& shape, const Vec3& place, double friction = 0.5) {
    return add(shape, place, {.type = BodyType::fixed, .friction = friction});
  }
  World::Handle add_ground(double friction = 0.5) {
    return fix(HalfSpace(Vec3::UnitZ(), 0), Vec3::Zero(), friction);
  }

  JointHandle join(const std::optional<World::Handle>& a, World::Handle b, JointOptions options) {
    options.anchor = outward(options.anchor);
    options.axis = outward(options.axis);
    if (options.anchor_b) options.anchor_b = outward(*options.anchor_b);
    return world.add_joint(a, b, options);
  }

  /// Calls `watch` after each step.
  void run(double seconds, const std::function<void()>& watch = {}) {
    for (long i = 0; i < std::max(std::lround(seconds / time_step), 1L); ++i) {
      if (testing::Test::HasFatalFailure()) return;
      world.step(time_step);
      if (watch) watch();
    }
  }

  double time() const { return world.time(); }
  Pose pose(World::Handle body) const { return turn_.inverse() * Pose(world.pose(body)); }
  Vec3 at(World::Handle body) const { return pose(body).translation(); }
  Vec3 velocity(World::Handle body) const { return inward(world.velocity(body)); }
  Vec3 spin(World::Handle body) const { return inward(world.angular_velocity(body)); }
  Vec3 inward(const Vec3& vector) const { return turn_.linear().transpose() * vector; }
  Vec3 outward(const Vec3& vector) const { return turn_.linear() * vector; }

  double time_step = test::time_step;
  Random random;
  World world;

 private:
  Pose turn_;
};

/// Runs a family on a few seeds, or on those from GRAZE_FIRST_DRAW up to GRAZE_DRAWS.
inline void draw(const std::function<void(Trial&)>& family, int draws = 4) {
  if (const char* more = std::getenv("GRAZE_DRAWS")) draws = std::stoi(more);
  const char* first = std::getenv("GRAZE_FIRST_DRAW");
  for (int seed = first != nullptr ? std::stoi(first) : 1;
       seed <= draws && !testing::Test::HasFatalFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Trial trial(seed);
    family(trial);
  }
}

}  // namespace graze::test
