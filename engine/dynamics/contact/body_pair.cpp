#include "dynamics/contact/body_pair.hpp"

#include "base/public_types.hpp"
#include "dynamics/tuning.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail {
namespace {

// Normals with at least this cosine face the same way.
constexpr double alike = 0.8;
// And with this one, they are those of one face.
constexpr double parallel = 0.9999;
// Each look shrinks the gap of a true contact quadratically.
constexpr int most_looks = 4;

/// An overlap must stay well short of the middle of a thin wall.
double natural_tolerance_of(const RigidBody& a, const RigidBody& b) {
  const double usual = std::min(a.natural_tolerance, b.natural_tolerance);
  const auto within = [&](const RigidBody& wall) {
    return wall.thickness > 0 ? std::clamp(wall.thickness / 16, usual / 4, usual) : usual;
  };
  return std::min(within(a), within(b));
}

double tolerance_of(const RigidBody& a, const RigidBody& b) {
  const bool is_natural = a.tolerance == a.natural_tolerance && b.tolerance == b.natural_tolerance;
  return is_natural ? natural_tolerance_of(a, b) : std::min(a.tolerance, b.tolerance);
}

Transform seen_from(const RigidBody& a, const Frame& at_a, const Frame& at_b) {
  return {uncarried(a, at_a, at_b.center - at_a.center),
          a.is_ball ? at_b.turn : at_a.turn.inverse() * at_b.turn};
}

/// Where a point of contact has rolled to on a curved shape, once its outward normal has changed.
Point rolled(const Convex& shape, const Point& point, const Point& old_normal,
             const Point& normal) {
  if (shape.kind == CoreKind::ellipsoid) return shape.support(normal);
  if (shape.kind != CoreKind::cylinder && shape.kind != CoreKind::cone)
    return point + shape.rounding * (normal - old_normal);
  // On a flat end it stays where it is.
  if (std::max(std::abs(normal.z), std::abs(old_normal.z)) > alike) return point;
  return Point{0, 0, point.z} + length({point.x, point.y, 0}) * normalised({normal.x, normal.y, 0});
}

/// From the centre of `b`.
Point arm_of(const ManifoldPoint& point, const RigidBody& a, const Frame& at_a, const RigidBody& b,
             const Frame& at_b) {
  Point anchor = point.anchor_b;
  if (b.is_round && !b.is_ball) {
    if (const ShapeView view(b.shape); view.convex() != nullptr) {
      const Point normal = uncarried(b, at_b, carried(a, at_a, point.local_normal));
      const Point center = to_point(b.mass.center);
      anchor = rolled(*view.convex(), anchor + center, -point.normal_in_b, -normal) - center;
    }
  }
  return carried(b, at_b, anchor);
}

double gap_of(const ManifoldPoint& point, const RigidBody& a, const Frame& at_a, const RigidBody& b,
              const Frame& at_b) {
  const Point on_b = (at_b.center - at_a.center) + arm_of(point, a, at_a, b, at_b);
  return dot(point.local_normal, uncarried(a, at_a, on_b) - point.anchor_a);
}

}  // namespace

void Touch::add(const ManifoldPoint& point, const Point& center_b, const Load& impulse) {
  step_impulse = step_impulse + impulse.force(point.normal);
  if (impulse.normal <= hardest_press) return;
  hardest_press = impulse.normal;
  pressed_point = center_b + point.arm_b;
  pressed_normal = point.normal;
}

BodyPair::BodyPair(const RigidBody& body_a, const RigidBody& body_b,
                   const ContactMaterial& pair_material)
    : a(body_a.id.index()),
      b(body_b.id.index()),
      tolerance(tolerance_of(body_a, body_b)),
      is_sensor(body_a.options.is_sensor || body_b.options.is_sensor),
      is_kinematic(body_a.type == BodyType::kinematic || body_b.type == BodyType::kinematic),
      has_belt(!body_a.options.surface_velocity.isZero(0) ||
               !body_b.options.surface_velocity.isZero(0)),
      material(pair_material),
      most_turn_(body_b.lever > 0 ? std::sqrt(tolerance / body_b.lever) : infinity),
      is_round_(body_a.is_round || body_b.is_round) {
  // What guards against tunnelling does not grow with the allowed overlap.
  const double fine = std::min(tolerance, natural_tolerance_of(body_a, body_b));
  const bool has_mesh = body_a.has_mesh || body_b.has_mesh;
  margin_ = tuning::margin * fine;
  stride_ = tuning::stride * std::min(body_a.natural_tolerance, body_b.natural_tolerance);
  // A wide margin costs nothing without a mesh.
  if (!has_mesh) stride_ = std::max(stride_, std::min(body_a.thickness, body_b.thickness) / 2);
  is_thin = (body_a.is_hollow ? 0 : body_a.thickness) + body_b.thickness < fine;
  skin = is_thin ? fine * tuning::near / 2 : has_mesh ? fine * tuning::skin : 0;
  search_cost =
      has_mesh ? 64 + static_cast<double>(std::min(body_a.triangles, body_b.triangles)) / 8 : 2;
  if (const auto* half_space = body_a.shape.get_if<HalfSpace>()) {
    is_on_plane_ = true;
    plane_ = normalised(to_point(half_space->normal()));
    stride_ = max_coordinate / 4;
  }
}

void BodyPair::measure_speed(const SolverBody& body_a, const SolverBody& body_b) {
  const Velocity of_a{body_a.mean.linear, body_a.body->is_ball ? Point{} : body_a.mean.angular};
  const Point passing = body_b.mean.linear - of_a.at(body_b.now.center - body_a.now.center);
  const double lever = body_b.body->lever;
  spin_ = lever > 0 ? length(body_b.mean.angular - of_a.angular) : 0;
  speed = spin_ * lever + (is_on_plane_ ? std::abs(dot(passing, times(body_a.now.rotation, plane_)))
                                        : length(passing));
}

bool BodyPair::wants_distance(double duration) const {
  return !covers(duration) && !is_loaded() && least_gap > speed * duration + margin_ && moved_ > 0;
}

void BodyPair::find_distance(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  const RigidBody& first = *body_a.body;
  const RigidBody& second = *body_b.body;
  double gap = 0;
  if (first.is_ball && second.is_ball) {
    gap = length(body_b.now.center - body_a.now.center) - (first.radius + second.radius);
  } else {
    const DistanceOptions rough{std::min(4 * (speed * duration + 4 * margin_), max_coordinate),
                                margin_ / 4};
    const double found = distance(first.shape, first.pose_at(body_a.now), second.shape,
                                  second.pose_at(body_b.now), cache_, rough)
                             .distance;
    gap = std::min(found, rough.cutoff) - rough.allowed_error;
  }
  points.clear();
  least_gap = infinity;
  seen_ = seen_from(first, body_a.now, body_b.now);
  moved_ = 0;
  clearance_ = gap > margin_ ? gap - margin_ / 2 : -infinity;
}

double BodyPair::safe_time(double duration) const {
  double safe = duration;
  if (speed * safe > stride_) safe = stride_ / speed;
  if (spin_ * safe > most_turn_) safe = most_turn_ / spin_;
  if (safe == duration || !points.empty()) return safe;
  return std::clamp((clearance_ - moved_) * (1 - 0x1p-10) / speed, safe, duration);
}

void BodyPair::find_points(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  clearance_ = std::min(speed * duration, stride_) + margin_;
  search(*body_a.body, body_a.now, *body_b.body, body_b.now);
  follow(body_a, body_b);
}

void BodyPair::search(const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b,
                      const Frame& at_b) {
  seen_ = seen_from(body_a, at_a, at_b);
  moved_ = 0;
  if (body_a.is_ball && body_b.is_ball) {
    const Point normal = unit_or_x(seen_.center);
    if (points.empty()) points.push_back({});
    points[0].anchor_a = body_a.radius * normal;
    points[0].anchor_b = -body_b.radius * normal;
    points[0].local_normal = normal;
    points[0].is_new = false;
    points[0].found_gap = dot(normal, seen_.center) - (body_a.radius + body_b.radius);
    if (points[0].found_gap > clearance_) points.clear();
    return;
  }
  const std::vector<Contact> found =
      contacts(body_a.shape_against(body_b), body_a.pose_at(at_a), body_b.shape_against(body_a),
               body_b.pose_at(at_b), {clearance_});
  std::vector<ManifoldPoint> fresh;
  fresh.reserve(found.size());
  for (const Contact& contact : found) {
    const Point point = to_point(contact.point);
    const Point normal = to_point(contact.normal);
    const Point half = (contact.depth / 2) * normal;
    fresh.push_back({uncarried(body_a, at_a, (point - at_a.center) + half),
                     uncarried(body_b, at_b, (point - at_b.center) - half),
                     uncarried(body_a, at_a, normal), uncarried(body_b, at_b, normal), contact.id,
                     contact.patch, -contact.depth});
  }
  for (ManifoldPoint& old : points) old.gap = gap_of(old, body_a, at_a, body_b, at_b);
  if (has_crossed(fresh)) return;
  if (!is_round_) keep_supports(fresh, body_a, at_a, body_b, at_b);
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
void BodyPair::keep_supports(std::vector<ManifoldPoint>& fresh, const RigidBody& body_a,
                             const Frame& at_a, const RigidBody& body_b, const Frame& at_b) const {
  const double near = tuning::near * tolerance;
  for (ManifoldPoint old : points) {
    if (old.load.normal + old.impulse.normal == 0 || old.gap > near) continue;
    const Point on_b = (at_b.center - at_a.center) + carried(body_b, at_b, old.anchor_b);
    if (length(uncarried(body_a, at_a, on_b) - old.anchor_a) > tolerance) continue;
    const auto stands_in = [&](const ManifoldPoint& point) {
      return point.id == old.id || length(point.anchor_b - old.anchor_b) <= tolerance;
    };
    const auto patch = std::ranges::find_if(fresh, [&](const ManifoldPoint& point) {
      return dot(point.local_normal, old.local_normal) > parallel;
    });
    if (patch == fresh.end() || std::ranges::any_of(fresh, stands_in)) continue;
    old.patch = patch->patch;
    old.found_gap = old.gap;
    old.load = old.impulse = {};
    fresh.insert(patch + 1, old);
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
  return gap_of(point, *body_a.body, body_a.next, *body_b.body, body_b.next);
}

Point BodyPair::hidden_slip(const ManifoldPoint& point, const SolverBody& body_a,
                            const SolverBody& body_b, double duration) const {
  const bool rolls = body_b.body->is_ball || body_a.body->is_ball ||
                     (is_round_ && spin_ * duration > most_turn_ * tuning::slop);
  if (!rolls) {
    const auto bend_of = [&](const SolverBody& body, const Point& arm) {
      const Point later = times(body.next.rotation, transposed_times(body.now.rotation, arm));
      return (later - arm) / duration - cross(body.mean.angular, arm);
    };
    return bend_of(body_b, point.arm_b) - bend_of(body_a, point.arm_a);
  }
  // What rolls touches with ever new points, so its arms are taken halfway.
  const Point arm_b = arm_of(point, *body_a.body, body_a.next, *body_b.body, body_b.next);
  const Point arm_a = (body_b.next.center - body_a.next.center) + arm_b;
  return 0.5 * (cross(body_b.mean.angular, arm_b - point.arm_b) -
                cross(body_a.mean.angular, arm_a - point.arm_a));
}

BodyPair::Closing BodyPair::first_closing(const SolverBody& body_a, const SolverBody& body_b,
                                          bool is_from_now) const {
  // A false claim only ever costs a body the way by which it is held back, but a bounce is for
  // good.
  const double harmless = is_bouncy() ? 0 : tolerance;
  Closing first;
  for (const ManifoldPoint& point : points) {
    const double end = gap_at_next(point, body_a, body_b);
    if (end >= -harmless) continue;
    const double start = std::max(is_from_now ? point.gap : point.found_gap, 0.0);
    const double share = start / (start - end);
    if (share < first.share) first = {share, point.found_gap > skin + tuning::touching * tolerance};
  }
  return first;
}

bool BodyPair::has_claim(const SolverBody& body_a, const SolverBody& body_b) const {
  return !is_loaded() && !is_on_plane_ && !material.stiffness &&
         first_closing(body_a, body_b, true).is_claim;
}

void BodyPair::check_claims(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  double time = 0;
  for (int look = 0; look < most_looks; ++look) {
    const Closing first = first_closing(body_a, body_b, look == 0);
    if (!first.is_claim) break;
    // It stops a hair short, where the side is still plain and a mesh is quick to search.
    time += first.share * (1 - 0x1p-14) * (duration - time);
    search(*body_a.body, body_a.after(time), *body_b.body, body_b.after(time));
  }
  follow(body_a, body_b);
  // The next look at the bodies' places must be an exact one.
  is_ahead_ = true;
}

double BodyPair::measure_motion(const SolverBody& body_a, const SolverBody& body_b) {
  const Transform seen = seen_from(*body_a.body, body_a.now, body_b.now);
  const Point shift = seen.center - seen_.center;
  const double turned = seen.turned_since(seen_, body_b.body->lever);
  moved_ = turned + (is_on_plane_ ? std::abs(dot(shift, plane_)) : length(shift));
  is_ahead_ = false;
  return turned;
}

bool BodyPair::catch_up(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  moved_ += speed * duration;
  if (points.empty()) {
    if (is_ahead_ || !covers(duration)) measure_motion(body_a, body_b);
    return false;
  }
  const auto is_untried = [&](const ManifoldPoint& point) {
    return point.impulse.normal > 0 && point.found_gap > skin + tuning::touching * tolerance;
  };
  const double most_turned = tuning::carried_turn * tolerance;
  bool is_stale = !is_on_plane_ && std::ranges::any_of(points, is_untried);
  const bool rolls = may_roll() || body_b.body->is_ball;
  const double most_slid = tuning::carried_slide * tolerance;
  if (!is_stale && (is_ahead_ || moved_ > (rolls ? most_turned : most_slid))) {
    const double turned = measure_motion(body_a, body_b);
    is_stale = moved_ > most_slid || (rolls && (is_round_ ? moved_ : turned) > most_turned);
  }
  follow(body_a, body_b);
  if (!is_stale) return false;
  // Bodies that do not touch need no points until they move on.
  if (least_gap <= tolerance) return true;
  distrust();
  return false;
}

void BodyPair::follow(const SolverBody& body_a, const SolverBody& body_b) {
  least_gap = infinity;
  const Point between = body_b.now.center - body_a.now.center;
  for (ManifoldPoint& point : points) {
    point.arm_b = carried(*body_b.body, body_b.now, point.anchor_b);
    point.arm_a = between + point.arm_b;
    point.normal = carried(*body_a.body, body_a.now, point.local_normal);
    point.gap = dot(point.normal, point.arm_a) - dot(point.local_normal, point.anchor_a);
    least_gap = std::min(least_gap, point.gap);
  }
}

void BodyPair::forget() {
  points.clear();
  least_gap = infinity;
  load = earlier_load = 0;
  distrust();
}

}  // namespace graze::detail
