// The points of a pair: how they are found, and how they move with the bodies.

#include "base/public_types.hpp"
#include "dynamics/contact/body_pair.hpp"
#include "dynamics/contact/rods.hpp"
#include "query/contacts/candidate.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail {
namespace {

// Normals with at least this cosine face the same way.
constexpr double alike = 0.8;
// And with this one, they are those of one face.
constexpr double parallel = 0.9999;

/// Where a point of contact has rolled to on a curved shape, once its outward normal has changed.
/// It must not leap while the normal stays, or no substep would be short enough.
Point rolled(const Convex& shape, const Point& point, const Point& old_normal,
             const Point& normal) {
  if (shape.kind == CoreKind::ellipsoid)
    return point + (shape.support(normal) - shape.support(old_normal));
  if (shape.kind != CoreKind::cylinder && shape.kind != CoreKind::cone)
    return point + shape.rounding * (normal - old_normal);
  // On a flat end it stays where it is.
  if (std::max(std::abs(normal.z), std::abs(old_normal.z)) > alike) return point;
  const auto radial = [](const Point& way) { return normalised({way.x, way.y, 0}); };
  return point + length({point.x, point.y, 0}) * (radial(normal) - radial(old_normal));
}

/// From the centre of `b`.
Point arm_of(const ManifoldPoint& point, const Frame& at_a, const RigidBody& b, const Frame& at_b) {
  if (!b.is_round) return carried(at_b, point.anchor_b);
  if (b.rod) {
    return carried(at_b, point.anchor_b + b.rod->radius * point.normal_in_b) -
           b.rod->radius * carried(at_a, point.local_normal);
  }
  const ShapeView view(b.shape);
  if (view.convex() == nullptr) return carried(at_b, point.anchor_b);
  const Point normal = uncarried(at_b, carried(at_a, point.local_normal));
  const Point center = to_point(b.mass.center);
  return carried(
      at_b, rolled(*view.convex(), point.anchor_b + center, -point.normal_in_b, -normal) - center);
}

double gap_of(const ManifoldPoint& point, const Frame& at_a, const RigidBody& b,
              const Frame& at_b) {
  const Point on_b = (at_b.center - at_a.center) + arm_of(point, at_a, b, at_b);
  return dot(point.local_normal, uncarried(at_a, on_b) - point.anchor_a);
}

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

void BodyPair::search(const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b,
                      const Frame& at_b) {
  seen_ = refreshed_ = seen_from(at_a, at_b);
  moved_ = 0;
  if (track_) {
    track_->offset = {};
    track_->places.clear();
  }
  if (are_rods_ && search_rods(body_a, at_a, body_b, at_b)) return;
  for (ManifoldPoint& point : points) point.gap = gap_of(point, at_a, body_b, at_b);
  std::vector<Contact> found = find_contacts(body_a, at_a, body_b, at_b);
  if (is_round_ && !has_mesh_ && !is_on_plane_) keep_rests(found, body_a, at_a, body_b, at_b);
  adopt(found, at_a, body_b, at_b);
}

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
    for (ManifoldPoint& point : points) point.gap = gap_of(point, at_a, body_b, at_b);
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

void BodyPair::adopt(std::span<const Contact> found, const Frame& at_a, const RigidBody& body_b,
                     const Frame& at_b) {
  std::vector<ManifoldPoint> fresh;
  fresh.reserve(found.size());
  for (const Contact& contact : found) {
    const Point point = to_point(contact.point);
    const Point normal = to_point(contact.normal);
    const Point half = (contact.depth / 2) * normal;
    fresh.push_back({uncarried(at_a, (point - at_a.center) + half),
                     uncarried(at_b, (point - at_b.center) - half), uncarried(at_a, normal),
                     uncarried(at_b, normal), contact.id, contact.patch, -contact.depth});
  }
  if (has_crossed(fresh)) return;
  if (!is_round_ && !is_gliding()) keep_supports(fresh, at_a, at_b);
  pass_loads(fresh, body_b.radius);
  points = std::move(fresh);
  is_fresh = true;
}

/// Whether `b` has sunk so far that the shortest way out is now on the far side of `a`. The old
/// points then stay, and push it back to the side that it came from.
bool BodyPair::has_crossed(const std::vector<ManifoldPoint>& fresh) const {
  const auto deepest = std::ranges::min_element(points, {}, &ManifoldPoint::gap);
  if (deepest == points.end() || deepest->gap > 0 || fresh.empty()) return false;
  const auto cosine_of = [&](const ManifoldPoint& point) {
    return dot(point.local_normal, deepest->local_normal);
  };
  return cosine_of(fresh[0]) < -alike &&
         std::ranges::none_of(fresh,
                              [&](const ManifoldPoint& point) { return cosine_of(point) > alike; });
}

/// A fresh patch has only four points, chosen to be far apart. A scan stands on corners that lie
/// close together, and would rock between them for ever unless those that bear it stayed.
void BodyPair::keep_supports(std::vector<ManifoldPoint>& fresh, const Frame& at_a,
                             const Frame& at_b) const {
  const double near = tuning::near * tolerance;
  for (ManifoldPoint old : points) {
    if (old.load.normal + old.impulse.normal == 0 || old.gap > near) continue;
    const Point on_b = (at_b.center - at_a.center) + carried(at_b, old.anchor_b);
    if (length(uncarried(at_a, on_b) - old.anchor_a) > tolerance) continue;
    const auto stands_in = [&](const ManifoldPoint& point) {
      return point.id == old.id ||
             (length(point.anchor_b - old.anchor_b) <= tolerance &&
              (!track_ || dot(point.local_normal, old.local_normal) > parallel));
    };
    const auto patch = std::ranges::find_if(fresh, [&](const ManifoldPoint& point) {
      return dot(point.local_normal, old.local_normal) > (is_fitted() ? same_patch : parallel);
    });
    const bool is_alone = patch == fresh.end();
    if ((is_alone && (fresh.empty() || !is_fitted())) || std::ranges::any_of(fresh, stands_in))
      continue;
    old.patch = is_alone ? fresh.back().patch + 1 : patch->patch;
    old.found_gap = old.gap;
    old.load = old.impulse = {};
    fresh.insert(is_alone ? patch : patch + 1, old);
  }
}

/// A load passes to the point with its id, or else to the nearest that faces the same way.
void BodyPair::pass_loads(std::vector<ManifoldPoint>& fresh, double size) const {
  for (const ManifoldPoint& old : points) {
    if (old.load.normal == 0 && old.impulse.normal == 0) continue;
    ManifoldPoint* heir = nullptr;
    double least = infinity;
    for (ManifoldPoint& point : fresh) {
      const double cosine = dot(point.local_normal, old.local_normal);
      const double unlike =
          point.id == old.id ? 0 : length(point.anchor_b - old.anchor_b) + (1 - cosine) * size;
      if (cosine < alike || unlike >= least || point.found_gap > std::max(old.gap, 0.0) + tolerance)
        continue;
      least = unlike;
      heir = &point;
    }
    if (heir == nullptr) continue;
    if (old.impulse.normal > 0 &&
        std::min(least, length(heir->anchor_a - old.anchor_a)) <= tuning::near * tolerance)
      heir->is_new = false;
    heir->load = heir->load + old.load;
    heir->impulse = heir->impulse + old.impulse;
  }
}

double BodyPair::gap_at_next(const ManifoldPoint& point, const SolverBody& body_a,
                             const SolverBody& body_b) const {
  const double gap = gap_of(point, body_a.next, *body_b.body, body_b.next) + point.bend;
  if (!are_rods_ || points.size() > 1 || spin_ == 0 || is_ahead_) return gap;
  // Capsules that slide as they turn come to meet at other points.
  return std::min(gap,
                  RodGap(rod_at(*body_a.body, body_a.next), rod_at(*body_b.body, body_b.next)).gap);
}

Point BodyPair::hidden_slip(const ManifoldPoint& point, const SolverBody& body_a,
                            const SolverBody& body_b, double duration) const {
  const bool rolls = body_b.body->rod || body_a.body->rod ||
                     (is_round_ && spin_ * duration > most_turn_ * tuning::slop);
  if (!rolls) {
    const auto bend_of = [&](const SolverBody& body, const Point& arm) {
      const Point later = times(body.next.rotation, transposed_times(body.now.rotation, arm));
      return (later - arm) / duration - cross(body.mean.angular, arm);
    };
    return bend_of(body_b, point.arm_b) - bend_of(body_a, point.arm_a);
  }
  // What rolls touches with ever new points, so its arms are taken halfway.
  const Point arm_b = arm_of(point, body_a.next, *body_b.body, body_b.next);
  const Point arm_a = (body_b.next.center - body_a.next.center) + arm_b;
  return 0.5 * (cross(body_b.mean.angular, arm_b - point.arm_b) -
                cross(body_a.mean.angular, arm_a - point.arm_a));
}

void BodyPair::follow(const SolverBody& body_a, const SolverBody& body_b) {
  least_gap = infinity;
  const Point between = body_b.now.center - body_a.now.center;
  for (ManifoldPoint& point : points) {
    point.arm_b = arm_of(point, body_a.now, *body_b.body, body_b.now);
    point.arm_a = between + point.arm_b;
    point.normal = carried(body_a.now, point.local_normal);
    point.gap = dot(point.normal, point.arm_a) - dot(point.local_normal, point.anchor_a);
    point.bend = 0;
    least_gap = std::min(least_gap, point.gap);
  }
}

}  // namespace graze::detail
