// Two fine meshes mostly touch at a few points, which move over them without a break. A walk from
// edge to edge follows those, and the exact test for crossing triangles shows that no other has
// come. Both together take a small part of the time of a search, however fine the meshes are.

#include <utility>

#include "dynamics/contact/body_pair.hpp"
#include "dynamics/contact/lift.hpp"
#include "dynamics/tuning.hpp"
#include "query/contacts/path_crossing.hpp"
#include "tree/proximity/tree_boxes.hpp"

namespace graze::detail {
namespace {

// A check takes about as long as a search does for so many pairs of boxes.
constexpr std::size_t steps_of_check = 16;
// So many are always worth making, and so is any number that have no point to graze.
constexpr std::size_t few_checks = 16;
// More new contacts than this in one substep are a face that lands, and are left to a search.
constexpr int most_new_contacts = 3;
// A slow pair is checked for so many substeps at once.
constexpr double most_substeps_ahead = 8;
// One that does not touch keeps to its path, and is checked so many times in one walk.
constexpr double free_checks = 4;

/// A mesh's outermost box, in the world frame.
struct OuterBox {
  explicit OuterBox(const Operand& mesh) {
    const Placement& placement = mesh.placement;
    const Tree& tree = mesh.shape.model()->trees.whole;
    const FloatBox box = box_at(tree, 0);
    const auto widened = [](const Float3& v) { return Point{v[0], v[1], v[2]}; };
    center = placement.to_world(tree.frame.origin + tree.frame.scale * widened(box.center));
    half = tree.frame.scale * widened(box.half);
    for (int i = 0; i < 3; ++i) axes[i] = placement.rotated(widened(box.axes[i]));
  }

  /// The greatest speed in the part of it that is within `reach` of another. The velocity is that
  /// at `origin`.
  double speed_near(const OuterBox& other, double reach, const Velocity& velocity,
                    const Point& origin) const {
    Point middle = center;
    Matrix sweeps;
    for (int i = 0; i < 3; ++i) {
      const double offset = dot(axes[i], other.center - center);
      const double extent = reach + dot(magnitudes(times(other.axes, axes[i])), other.half);
      const double low = std::clamp(offset - extent, -half[i], half[i]);
      const double high = std::clamp(offset + extent, -half[i], half[i]);
      middle = middle + ((low + high) / 2) * axes[i];
      sweeps[i] = ((high - low) / 2) * cross(velocity.angular, axes[i]);
    }
    const Point mean = velocity.at(middle - origin);
    double square = 0;
    for (const Point& edge : {sweeps[0] + sweeps[1], sweeps[0] - sweeps[1]}) {
      for (const Point& corner : {edge + sweeps[2], edge - sweeps[2]})
        square = std::max(square, squared(corner) + 2 * std::abs(dot(corner, mean)));
    }
    return std::sqrt(square + squared(mean));
  }

  Point center, half;
  Matrix axes;
};

}  // namespace

/// A load that could take a body so far in one substep would rock it off a single point.
bool BodyPair::is_pressed(double duration) const {
  return is_loaded() && pressing_ * duration * duration > tuning::stride * fine();
}

/// Bounces and springs take their strength from all the points that touch, and a sheet has no side
/// to be lifted to. Along a line or a face of contact, the lowest point leaps.
bool BodyPair::can_track(double duration) const {
  if (is_pressed(duration) || (track_ && track_->searches_due > 0)) return false;
  if (!track_ || (is_on_plane_ && points.empty()) || is_thin || is_bouncy() || material.stiffness ||
      is_gliding() || is_fitted() || (!points.empty() && track_->hints.footholds.empty()) ||
      least_gap < -fine())
    return false;
  const auto is_level = [&](const ManifoldPoint& point) {
    return point.gap <= least_gap + tuning::skin * tolerance;
  };
  for (auto point = points.begin(); point != points.end(); ++point) {
    if (!is_level(*point)) continue;
    for (auto other = point + 1; other != points.end() && other->patch == point->patch; ++other) {
      if (is_level(*other) &&
          length(other->anchor_b - point->anchor_b) > tuning::stride * tolerance)
        return false;
    }
  }
  return true;
}

std::optional<std::vector<Contact>> BodyPair::track(const RigidBody& body_a, const Frame& at_a,
                                                    const RigidBody& body_b, const Frame& at_b,
                                                    const Velocity& path) {
  SupportOptions options = support_options(at_a, body_b, at_b, path, 0);
  options.margin = margin_;
  const auto [first, second] = meshes_at(body_a, at_a, body_b, at_b);
  return track_supports(first, second, options, track_->hints);
}

bool BodyPair::retrack(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  const auto found =
      track(*body_a.body, body_a.now, *body_b.body, body_b.now, duration * track_->passing);
  // A search's margin held only with its own points.
  if (!found || !track_->is_tracked) distrust();
  if (!found) return false;
  adopt(*found, body_a.now, *body_b.body, body_b.now);
  follow(body_a, body_b);
  refreshed_ = seen_from(body_a.now, body_b.now);
  // Only the exact query knows the way out of a deep overlap.
  return least_gap >= -fine();
}

double BodyPair::meeting_speed(const SolverBody& body_a, const SolverBody& body_b,
                               double duration) const {
  // One check will do in any case.
  if (2 * speed * duration < margin_ || is_on_plane_) return speed;
  const auto [first, second] = meshes_at(*body_a.body, body_a.now, *body_b.body, body_b.now);
  const OuterBox of_a(first);
  const OuterBox of_b(second);
  const Velocity passing{carried(body_a.now, track_->passing.linear),
                         carried(body_a.now, track_->passing.angular)};
  const double reach = speed * duration + margin_;
  return std::min({speed, of_a.speed_near(of_b, reach, passing, body_b.now.center),
                   of_b.speed_near(of_a, reach, passing, body_b.now.center)});
}

std::optional<TrianglePair> BodyPair::crossing_on_path(const SolverBody& body_a,
                                                       const SolverBody& body_b, double duration,
                                                       double ahead, int checks,
                                                       double slack) const {
  const auto lift_at = [&](const Frame& at_a, const Frame& at_b, bool is_end) {
    // Between the ends of the path, what rolls is lowest at points that it does not have.
    const double wanted = is_end ? slack : tuning::harmless * fine();
    return lift_for([&](const auto& visit) {
      for (const ManifoldPoint& point : points) {
        const Point on_b = (at_b.center - at_a.center) + carried(at_b, point.anchor_b);
        visit(point.local_normal,
              wanted - dot(point.local_normal, uncarried(at_a, on_b) - point.anchor_a));
      }
    });
  };
  return lifted_crossing(body_a, body_b, duration, ahead, checks, lift_at);
}

std::optional<TrianglePair> BodyPair::lifted_crossing(const SolverBody& body_a,
                                                      const SolverBody& body_b, double duration,
                                                      double ahead, int checks,
                                                      LiftAt lift_at) const {
  std::array<Placement, PathQuery::most_poses> poses;
  std::size_t count = 0;
  const auto placement_of = [&](const Frame& at_a, const Frame& at_b) {
    return is_on_plane_ ? meshes_at(*body_a.body, at_a, *body_b.body, at_b).first.placement
                        : body_a.body->placement_at(at_a);
  };
  for (int check = checks; check > 0; --check) {
    const double time = check == checks ? ahead : ahead * check / checks;
    const Frame at_a = time == duration ? body_a.next : body_a.after(time);
    const Frame at_b = time == duration ? body_b.next : body_b.after(time);
    const std::optional<Point> lift = lift_at(at_a, at_b, check == checks);
    if (!lift) return TrianglePair{no_index, no_index};
    poses[count++] = seen_from(placement_of(at_a, at_b),
                               shifted(body_b.body->placement_at(at_b), carried(at_a, *lift)));
    if (count < poses.size() && check > 1) continue;

    const auto [first, second] = meshes_at(*body_a.body, at_a, *body_b.body, at_b);
    std::array<NearPlace, PathQuery::most_places> places;
    std::size_t patches = 0;
    for (const ManifoldPoint& point : points) {
      if (point.patch != patches || patches == places.size()) continue;
      places[patches++] = {first.placement.to_local(at_a.center + carried(at_a, point.anchor_a)),
                           first.placement.unrotated(carried(at_a, point.local_normal))};
    }
    const PathQuery path{
        {poses.data(), std::exchange(count, 0)}, margin_, {places.data(), patches}};
    if (const auto found = crossing_on(*first.shape.model(), *second.shape.model(), path))
      return found;
  }
  return std::nullopt;
}

/// What is thin enough to slip between two checks could not overlap by more than is allowed.
int BodyPair::checks_for(double travel) const {
  if (is_on_plane_) return 1;  // Nothing slips past it.
  return static_cast<int>(1 + std::min(travel, tuning::leeway * stride_) / margin_);
}

bool BodyPair::confirm(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  const int checks = checks_for(meeting_speed(body_a, body_b, duration) * duration);
  if (crossing_on_path(body_a, body_b, duration, duration, checks, fine() / 4)) return false;
  // It need not be checked again if the substep is solved again for the sake of another pair.
  if (track_->is_checked && !is_ahead_) clear_path(body_a, body_b, duration);
  return true;
}

void BodyPair::clear_path(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  seen_ = seen_from(body_a.now, body_b.now);
  moved_ = 0;
  track_->offset = {};
  track_->path = duration * track_->passing;
  clearance_ = tuning::harmless * fine();
  has_path_ = true;
}

bool BodyPair::advance(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  if (!can_track(duration) || (points.empty() && !(clearance_ > 0))) return false;
  const double travel = meeting_speed(body_a, body_b, duration) * duration;
  const double reach = points.empty() ? free_checks * margin_ : margin_;
  const double ahead = std::clamp(std::floor(reach / travel), 1.0, most_substeps_ahead) * duration;
  const int checks = checks_for(travel * ahead / duration);
  if (!points.empty() &&
      std::cmp_greater(checks, few_checks + track_->hints.steps / steps_of_check))
    return false;
  if (points.empty()) track_->hints.footholds.clear();
  for (int added = 0;; ++added) {
    if (!track_->hints.footholds.empty() && !retrack(body_a, body_b, ahead)) return false;
    const auto crossing =
        crossing_on_path(body_a, body_b, duration, ahead, checks, tuning::near * fine());
    if (!crossing) break;
    if (added == most_new_contacts || crossing->a == no_index) return false;
    const auto [first, second] = meshes_at(*body_a.body, body_a.now, *body_b.body, body_b.now);
    if (!add_foothold(first, second, *crossing, tuning::near * fine(), track_->hints)) return false;
  }
  clear_path(body_a, body_b, ahead);
  track_->is_tracked = track_->is_checked = true;
  track_->tracks_due = std::max(track_->tracks_due - 1, 0);
  is_ahead_ = false;
  return true;
}

}  // namespace graze::detail
