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
  const auto radial = [](const Point& way) { return normalised({way.x, way.y, 0}); };
  // On a flat end it stays where it is, unless it is the lowest of a rim that is tilted.
  if (const double cosine = std::max(std::abs(normal.z), std::abs(old_normal.z));
      cosine > alike && (cosine > parallel || dot(radial(point), radial(old_normal)) < parallel))
    return point;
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
  measure_gaps(at_a, body_b, at_b);
  std::vector<Contact> found = find_contacts(body_a, at_a, body_b, at_b);
  if (is_round_ && !has_mesh_ && !is_on_plane_) keep_rests(found, body_a, at_a, body_b, at_b);
  adopt(found, at_a, body_b, at_b);
}

void BodyPair::measure_gaps(const Frame& at_a, const RigidBody& body_b, const Frame& at_b) {
  for (ManifoldPoint& point : points) point.gap = gap_of(point, at_a, body_b, at_b);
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
  // Points that bear a load, and were at no seam when they were last found, are at none now.
  const auto is_same = [](const ManifoldPoint& u, const ManifoldPoint& v) { return u.id == v.id; };
  const bool is_known = track_ && is_loaded() && !std::exchange(is_at_seam, false) &&
                        std::ranges::equal(points, fresh, is_same);
  points = std::move(fresh);
  // Rods and a half-space have no edge to catch on.
  is_fresh |= !are_rods_ && !is_on_plane_ && !is_known;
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
  if (!are_rods_ || points.size() > 1 || (spin_ == 0 && !is_loaded()) || is_ahead_) return gap;
  // Capsules that slide as they turn come to meet at other points. A load keeps them on each
  // other's curves, whereas in flight only the plane stops one from passing through.
  const double exact =
      RodGap(rod_at(*body_a.body, body_a.next), rod_at(*body_b.body, body_b.next)).gap;
  const bool is_flying = !is_loaded() || gap < -body_b.body->rod->radius / 2;
  return is_flying ? std::min(gap, exact) : exact;
}

Point BodyPair::hidden_slip(const ManifoldPoint& point, const SolverBody& body_a,
                            const SolverBody& body_b, double duration) const {
  const bool rolls = body_b.body->rod || body_a.body->rod ||
                     (is_round_ && spin_ * duration > most_turn_ * tuning::touching);
  if (!rolls) {
    const auto bend_of = [&](const SolverBody& body, const Point& arm) {
      const Point later = times(body.next.rotation, transposed_times(body.now.rotation, arm));
      return (later - arm) / duration - cross(body.mean.angular, arm);
    };
    return bend_of(body_b, point.arm_b) - bend_of(body_a, point.arm_a);
  }
  // What rolls touches with ever new points, so its arms are taken halfway, as its spin is.
  const Point arm_b = arm_of(point, body_a.next, *body_b.body, body_b.next);
  const Point arm_a = (body_b.next.center - body_a.next.center) + arm_b;
  const auto change_of = [](const SolverBody& body, const Point& arm, const Point& later_arm) {
    const Point& spin = body.mean.angular;
    return cross(body.is_free ? body.body->spin_at(body.next, body.now, spin) : spin, later_arm) -
           cross(spin, arm);
  };
  return 0.5 * (change_of(body_b, point.arm_b, arm_b) - change_of(body_a, point.arm_a, arm_a));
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
