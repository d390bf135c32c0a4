// A simulator of one's own around `graze::contacts`: a mesh tumbles down a ramp, and comes to rest.

#include <algorithm>
#include <graze/graze.hpp>
#include <iostream>
#include <map>

namespace {

using graze::Pose;
using graze::Vec3;

constexpr double time_step = 1.0 / 240;
constexpr double friction = 0.4;

struct Body {
  void push(const Vec3& impulse, const Vec3& arm) {
    velocity += impulse / mass.mass;
    spin += turned(arm.cross(impulse));
  }
  Vec3 turned(const Vec3& moment) const {
    return pose.linear() * (mass.inertia.inverse() * (pose.linear().transpose() * moment));
  }
  double mass_along(const Vec3& direction, const Vec3& arm) const {
    return 1 / (1 / mass.mass + arm.cross(direction).dot(turned(arm.cross(direction))));
  }

  graze::Model shape;  // Centred on its centre of mass.
  Pose pose;
  graze::MassProperties mass = graze::mass_properties(shape);
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();
  std::map<std::uint64_t, Vec3> impulses{};  // By contact id, to start the next step from.
};

/// Changes a contact's impulse so that it neither sinks nor, within friction, slides.
void solve(Body& body, const graze::Contact& contact, Vec3& impulse) {
  const Vec3& normal = contact.normal;
  const Vec3 arm = contact.point - body.pose.translation();
  const Vec3 motion = body.velocity + body.spin.cross(arm);
  // A gap may close within the step. An overlap is undone over several.
  const double wanted = (contact.depth > 0 ? 0.2 : 1) * contact.depth / time_step;
  const double pressing = std::max(
      impulse.dot(normal) + body.mass_along(normal, arm) * (wanted - motion.dot(normal)), 0.0);
  const Vec3 sliding = motion - motion.dot(normal) * normal;
  Vec3 holding = impulse - impulse.dot(normal) * normal -
                 0.5 * body.mass_along(sliding.normalized(), arm) * sliding;
  if (holding.norm() > friction * pressing) holding *= friction * pressing / holding.norm();
  body.push(pressing * normal + holding - impulse, arm);
  impulse = pressing * normal + holding;
}

void step(Body& body, const graze::Model& ground) {
  body.velocity.z() -= 9.81 * time_step;
  const double margin = 0.01 + (body.velocity.norm() + body.spin.norm()) * time_step;
  const auto contacts = graze::contacts(ground, Pose::Identity(), body.shape, body.pose, {margin});

  std::map<std::uint64_t, Vec3> impulses;
  for (const graze::Contact& contact : contacts) {
    const auto last = body.impulses.find(contact.id);
    impulses[contact.id] = last != body.impulses.end() ? last->second : Vec3::Zero();
    body.push(impulses[contact.id], contact.point - body.pose.translation());
  }
  for (int round = 0; round < 20; ++round) {
    for (const graze::Contact& contact : contacts) solve(body, contact, impulses[contact.id]);
  }
  body.impulses = impulses;

  const Eigen::AngleAxisd turn(body.spin.norm() * time_step, body.spin.normalized());
  body.pose.linear() = turn * body.pose.linear();
  body.pose.translation() += time_step * body.velocity;
}

}  // namespace

int main() {
  // An open surface: a ramp that runs into a floor at z = 0.
  const graze::Model ground(
      {{{-4, -9, 3}, {-4, 9, 3}, {0, -9, 0}, {0, 9, 0}, {30, -9, 0}, {30, 9, 0}},
       {{0, 2, 1}, {1, 2, 3}, {2, 4, 3}, {3, 4, 5}}});
  const graze::Model tetrahedron({{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
                                  {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}},
                                 {.solid = true, .scale = Vec3::Constant(0.3)});
  Body body{tetrahedron, Pose(Eigen::Translation3d(-3, 0, 4))};
  for (int i = 0; i < 1200; ++i) step(body, ground);

  const double height = body.pose.translation().z();
  std::cout << "It lies on " << body.impulses.size() << " corners, with its centre at a height of "
            << height << ".\n";
  const bool lies_flat = std::abs(height - 0.3 / std::sqrt(3.0)) < 1e-4;
  return lies_flat && body.impulses.size() == 3 && body.velocity.norm() < 1e-4 ? 0 : 1;
}
