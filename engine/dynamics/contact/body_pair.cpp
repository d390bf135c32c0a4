#include "dynamics/contact/body_pair.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/public_types.hpp"
#include "graze/motion.hpp"

namespace graze::detail {
namespace {

constexpr double no_gap = std::numeric_limits<double>::infinity();

/// An overlap must stay well short of the middle of a thin wall.
double pair_tolerance(const RigidBody& a, const RigidBody& b) {
  const double usual = std::min(a.tolerance, b.tolerance);
  const auto within = [&](const RigidBody& wall) {
    return wall.thickness > 0 ? std::clamp(wall.thickness / 16, usual / 4, usual) : usual;
  };
  return std::min(within(a), within(b));
}

Transform seen_from(const RigidBody& a, const RigidBody& b) {
  return {transposed_times(a.rotation, b.transform.center - a.transform.center),
          a.transform.turn.inverse() * b.transform.turn};
}

double sliding_mass_at(const RigidBody& a, const RigidBody& b, const Point& point,
                       const Point& normal) {
  const Point other = std::abs(normal[0]) < 0.6 ? Point{1, 0, 0} : Point{0, 1, 0};
  const Point u = normalised(cross(normal, other));
  const Point v = cross(normal, u);
  double uu = 0;
  double uv = 0;
  double vv = 0;
  for (const RigidBody* body : {&a, &b}) {
    const Point about_u = cross(point - body->transform.center, u);
    const Point about_v = cross(point - body->transform.center, v);
    const Point turned_v = times(body->inverse_inertia, about_v);
    uu += body->inverse_mass + dot(about_u, times(body->inverse_inertia, about_u));
    uv += dot(about_u, turned_v);
    vv += body->inverse_mass + dot(about_v, turned_v);
  }
  return 2 / (uu + vv + std::sqrt((uu - vv) * (uu - vv) + 4 * uv * uv));
}

Motion motion_of(const RigidBody& body, double duration) {
  return Motion::from_velocities(body.pose(), to_vec3(duration * body.velocity.linear),
                                 to_vec3(duration * body.velocity.angular), body.mass.center);
}

}  // namespace

BodyPair::BodyPair(const RigidBody& body_a, const RigidBody& body_b)
    : a(body_a.id.index()),
      b(body_b.id.index()),
      tolerance(pair_tolerance(body_a, body_b)),
      friction(std::sqrt(body_a.friction * body_b.friction)),
      restitution(std::max(body_a.restitution, body_b.restitution)),
      rolling_arm(body_a.is_round || body_b.is_round ? 0 : 2 * std::min(friction, 0.5) * tolerance),
      least_gap(no_gap),
      is_round_(body_a.is_round || body_b.is_round),
      stride_(12 * std::min(body_a.tolerance, body_b.tolerance)),
      skin_(std::max(
          2 * tolerance - ((body_a.is_hollow ? 0 : body_a.thickness) + body_b.thickness) / 4,
          0.0)) {}

bool BodyPair::is_stale(const RigidBody& body_a, const RigidBody& body_b, double duration) {
  // Crude bounds will do among bodies that hardly move, or are far from touching.
  speed = spin_ = body_a.speed + body_b.speed;
  moved_ += body_a.travel + body_b.travel;
  if (speed * duration <= (points.empty() ? stride_ : tolerance / 32) && !is_used_up(duration))
    return false;

  const Point between = body_b.transform.center - body_a.transform.center;
  spin_ = length(body_b.velocity.angular - body_a.velocity.angular) * body_b.lever;
  speed = length(body_b.velocity.linear - body_a.velocity.at(between)) + spin_;
  moved_ = seen_from(body_a, body_b).moved_since(seen_, body_b.lever);
  return is_used_up(duration);
}

bool BodyPair::is_used_up(double duration) const {
  if (points.empty()) return moved_ + travel(duration) + tolerance > clearance_;
  // A rolling body needs its point right under it. One that is held at many points does not roll.
  const bool rolls = is_round_ && points.size() <= 8;
  // Carrying points further than this is quicker, but lets overlaps grow several times deeper.
  const double drift = tolerance * (rolls ? 1.0 / 32 : 5);
  return moved_ + travel(duration) > clearance_ || moved_ > drift;
}

void BodyPair::refresh(const RigidBody& body_a, const RigidBody& body_b, double duration) {
  const Pose pose_a = body_a.pose();
  const Pose pose_b = body_b.pose();
  seen_ = seen_from(body_a, body_b);
  moved_ = 0;
  // A distance costs far less than contacts do, and is all that a pair in flight needs.
  const double needed = travel(duration) + 1.5 * tolerance;
  if (least_gap > needed - speed * duration &&
      std::ranges::none_of(points, &PairPoint::normal_force)) {
    const DistanceOptions rough{skin_ + needed + stride_ + 8 * speed * duration, 0.25 * tolerance};
    const double gap = distance(body_a.shape, pose_a, body_b.shape, pose_b, cache_, rough).distance;
    clearance_ = std::min(gap, rough.cutoff) - rough.allowed_error - skin_;
    if (clearance_ > needed) return points.clear();
  }
  // A narrower margin is used up too often, and a wider one leaves more bodies rocking in a pile.
  clearance_ = travel(duration) + 4 * tolerance;
  adopt(contacts(body_a.shape, pose_a, body_b.shape, pose_b, {clearance_ + skin_}), body_a, body_b);
}

void BodyPair::adopt(const std::vector<Contact>& found, const RigidBody& body_a,
                     const RigidBody& body_b) {
  std::vector<PairPoint> fresh;
  fresh.reserve(found.size());
  for (const Contact& contact : found) {
    const Point point = to_point(contact.point);
    const Point normal = to_point(contact.normal);
    const Point half = (contact.depth / 2) * normal;
    fresh.push_back({transposed_times(body_b.rotation, (point - body_b.transform.center) - half),
                     transposed_times(body_a.rotation, normal),
                     dot(normal, (point - body_a.transform.center) + half), contact.id,
                     sliding_mass_at(body_a, body_b, point, normal)});
  }
  // A load passes to the point with its id, or else to the nearest that faces the same way.
  for (const PairPoint& old : points) {
    PairPoint* heir = nullptr;
    double least = no_gap;
    for (std::size_t i = 0; i < fresh.size() && old.normal_force > 0; ++i) {
      const double cosine = dot(fresh[i].local_normal, old.local_normal);
      const double unlike = fresh[i].id == old.id ? 0
                                                  : length(fresh[i].anchor_b - old.anchor_b) +
                                                        (1 - cosine) * body_b.lever;
      if (cosine < 0.8 || unlike >= least) continue;
      least = unlike;
      heir = &fresh[i];
    }
    if (heir == nullptr) continue;
    heir->normal_force += old.normal_force;
    heir->friction_force = heir->friction_force + old.friction_force;
  }
  points = std::move(fresh);
}

void BodyPair::follow(const RigidBody& body_a, const RigidBody& body_b, double reach) {
  least_gap = no_gap;
  const Point between = body_b.transform.center - body_a.transform.center;
  const double travelled = body_a.travel + body_b.travel;
  for (PairPoint& point : points) {
    point.gap -= travelled;
    if (!point.is_near && point.gap > reach + tolerance) {
      least_gap = std::min(least_gap, point.gap);
      continue;
    }
    const Point on_b = times(body_b.rotation, point.anchor_b);
    point.normal = times(body_a.rotation, point.local_normal);
    const double gap = dot(point.normal, between + on_b) - point.offset;
    point.gap = gap - skin_;
    least_gap = std::min(least_gap, point.gap);
    point.is_near = point.gap <= reach || point.normal_force > 0;
    if (!point.is_near) continue;
    point.arm_b = on_b - (gap / 2) * point.normal;
    point.arm_a = between + point.arm_b;
    point.approach =
        dot(point.normal, body_a.velocity.at(point.arm_a) - body_b.velocity.at(point.arm_b));
  }
}

double BodyPair::fastest_blow(double duration) const {
  double fastest = 0;
  for (const PairPoint& point : points) {
    if (point.is_near && point.gap < point.approach * duration)
      fastest = std::max(fastest, point.approach);
  }
  return fastest;
}

double BodyPair::safe_time(const RigidBody& body_a, const RigidBody& body_b,
                           double duration) const {
  double safe = duration;
  const auto limit = [&](double room, double rate) {
    if (rate * safe > room) safe = room / rate;
  };
  limit(clearance_ - moved_ - (points.empty() ? tolerance / 2 : 0), speed);
  if (points.empty()) {
    const bool can_sweep =
        (length(body_a.velocity.angular) + length(body_b.velocity.angular)) * duration < 1;
    if (safe > duration / 2 || !can_sweep) return safe;
    const auto impact = time_of_impact(body_a.shape, motion_of(body_a, duration), body_b.shape,
                                       motion_of(body_b, duration), {skin_ + tolerance, tolerance});
    return std::max(safe, impact ? impact->time * duration : duration);
  }
  // An impact turns a body, and may bring down a point that is not among these.
  if (speed * safe <= tolerance / 8) return safe;
  for (const PairPoint& point : points) {
    if (!point.is_near) continue;
    limit(std::max(point.gap, 0.0) + 2 * tolerance, point.approach);
    // A loaded point that still sinks was left unsolved, and short substeps give it more rounds.
    if (point.normal_force > 0 && point.gap < -tolerance / 4)
      limit(tolerance * 0.125, point.approach);
  }
  limit(std::max(least_gap, 0.0) + 4 * tolerance, spin_);
  return safe;
}

}  // namespace graze::detail
