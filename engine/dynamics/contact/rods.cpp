// The contacts of spheres, capsules and long cylinders that need no general search.

#include "dynamics/contact/rods.hpp"

#include "base/public_types.hpp"
#include "dynamics/contact/body_pair.hpp"
#include "query/contacts/candidate.hpp"

namespace graze::detail {
namespace {

/// Rods that lie side by side are nearest at one place, and may also touch at either end of the
/// stretch that they share.
std::vector<Contact> contacts_along(const PlacedRod& a, const PlacedRod& b, const RodGap& near,
                                    double margin) {
  std::vector<Contact> found;
  found.reserve(3);
  const auto add = [&](const RodGap& at, std::uint64_t id) {
    const Point middle = a.center + at.core_a + (a.radius + at.gap / 2) * at.normal;
    found.push_back({to_vec3(middle), to_vec3(at.normal), -at.gap, 0, id});
  };
  add(near, 0);
  const double middle = dot(a.center - b.center, b.axis);
  const double half = a.half_length * std::abs(dot(a.axis, b.axis));
  for (const int end : {-1, 1}) {
    const double way = std::clamp(middle + end * half, -b.half_length, b.half_length);
    const RodGap at(a, {b.center + way * b.axis, b.axis, 0, b.radius});
    if (std::abs(way - dot(near.core_b, b.axis)) > std::min(a.half_length, b.half_length) / 64 &&
        at.gap <= margin)
      add(at, 2 + end);
  }
  return found;
}

}  // namespace

/// A shaft that lies along a rim is nearest to it at one place, which leaps as the shaft tips. It
/// would sink in on each side in turn, unless a place that has borne it stayed.
void BodyPair::keep_rests(std::vector<Contact>& found, const RigidBody& body_a, const Frame& at_a,
                          const RigidBody& body_b, const Frame& at_b) const {
  const bool is_a = body_a.shaft.radius < body_b.shaft.radius;
  const RigidBody& shaft = is_a ? body_a : body_b;
  const RigidBody& other = is_a ? body_b : body_a;
  if (found.empty() || shaft.shaft.radius == infinity || other.is_ball) return;
  const Placement placement = shaft.placement_at(is_a ? at_a : at_b);
  for (const ManifoldPoint& old : points) {
    if (old.load.normal + old.impulse.normal == 0 && old.found_gap >= 0) continue;
    const double way = std::clamp((is_a ? old.anchor_a : old.anchor_b).z + shaft.mass.center.z(),
                                  -shaft.shaft.half_length, shaft.shaft.half_length);
    const auto is_there = [&](const Contact& contact) {
      const double other_way = std::clamp(placement.to_local(to_point(contact.point)).z,
                                          -shaft.shaft.half_length, shaft.shaft.half_length);
      return std::abs(other_way - way) <= shaft.shaft.half_length / 4;
    };
    if (std::ranges::any_of(found, is_there)) continue;
    const Pose ball(Eigen::Translation3d(to_vec3(placement.to_world({0, 0, way}))));
    for (Contact rest : contacts(other.shape, other.pose_at(is_a ? at_b : at_a),
                                 Sphere(shaft.shaft.radius), ball, {clearance_})) {
      if (is_a) rest.normal = -rest.normal;
      rest.patch = found.back().patch + 1;
      rest.id = joint_name(old.id, 0);
      found.push_back(rest);
    }
  }
}

/// Returns false for rods whose axes nearly cross.
bool BodyPair::search_rods(const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b,
                           const Frame& at_b) {
  const PlacedRod rod_a = rod_at(body_a, at_a);
  const PlacedRod rod_b = rod_at(body_b, at_b);
  const RodGap near(rod_a, rod_b);
  if (near.gap > clearance_) {
    points.clear();
    return true;
  }
  if (!(body_a.is_ball && body_b.is_ball) && near.gap < -std::min(rod_a.radius, rod_b.radius))
    return false;
  if (near.squared_sine < gentle_rise * gentle_rise || points.size() > 1) {
    measure_gaps(at_a, body_b, at_b);
    adopt(contacts_along(rod_a, rod_b, near, clearance_), at_a, body_b, at_b);
    return true;
  }
  if (points.empty()) points.push_back({});
  ManifoldPoint& point = points[0];
  point.anchor_a = uncarried(at_a, near.core_a + body_a.rod->radius * near.normal);
  point.anchor_b = uncarried(at_b, near.core_b - body_b.rod->radius * near.normal);
  point.local_normal = uncarried(at_a, near.normal);
  point.normal_in_b = uncarried(at_b, near.normal);
  point.is_new = false;
  point.found_gap = near.gap;
  return true;
}

}  // namespace graze::detail
