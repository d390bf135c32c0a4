// When a pair must be searched again, and how long a substep it allows.

#include "dynamics/contact/body_pair.hpp"

#include "base/public_types.hpp"
#include "dynamics/contact/rods.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// An error of this share of a distance makes its search several times quicker.
constexpr double rough_share = 1.0 / 3;
// A heavy load comes and goes while light bodies rattle under it.
constexpr int searches_after_press = 16;
// Meshes that were too near for a distance to serve mostly stay so.
constexpr int tracks_after_distance = 4;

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

bool are_fine_meshes(const RigidBody& a, const RigidBody& b) {
  const ShapeType type_a = a.shape_against(b).type();
  return std::max(a.triangles, b.triangles) > tuning::fine_mesh &&
         (type_a == ShapeType::model || type_a == ShapeType::half_space) &&
         b.shape_against(a).type() == ShapeType::model;
}

/// A contact's plane turns with `a`, and so tips against a ball that rides on a roller.
double most_turn_of(const RigidBody& a, const RigidBody& b, double tolerance) {
  const double lever = b.lever == 0 && a.is_round && !a.rod ? a.lever : b.lever;
  return lever > 0 ? std::sqrt(tolerance / lever) : infinity;
}

/// Only a solid tells a sunk feature's side, and only well short of its own far side.
double depth_in(const RigidBody& body) {
  return body.is_hollow || body.radius == infinity ? 0 : body.thickness / 8;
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
    : material(pair_material),
      a(body_a.id.index()),
      b(body_b.id.index()),
      tolerance(tolerance_of(body_a, body_b)),
      is_sensor(body_a.options.is_sensor || body_b.options.is_sensor),
      is_kinematic(body_a.type == BodyType::kinematic || body_b.type == BodyType::kinematic),
      has_belt(!body_a.options.surface_velocity.isZero(0) ||
               !body_b.options.surface_velocity.isZero(0)),
      is_soft(material.stiffness.has_value()),
      is_bouncy_(material.restitution > 0 && !is_soft),
      is_round_(body_a.is_round || body_b.is_round),
      are_rods_(body_a.rod && body_b.rod),
      is_b_capsule_(body_b.rod.has_value() && body_b.lever > 0),
      has_mesh_(body_a.has_mesh || body_b.has_mesh),
      most_turn_(most_turn_of(body_a, body_b, tolerance)) {
  // What guards against tunnelling does not grow with the allowed overlap.
  margin_ = tuning::margin * std::min(tolerance, natural_tolerance_of(body_a, body_b));
  most_slide_ = stride_ =
      tuning::stride * std::min(body_a.natural_tolerance, body_b.natural_tolerance);
  const double solid_thickness = (body_a.is_hollow ? 0 : body_a.thickness) + body_b.thickness;
  if (are_fine_meshes(body_a, body_b)) {
    // The search finds what is lowest at the end of the path, and that end is checked.
    stride_ =
        std::clamp(solid_thickness / 2, stride_, tuning::boldness * tuning::boldness * stride_);
    track_.emplace();
    track_->lever = body_b.lever;
    track_->most_depth = std::max(depth_in(body_a), depth_in(body_b));
  }
  // A wide margin costs nothing without a mesh.
  if (!has_mesh_) stride_ = std::max(stride_, std::min(body_a.thickness, body_b.thickness) / 2);
  most_sinking =
      std::max(tolerance / 2, has_mesh_ ? 0 : std::min(depth_in(body_a), depth_in(body_b)));
  is_thin = solid_thickness < fine();
  skin = is_thin ? fine() * tuning::near / 2 : has_mesh_ ? fine() * tuning::skin : 0;
  search_cost =
      has_mesh_ ? 64 + static_cast<double>(std::min(body_a.triangles, body_b.triangles)) / 8 : 2;
  if (const auto* half_space = body_a.shape.get_if<HalfSpace>()) {
    is_on_plane_ = true;
    plane_ = normalised(to_point(half_space->normal()));
    stride_ = max_coordinate / 4;
  }
}

void BodyPair::measure_speed(const SolverBody& body_a, const SolverBody& body_b) {
  const Velocity of_a{body_a.mean.linear, body_a.swing()};
  const Point passing = body_b.mean.linear - of_a.at(body_b.now.center - body_a.now.center);
  const double lever = body_b.body->lever;
  spin_ = most_turn_ < infinity ? length(body_b.swing() - of_a.angular) : 0;
  turning_ = spin_ * lever;
  speed = turning_ + (is_on_plane_ ? std::abs(dot(passing, times(body_a.now.rotation, plane_)))
                                   : length(passing));
  precession_ = std::max(body_a.precession(), body_b.precession());
  is_jointed_ = (body_a.is_jointed || !body_a.is_free) && (body_b.is_jointed || !body_b.is_free);
  sliding_ = 0;
  if (has_mesh_ && is_loaded()) {
    for (const ManifoldPoint& point : points) {
      if (point.load.normal > 0 && !is_on_plane_)
        sliding_ = std::max(sliding_, squared(body_b.mean.at(point.arm_b) - of_a.at(point.arm_a)));
    }
    sliding_ = std::sqrt(sliding_);
    pressing_ = std::min(load, earlier_load) *
                std::max(body_a.body->inverse_mass, body_b.body->inverse_mass);
  }
  if (track_ && !is_far()) measure_passing(body_a, body_b);
}

void BodyPair::measure_passing(const SolverBody& body_a, const SolverBody& body_b) {
  const Point passing = body_b.mean.linear - body_a.mean.at(body_b.now.center - body_a.now.center);
  track_->passing = {
      transposed_times(body_a.now.rotation, passing),
      transposed_times(body_a.now.rotation, body_b.mean.angular - body_a.mean.angular)};
  if (is_on_plane_) track_->passing.linear = dot(track_->passing.linear, plane_) * plane_;
}

bool BodyPair::wants_distance(double duration) const {
  return !covers(duration) && !is_loaded() && least_gap > speed * duration + margin_ &&
         moved_ > 0 && !(has_path_ && track_->is_tracked && track_->tracks_due > 0);
}

double BodyPair::rough_gap(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  const RigidBody& first = *body_a.body;
  const RigidBody& second = *body_b.body;
  if (are_rods_) return RodGap(rod_at(first, body_a.now), rod_at(second, body_b.now)).gap;
  const double cutoff = std::min(8 * (speed * duration + 4 * margin_), max_coordinate);
  if (track_ && !is_on_plane_ && points.empty() &&
      (has_path_ || moved_ <= clearance_ + margin_ / 2)) {
    const double most =
        std::min(cutoff, std::max(tuning::leeway * last_distance_, speed * duration + 2 * margin_));
    const double gap = gap_of_boxes(body_a, body_b, margin_, most);
    if (gap > 0) return last_distance_ = gap;
    // Checks along the path then cost less than the true gap, unless that allows a longer substep.
    if (speed * duration <= stride_) return epsilon * fine();
  }
  const double least_error = margin_ / 4;
  for (double error = std::min(last_distance_, cutoff) * rough_share;;
       error = last_distance_ * rough_share) {
    const DistanceOptions rough{cutoff, std::max(error, least_error)};
    last_distance_ = std::min(cutoff, distance(first.shape, first.pose_at(body_a.now), second.shape,
                                               second.pose_at(body_b.now), cache_, rough)
                                          .distance);
    const double gap = last_distance_ - rough.allowed_error;
    if (gap >= error || error <= least_error) return gap;
  }
}

void BodyPair::find_distance(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  const double gap = rough_gap(body_a, body_b, duration);
  points.clear();
  least_gap = infinity;
  seen_ = seen_from(body_a.now, body_b.now);
  restart();
  moved_ = 0;
  clearance_ = gap > margin_ ? gap - margin_ / 2 : -infinity;
  if (!track_ || covers(duration)) return;
  track_->tracks_due = tracks_after_distance;
  // Meshes that are apart can be tracked from here.
  if (gap > 0) clearance_ = std::max(clearance_, gap / 2);
}

/// No shift takes a convex body through the plane that parts it from another, so in a heap only
/// the turning of such bodies is held to a stride, and that of a capsule to its thickness.
double BodyPair::longest_travel() const {
  if (!is_in_heap || has_mesh_) return stride_;
  constexpr double most_strides = tuning::boldness * tuning::boldness;
  const double turning = is_b_capsule_ ? turning_ / tuning::boldness : turning_;
  return std::min(stride_ * (most_strides * turning > speed ? speed / turning : most_strides),
                  max_coordinate / 4);
}

double BodyPair::safe_time(double duration) const {
  double safe = duration;
  // The planes of a fit's many facets would stop a long slide.
  const double stride =
      !track_ ? longest_travel() : std::min(is_fitted() ? most_slide_ : stride_, most_travel_);
  if (speed * safe > stride) safe = stride / speed;
  if (const double most = most_slide_; sliding_ * safe > most / 4) {
    safe = std::min(safe, most / sliding_);
    // Sliding over a facet's edge costs the load times an error that grows with the slide.
    if (pressing_ * safe * safe > most)
      safe = std::max(most / 4 / sliding_, std::sqrt(most / pressing_));
  }
  // Jointed meshes cannot give way to the errors of a bold turn, which would jam a gear.
  const bool is_bold = track_ ? !is_jointed_ : is_in_heap && !has_mesh_;
  double turn = is_bold ? tuning::boldness * most_turn_ : most_turn_;
  // A capsule has no corner that a turn could bring down unforeseen.
  if (is_bold && is_b_capsule_) turn *= tuning::boldness;
  if (spin_ * safe > turn) safe = turn / spin_;
  // The contacts of a capsule that precessed further would shake it.
  const double precession = tuning::boldness * tuning::turn;
  if (precession_ * safe > precession) safe = precession / precession_;
  if (safe == duration || !points.empty() || has_path_) return safe;
  return std::clamp((clearance_ - moved_) * (1 - 0x1p-10) / speed, safe, duration);
}

void BodyPair::prepare_points(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  if (track_ && is_far()) measure_passing(body_a, body_b);
  const bool is_kept =
      !is_gliding() ? covers(duration) : moved_ + speed * duration <= tuning::near * tolerance;
  if (!is_kept &&
      !(track_ && (glide(body_a, body_b, duration) || advance(body_a, body_b, duration))))
    search_around(body_a, body_b, duration);
}

void BodyPair::find_points(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  // Thin parts may slip off each other within the substep, and the blow must act where it fell.
  const auto is_struck = [&](const ManifoldPoint& point) {
    return point.impulse.normal > 0 && !is_claim(point);
  };
  std::vector<ManifoldPoint> struck;
  if (track_ && std::min(load, earlier_load) == 0 && std::ranges::any_of(points, is_struck))
    struck = points;
  const bool is_found =
      is_gliding()
          ? resample(body_a, body_b)
          : track_ &&
                ((covers(0, tolerance / 2) && refresh(body_a, body_b, duration)) ||
                 (!points.empty() && can_track(duration) && retrack(body_a, body_b, duration)) ||
                 begin_glide(body_a, body_b));
  if (!is_found) search_around(body_a, body_b, duration);
  const auto bears = [&](const ManifoldPoint& point) {
    return point.impulse.normal > 0 && point.gap <= skin + tuning::harmless * tolerance;
  };
  if (!struck.empty() && std::ranges::none_of(points, bears)) {
    points = std::move(struck);
    glance(body_a, body_b);
  }
  if (points.empty()) load = earlier_load = 0;
}

void BodyPair::glance(const SolverBody& body_a, const SolverBody& body_b) {
  follow(body_a, body_b);
  distrust();
  has_glanced = true;
}

void BodyPair::search_around(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  const double travel = std::min(speed * duration, longest_travel());
  clearance_ = travel + margin_;
  if (track_) {
    track_->is_tracked = false;
    track_->searches_due =
        is_pressed(duration) ? searches_after_press : std::max(track_->searches_due - 1, 0);
    // The search keeps what is lowest halfway and at the end, which must be where substeps end.
    // Its time grows as the square of its length, so only a short one serves for two.
    const bool is_single = is_fitted() || travel > tuning::stride * tolerance;
    const double ahead = is_single ? duration : 2 * duration;
    track_->path = std::min(ahead, tuning::leeway * stride_ / speed) * track_->passing;
    clearance_ = margin_ / 2 + tuning::near * travel;
  }
  is_ahead_ = false;
  search(*body_a.body, body_a.now, *body_b.body, body_b.now);
  follow(body_a, body_b);
}

BodyPair::Closing BodyPair::first_closing(const SolverBody& body_a, const SolverBody& body_b,
                                          bool is_from_now) const {
  // A false claim only ever costs a body the way by which it is held back, but a bounce is for
  // good.
  const double harmless = is_bouncy() ? 0 : is_round_ ? tuning::near * tolerance : tolerance;
  Closing first;
  for (const ManifoldPoint& point : points) {
    const double end = gap_at_next(point, body_a, body_b);
    if (end >= -harmless) continue;
    const double start = std::max(is_from_now ? point.gap : point.found_gap, 0.0);
    const double share = start / (start - end);
    if (share < first.share) first = {share, is_claim(point)};
  }
  return first;
}

bool BodyPair::ends_above(double depth, const SolverBody& body_a, const SolverBody& body_b) const {
  return std::ranges::all_of(points, [&](const ManifoldPoint& point) {
    return gap_at_next(point, body_a, body_b) >= std::min(point.gap, 0.0) - depth;
  });
}

bool BodyPair::stays_clear(const SolverBody& body_a, const SolverBody& body_b) const {
  return !(is_soft && least_gap <= 0) &&
         std::ranges::all_of(points, [&](const ManifoldPoint& point) {
           return gap_at_next(point, body_a, body_b) > skin;
         });
}

bool BodyPair::has_claim(const SolverBody& body_a, const SolverBody& body_b) const {
  return !points.empty() && !is_loaded() && !is_on_plane_ && !is_soft &&
         first_closing(body_a, body_b, true).is_claim;
}

void BodyPair::check_claims(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  // The next look at the bodies' places must be an exact one.
  is_ahead_ = true;
  double time = 0;
  for (int look = 0; look < tuning::attempts; ++look) {
    const Closing first = first_closing(body_a, body_b, look == 0);
    if (!first.is_claim) break;
    // It stops a hair short, where the side is still plain and a mesh is quick to search.
    time += first.share * (1 - 0x1p-14) * (duration - time);
    search(*body_a.body, body_a.after(time), *body_b.body, body_b.after(time));
  }
  follow(body_a, body_b);
}

std::pair<double, double> BodyPair::motion_between(const Transform& earlier, const Transform& later,
                                                   double lever) const {
  const Point shift = later.center - earlier.center;
  const double turned = later.turned_since(earlier, lever);
  return {turned + (is_on_plane_ ? std::abs(dot(shift, plane_)) : length(shift)), turned};
}

Transform BodyPair::measure_motion(const SolverBody& body_a, const SolverBody& body_b) {
  const Transform seen = seen_from(body_a.now, body_b.now);
  moved_ = motion_between(seen_, seen, body_b.body->lever).first;
  is_ahead_ = false;
  if (has_path_) {
    const Quaternion turn = seen.turn * seen_.turn.inverse();
    track_->offset = {seen.center - seen_.center, std::copysign(2.0, turn.w) * turn.v};
    if (is_on_plane_) track_->offset.linear = dot(track_->offset.linear, plane_) * plane_;
  }
  return seen;
}

bool BodyPair::catch_up(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  moved_ += speed * duration;
  most_travel_ = infinity;
  if (has_path_) track_->offset = track_->offset + duration * track_->passing;
  if (is_gliding()) {
    follow(body_a, body_b);
    // A glide that has come to rest needs no more checks.
    return moved_ > tuning::near * tolerance;
  }
  if (has_path_ && is_ahead_) distrust();
  if (points.empty()) {
    if (is_ahead_ || !covers(duration)) measure_motion(body_a, body_b);
    return false;
  }
  // A round body glances off within the substep, and the blow must act where it fell.
  if (is_ahead_ && is_round_ && points.size() == 1 && points[0].impulse.normal > 0 &&
      !is_claim(points[0])) {
    glance(body_a, body_b);
    return false;
  }
  if (are_rods_ && points.size() == 1 && moved_ > tuning::near * tolerance) return true;
  const auto is_untried = [&](const ManifoldPoint& point) {
    return point.impulse.normal + point.load.normal > 0 && is_claim(point);
  };
  const double most_turned = tuning::near * tolerance;
  // The ends of a rod are all that can touch a plane, and their points roll with it.
  if (is_on_plane_ && body_b.body->rod && !is_ahead_) {
    if (!covers(duration)) measure_motion(body_a, body_b);
    follow(body_a, body_b);
    if (covers(0)) return false;
  }
  bool is_stale = !is_on_plane_ && std::ranges::any_of(points, is_untried);
  const bool rolls = may_roll() || body_b.body->rod;
  const double most_slid = tuning::margin * tolerance;
  if (!is_stale && (is_ahead_ || moved_ > (rolls ? most_turned : most_slid))) {
    const auto [moved, turned] =
        motion_between(refreshed_, measure_motion(body_a, body_b), body_b.body->lever);
    is_stale = moved > most_slid || (rolls && (is_round_ ? moved : turned) > most_turned);
  }
  follow(body_a, body_b);
  if (!is_stale) return false;
  // Bodies that do not touch need no points until they move on.
  if (least_gap <= tolerance || (track_ && covers(duration))) return true;
  // But what has turned may have come to touch elsewhere.
  if (!has_mesh_ && least_gap <= spin_ * duration * body_b.body->lever) return true;
  distrust();
  return false;
}

bool BodyPair::follow_displacement(const SolverBody& body_a, const SolverBody& body_b) {
  measure_speed(body_a, body_b);
  const bool is_stale = catch_up(body_a, body_b, 1);
  if (!has_mesh_) return is_stale || (clearance_ > 0 && !covers(0, tolerance / 2));
  // The search of a mesh is best made once its path is known.
  if (is_stale) distrust();
  return false;
}

}  // namespace graze::detail
