// Fine meshes are searched only as closely as the allowed overlap needs.

#include "base/public_types.hpp"
#include "dynamics/contact/body_pair.hpp"
#include "dynamics/tuning.hpp"
#include "graze/collision.hpp"
#include "query/contacts/candidate.hpp"
#include "query/solid.hpp"
#include "tree/proximity/gap_walk.hpp"

namespace graze::detail {
namespace {

/// The place of a tile that lies in the plane of a half-space, under a point.
Placement tile_under(const Point& point, const PlacedHalfSpace& floor) {
  const Point& normal = floor.normal();
  const auto [u, v] = tangents(normal);
  return {{{{u.x, v.x, normal.x}, {u.y, v.y, normal.y}, {u.z, v.z, normal.z}}},
          point - floor.height(point) * normal};
}

}  // namespace

std::pair<Operand, Operand> BodyPair::meshes_at(const RigidBody& body_a, const Frame& at_a,
                                                const RigidBody& body_b, const Frame& at_b) {
  const Operand first(ShapeView(body_a.shape_against(body_b)), body_a.placement_at(at_a));
  const Operand second(ShapeView(body_b.shape_against(body_a)), body_b.placement_at(at_b));
  const HalfSpace* floor = first.shape.half_space();
  if (floor == nullptr) return {first, second};
  return {{ShapeView(*body_b.floor_tile), tile_under(at_b.center, {*floor, first.placement})},
          second};
}

SupportOptions BodyPair::support_options(const Frame& at_a, const RigidBody& body_b,
                                         const Frame& at_b, const Velocity& path,
                                         double depth) const {
  const Point spin = times(at_a.rotation, path.angular);
  const Matrix turn = Quaternion::by(spin).unit().matrix();
  const Point shift = (at_b.center - times(turn, at_b.center)) + times(at_a.rotation, path.linear);
  const double travel = path.speed_within(track_->lever);
  // What rolls would sink by the slack in each substep, and gain speed as it was eased back.
  const bool rolls = may_roll() && length(spin) * track_->lever > tuning::near * fine();
  return {.end = composed({turn, shift}, body_b.placement_at(at_b)),
          .spin = spin,
          .travel = travel,
          .margin = clearance_,
          .tilt = std::min(clearance_ / body_b.radius, 1.0),
          .most_depth = std::min({track_->most_depth, clearance_, 2 * depth + fine() / 2}),
          .level_slack = (rolls ? tuning::touching : tuning::skin / 2) * fine(),
          .tilt_slack = std::clamp(travel / 8, tuning::skin * fine(), tuning::near * fine())};
}

std::optional<std::vector<Contact>> BodyPair::find_mesh_supports(
    const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b, const Frame& at_b,
    const Velocity& path, bool is_local) {
  double depth = 0;
  for (const ManifoldPoint& point : points) depth = std::max(depth, -point.gap);
  if (depth > margin_ / 2) {
    // A point that has slid off a hill is below its plane, yet touches nothing.
    if (is_local || intersects(body_a.shape_against(body_b), body_a.pose_at(at_a),
                               body_b.shape_against(body_a), body_b.pose_at(at_b)))
      return std::nullopt;
    depth = 0;
  }
  const auto [first, second] = meshes_at(body_a, at_a, body_b, at_b);
  const PlacedModel model_b{*second.shape.model(), second.placement};
  const bool is_buried =
      is_on_plane_
          ? first.placement.to_local(model_b.mesh().triangle(0)[0]).z < -margin_
          : points.empty() && enclosed_point({*first.shape.model(), first.placement}, model_b);
  if (is_buried) return std::nullopt;
  const SupportOptions options = support_options(at_a, body_b, at_b, path, depth);
  return is_local ? follow_supports(first, second, options, track_->hints)
                  : find_supports(first, second, options, track_->hints);
}

std::vector<Contact> BodyPair::find_contacts(const RigidBody& body_a, const Frame& at_a,
                                             const RigidBody& body_b, const Frame& at_b) {
  if (is_ahead_ && has_path_ && !points.empty() && can_track(0)) {
    // This is a look at a claim. If that proves false, so does the lift that the checks had.
    track_->is_checked = false;
    track_->is_tracked = true;
    clearance_ = fine() / 4;
    if (auto found = track(body_a, at_a, body_b, at_b, track_->path)) return std::move(*found);
  }
  if (track_) {
    if (std::exchange(track_->is_tracked, false)) clearance_ = margin_ / 2;
    auto found = find_mesh_supports(body_a, at_a, body_b, at_b, track_->path, false);

    has_path_ = found.has_value();
    search_cost = 32 + static_cast<double>(track_->hints.features + (found ? 0 : body_b.triangles));
    if (found) return std::move(*found);
    clearance_ = std::max(clearance_, track_->path.speed_within(track_->lever) + margin_ / 2);
    track_->hints.normals.clear();
  }
  return contacts(body_a.shape_against(body_b), body_a.pose_at(at_a), body_b.shape_against(body_a),
                  body_b.pose_at(at_b), {clearance_});
}

/// Boxes know nothing of insides, so the meshes must have been apart on their way here.
double BodyPair::gap_of_boxes(const SolverBody& body_a, const SolverBody& body_b, double least,
                              double most) const {
  const auto [first, second] = meshes_at(*body_a.body, body_a.now, *body_b.body, body_b.now);
  any_tree_pair({*first.shape.model(), first.placement}, {*second.shape.model(), second.placement},
                [&](const PlacedModel& of_a, const PlacedModel& of_b) {
                  most = gap_between_leaves(of_a.tree(), of_b.tree(), least, most);
                  return most == 0;
                });
  return most;
}

bool BodyPair::has_long_path(double duration) const {
  if (has_path_ && track_->is_tracked) return !covers(duration);
  return track_ && (has_path_ || !points.empty()) && !is_gliding() && !material.stiffness &&
         speed * duration > tuning::stride * tolerance;
}

void BodyPair::check_end(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  if (has_path_ && track_->is_tracked) {
    if (confirm(body_a, body_b, duration)) return;
    // The next attempt searches.
    track_->hints.footholds.clear();
    return distrust();
  }
  const RigidBody& first = *body_a.body;
  const RigidBody& second = *body_b.body;
  const auto meets = [&](const Point& lift) {
    return intersects(first.shape_against(second), first.pose_at(body_a.next),
                      second.shape_against(first),
                      Eigen::Translation3d(to_vec3(lift)) * second.pose_at(body_b.next));
  };
  Point away{};
  for (const ManifoldPoint& point : points) {
    if (gap_at_next(point, body_a, body_b) < tolerance / 2) away = away + point.normal;
  }
  if (!meets((tolerance / 2) * normalised(away)) || (norm1(away) > 0 && !meets({}))) return;
  most_travel_ = std::max(speed * duration / 3, tuning::stride / 3 * tolerance);
  distrust();
}

bool BodyPair::refresh(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  if (track_->is_tracked) return false;
  const auto found = find_mesh_supports(*body_a.body, body_a.now, *body_b.body, body_b.now,
                                        duration * track_->passing, true);
  if (!found) return false;
  std::vector<ManifoldPoint> bearers;
  std::ranges::copy_if(points, std::back_inserter(bearers), [&](const ManifoldPoint& point) {
    return point.impulse.normal > 0 && point.gap <= tuning::near * tolerance && !is_fitted();
  });
  adopt(*found, body_a.now, *body_b.body, body_b.now);
  follow(body_a, body_b);
  refreshed_ = seen_from(body_a.now, body_b.now);
  // One corner of a sliding face may have left those leaves, while the others keep its patch.
  return std::ranges::all_of(bearers, [&](const ManifoldPoint& old) {
    return std::ranges::any_of(points, [&](const ManifoldPoint& point) {
      return dot(point.local_normal, old.local_normal) > near_patch &&
             std::min(length(point.anchor_a - old.anchor_a),
                      length(point.anchor_b - old.anchor_b)) <= stride_;
    });
  });
}

}  // namespace graze::detail
