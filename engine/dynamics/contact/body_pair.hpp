#pragma once

// Two bodies that are near each other, and their manifold. Its points are found with a margin, and
// carried along with the bodies until those have moved a little.

#include <vector>

#include "base/boxed.hpp"
#include "base/function_ref.hpp"
#include "base/prefetch.hpp"
#include "dynamics/body/solver_body.hpp"
#include "dynamics/contact/mesh_track.hpp"
#include "graze/collision.hpp"

namespace graze::detail {

/// Forces or impulses on `b` at a point.
struct Load {
  Point force(const Point& unit_normal) const { return normal * unit_normal + friction; }

  double normal = 0;
  Point friction{}, torque{};
};

inline Load operator+(const Load& u, const Load& v) {
  return {u.normal + v.normal, u.friction + v.friction, u.torque + v.torque};
}
inline Load operator*(double factor, const Load& load) {
  return {factor * load.normal, factor * load.friction, factor * load.torque};
}

struct ManifoldPoint {
  // From each body's centre and in its frame, and the normal in the frame of `a` and of `b`.
  Point anchor_a, anchor_b, local_normal, normal_in_b;
  std::uint64_t id;
  std::uint32_t patch;
  double found_gap;

  // In the world frame, as of the last `BodyPair::follow`. Both arms reach to the anchor on `b`.
  Point arm_a{}, arm_b{}, normal{};
  double gap = 0;
  double bend =
      0;  // What the gap at `next` has beyond that of the point's plane, if that is known.

  Load load{};     // The mean force of the last substep.
  Load impulse{};  // Of the last solve.
  std::uint32_t row = no_index;
  bool is_new = true;  // It was found in this substep, and no point that pressed was in its place.
  /// What the problem has at `row`: a normal, that with the rows of its friction, or a point.
  enum class Form : std::uint8_t { bare, rows, point } form = Form::bare;
};

/// Calls `visit` with the points of each patch.
template <class Visit>
void for_each_patch(std::span<ManifoldPoint> points, const Visit& visit) {
  while (!points.empty()) {
    std::size_t count = 1;
    while (count < points.size() && points[count].patch == points[0].patch) ++count;
    visit(points.first(count));
    points = points.subspan(count);
  }
}

/// What a pair has done since its last event. The impulses are on `b`.
struct Touch {
  void add(const ManifoldPoint& point, const Point& center_b, const Load& impulse);
  void swap_sides() {
    total_impulse = -total_impulse;
    pressed_normal = -pressed_normal;
  }

  bool is_touching = false;
  Point step_impulse{}, total_impulse{};
  Point pressed_point{}, pressed_normal{};
  double hardest_press = 0;  // In this step.
};

class BodyPair {
 public:
  /// What the first half of a substep leaves for `ContactRows::correct_rolling`, and that for the
  /// next.
  struct Rolling {
    double gap = 0;  // As the last substep knew it.
    double impulse = 0, work = 0;
    Point pivot{};       // The impulse times the arm of `b` at which it acts.
    Point correction{};  // An angular impulse on `b`,
    Point spin{};        // and the turning that it was worked out for.
  };

  /// `a` is the larger, so that motion is measured as seen from it.
  BodyPair(const RigidBody& body_a, const RigidBody& body_b, const ContactMaterial& pair_material);

  /// Sets `speed` from the bodies' `mean`.
  void measure_speed(const SolverBody& body_a, const SolverBody& body_b);
  /// Whether nothing can touch in this time but at the points, or by more than `slack`. For tracked
  /// points, the latter is left to `check_end`.
  bool covers(double duration, double slack = 0) const {
    if (has_path_ && track_->is_tracked && (slack > 0 || !track_->is_checked)) return slack > 0;
    return (has_path_ ? track_->straying(duration) : moved_ + speed * duration) <=
           clearance_ + slack;
  }
  /// A distance costs far less than contacts do, and is all that a pair in flight needs.
  bool wants_distance(double duration) const;
  void find_distance(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// How much of `duration` one substep may take.
  double safe_time(double duration) const;
  /// Makes sure of the points for a substep of this length, which ends at `next`.
  void prepare_points(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// Finds the points afresh, at `now`.
  void find_points(const SolverBody& body_a, const SolverBody& body_b, double duration);

  /// Whether no point sinks by more than this on the way to `next`.
  bool ends_above(double depth, const SolverBody& body_a, const SolverBody& body_b) const;
  /// Whether a point would stop the bodies on their way to `next`, though they may miss each other.
  bool has_claim(const SolverBody& body_a, const SolverBody& body_b) const;
  /// Finds the points again where the first would close, until one proves true or none is left.
  void check_claims(const SolverBody& body_a, const SolverBody& body_b, double duration);

  /// Whether fine meshes go so far that the features which face each other now may not be those
  /// that meet, or have left the path along which tracked points were checked.
  bool has_long_path(double duration) const;
  /// If they overlap at `next`, the pair no longer `covers` it, and allows a shorter substep.
  void check_end(const SolverBody& body_a, const SolverBody& body_b, double duration);

  /// Follows the bodies to `now`, which `speed` took them to in this time. Returns whether
  /// `find_points` is due.
  bool catch_up(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// The same, after the bodies were displaced by their `mean`.
  bool follow_displacement(const SolverBody& body_a, const SolverBody& body_b);
  /// Brings the points into the world frame, at `now`.
  void follow(const SolverBody& body_a, const SolverBody& body_b);
  /// Has the points found again before they are next used.
  void distrust() {
    clearance_ = -infinity;
    moved_ = infinity;
    has_path_ = false;
  }
  /// The same, for bodies that have been taken back to an earlier time.
  void restart() {
    distrust();
    if (track_) track_->places.clear();
  }

  double gap_at_next(const ManifoldPoint& point, const SolverBody& body_a,
                     const SolverBody& body_b) const;
  /// What the point's mean slip on the way to `next` has beyond its slip at `now`.
  Point hidden_slip(const ManifoldPoint& point, const SolverBody& body_a, const SolverBody& body_b,
                    double duration) const;
  bool is_wedged() const { return is_fitted() && !is_gliding() && is_loaded(); }
  /// Of what every substep reads, or with `is_close` all that a pair with points needs.
  void prefetch(bool is_close) const {
    prefetch_bytes(is_close ? static_cast<const void*>(this) : &load, &pressing_);
  }
  void prefetch_touch() const {
    prefetch_bytes(&touch, &rolling);
    prefetch_bytes(&least_gap, &former_gap);
  }
  void prefetch_points() const {
    if (points.empty()) return;
    prefetch_bytes(points.data(), points.data() + std::min<std::size_t>(points.size(), 4));
  }
  /// What every substep reads of fine meshes that are near, besides the pair itself.
  void prefetch_track() const {
    if (!track_ || is_far()) return;
    prefetch_bytes(&track_->passing, &track_->hints);
    prefetch_points();
  }
  bool are_rods() const { return are_rods_; }
  bool is_round() const { return is_round_; }
  bool is_loaded() const { return load > 0; }
  /// Whether the second half, or easing, would have anything to do.
  bool touches() const { return least_gap <= skin + tuning::touching * tolerance; }
  /// Whether the first half would not.
  bool stays_clear(const SolverBody& body_a, const SolverBody& body_b) const;
  /// A body that is held from several sides does not.
  bool may_roll() const { return !points.empty() && points.back().patch == 0; }
  bool is_bouncy() const { return is_bouncy_; }

  // What a substep reads of every pair comes last here, and first below, to share cache lines.
  Touch touch;
  Rolling rolling;
  ContactMaterial material;
  double search_cost;                    // In the units of `tuning::work_of_step`.
  double first_share = 0;                // The time for which the loads acted in the first half.
  double most_sinking;                   // Into a point that a heap's substep left out.
  double skin;                           // The gap at which the bodies rest.
  double load = 0, earlier_load = 0;     // The sums of the normal forces, in the last two substeps.
  std::uint32_t a, b;                    // In the world,
  std::uint32_t slot_a = 0, slot_b = 0;  // and in the group that steps it.
  std::uint32_t note = 0;                // Its own place in that group.
  double tolerance;
  double speed = 0;  // Bounds that of any point of `b`, seen from `a`.
  std::vector<ManifoldPoint> points;
  double least_gap = infinity;
  double former_gap = 0;  // The same before the last move, if it was an overlap.
  bool is_thin;           // Any overlap could take one body through the other.
  bool is_sensor, is_kinematic, has_belt;
  bool is_soft;  // Its material has a stiffness.
  bool is_in_heap = false;
  bool is_fresh = false;     // The points have not been checked for seams.
  bool is_at_seam = false;   // One of them has taken another normal there.
  bool has_glanced = false;  // The points are still those of a blow, earlier in the substep.
  bool wakes_sleeper = false;

 private:
  /// Takes the frames of `a` and `b`, and whether they end a path. The lift is in the first.
  using LiftAt = FunctionRef<std::optional<Point>(const Frame&, const Frame&, bool)>;

  struct Closing {
    double share = infinity;  // Of the rest of the way to `next`.
    bool is_claim = false;
  };

  /// The tolerance, or the natural one if that is less.
  double fine() const { return margin_ / tuning::margin; }

  bool is_claim(const ManifoldPoint& point) const {
    return point.found_gap > skin + tuning::touching * tolerance;
  }

  // body_pair.cpp
  /// Such a pair reads nothing of its track, which would cost most of its time in a heap.
  bool is_far() const { return points.empty() && !has_path_; }
  void measure_passing(const SolverBody& body_a, const SolverBody& body_b);
  /// Bounds the distance from below, to within about a third.
  double rough_gap(const SolverBody& body_a, const SolverBody& body_b, double duration);
  double longest_travel() const;
  Closing first_closing(const SolverBody& body_a, const SolverBody& body_b, bool is_from_now) const;
  /// Searches at `now`, widely enough for a substep of this length.
  void search_around(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// Keeps the points of a blow for the second half.
  void glance(const SolverBody& body_a, const SolverBody& body_b);
  /// How far any point of `b` has gone, seen from `a`, and the part of that which is turning.
  std::pair<double, double> motion_between(const Transform& earlier, const Transform& later,
                                           double lever) const;
  /// Sets `moved_` to its exact value, and returns where `b` is, seen from `a`.
  Transform measure_motion(const SolverBody& body_a, const SolverBody& body_b);

  // manifold.cpp
  void search(const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b,
              const Frame& at_b);
  void measure_gaps(const Frame& at_a, const RigidBody& body_b, const Frame& at_b);
  void adopt(std::span<const Contact> found, const Frame& at_a, const RigidBody& body_b,
             const Frame& at_b);
  bool has_crossed(const std::vector<ManifoldPoint>& fresh) const;
  void keep_supports(std::vector<ManifoldPoint>& fresh, const Frame& at_a, const Frame& at_b) const;
  void pass_loads(std::vector<ManifoldPoint>& fresh, double size) const;

  // rods.cpp
  bool search_rods(const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b,
                   const Frame& at_b);
  void keep_rests(std::vector<Contact>& found, const RigidBody& body_a, const Frame& at_a,
                  const RigidBody& body_b, const Frame& at_b) const;

  // mesh_search.cpp
  /// A tile under `b` stands for a half-space.
  static std::pair<Operand, Operand> meshes_at(const RigidBody& body_a, const Frame& at_a,
                                               const RigidBody& body_b, const Frame& at_b);
  std::vector<Contact> find_contacts(const RigidBody& body_a, const Frame& at_a,
                                     const RigidBody& body_b, const Frame& at_b);
  std::optional<std::vector<Contact>> find_mesh_supports(const RigidBody& body_a, const Frame& at_a,
                                                         const RigidBody& body_b, const Frame& at_b,
                                                         const Velocity& path, bool is_local);
  SupportOptions support_options(const Frame& at_a, const RigidBody& body_b, const Frame& at_b,
                                 const Velocity& path, double depth) const;
  /// See `gap_between_leaves`.
  double gap_of_boxes(const SolverBody& body_a, const SolverBody& body_b, double least,
                      double most) const;
  /// Finds the points again near where they were, which leaves the `clearance_` as it is.
  bool refresh(const SolverBody& body_a, const SolverBody& body_b, double duration);

  // tracking.cpp
  bool is_pressed(double duration) const;
  bool can_track(double duration) const;
  std::optional<std::vector<Contact>> track(const RigidBody& body_a, const Frame& at_a,
                                            const RigidBody& body_b, const Frame& at_b,
                                            const Velocity& path);
  /// Walks the points to where they are `now`, and adds those that will be lowest after this time.
  bool retrack(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// As `speed`, of only those points that could meet `a` in this time.
  double meeting_speed(const SolverBody& body_a, const SolverBody& body_b, double duration) const;
  /// Two triangles that cross with `b` lifted, at one of some evenly spaced times up to `ahead`.
  /// They have no indices if there is no lift. `next` is at `duration`.
  std::optional<TrianglePair> lifted_crossing(const SolverBody& body_a, const SolverBody& body_b,
                                              double duration, double ahead, int checks,
                                              LiftAt lift_at) const;
  /// The same with `b` lifted off the points' planes, by `slack` at the end.
  std::optional<TrianglePair> crossing_on_path(const SolverBody& body_a, const SolverBody& body_b,
                                               double duration, double ahead, int checks,
                                               double slack) const;
  int checks_for(double travel) const;
  /// Whether nothing but the tracked points touches on the way to `next`.
  bool confirm(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// Tracks the points for a substep without a search, if checks show that to be safe.
  bool advance(const SolverBody& body_a, const SolverBody& body_b, double duration);
  /// Begins a path at `now` that is known to be clear.
  void clear_path(const SolverBody& body_a, const SolverBody& body_b, double duration);

  // glide.cpp
  /// Whether fine meshes are near each other all round.
  bool is_fitted() const;
  bool is_gliding() const { return track_ && !points.empty() && !track_->places.empty(); }
  bool begin_glide(const SolverBody& body_a, const SolverBody& body_b);
  void choose_places(const RigidBody& body_a);
  std::vector<Contact> sample(const RigidBody& body_a, const Frame& at_a, const RigidBody& body_b,
                              const Frame& at_b) const;
  /// Finds the points at the track's places, unless most of those have none.
  bool resample(const SolverBody& body_a, const SolverBody& body_b);
  /// Keeps the points for a substep without a search, if that is safe.
  bool glide(const SolverBody& body_a, const SolverBody& body_b, double duration);

  bool is_bouncy_;
  bool is_round_;
  bool are_rods_;
  bool is_b_capsule_;
  bool has_mesh_;
  bool is_on_plane_ = false;
  bool is_jointed_ = false;       // Joints or the ground hold both bodies.
  bool is_ahead_ = false;         // The points were found further along the bodies' paths.
  bool has_path_ = false;         // The `clearance_` is around the track's path.
  double moved_ = infinity;       // Bounds how far any point has gone since `seen_`.
  double clearance_ = -infinity;  // Within this of `seen_`, nothing touches but at `points`.
  double spin_ = 0;               // Relative, in radians.
  double turning_ = 0;            // Its share of `speed`.
  double precession_ = 0;         // The greater of the two bodies'.
  double sliding_ = 0;            // The greatest speed at a loaded point of a mesh.
  double stride_, margin_;
  double most_turn_;   // In a substep. The error of a point's path is then half a tolerance.
  double most_slide_;  // In a substep.
  double most_travel_ = infinity;  // In this one, once a longer one has ended in an overlap.
  Boxed<MeshTrack> track_;         // For fine meshes alone.

  double pressing_ = 0;  // The acceleration that the load alone would give.
  Point plane_{};        // The normal of `a` in its own frame, if it is a half-space.
  Transform seen_;       // `b` from `a`, at the last search.
  Transform refreshed_;  // The same, when the points were last found.
  double last_distance_ = 0;
  QueryCache cache_;
};

inline Point carried(const Frame& frame, const Point& local) {
  return times(frame.rotation, local);
}
inline Point uncarried(const Frame& frame, const Point& world) {
  return transposed_times(frame.rotation, world);
}

[[gnu::flatten]] inline Transform seen_from(const Frame& at_a, const Frame& at_b) {
  return {uncarried(at_a, at_b.center - at_a.center), at_a.turn.inverse() * at_b.turn};
}

}  // namespace graze::detail
