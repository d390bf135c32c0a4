#include "query/motion/advance.hpp"

#include <algorithm>
#include <cmath>

namespace graze::detail {
namespace {

// Within the gap, steps go on until one is this short, so a slow approach is timed as well as a
// fast one,
constexpr double time_resolution = 0x1p-36;
// or until there have been this many in a row, so a close pass cannot stall.
constexpr int most_steps_within_gap = 64;

Extent core_extent(const Convex& core) {
  if (core.kind == CoreKind::triangle) {
    const auto& [p, q, r] = core.corners;
    return {0.5 * (q + r), {0.5, 0.5, 0}, {q - p, r - p, Point{}}};
  }
  const auto [low, high] = core.bounds();
  return {0.5 * (low + high), 0.5 * (high - low)};
}

/// A motion that a piece keeps close to. After a time t, it is within
/// `speed_off * t + acceleration_off * t^2 / 2` of where this takes it.
struct Guide {
  Trajectory path;
  double speed_off = 0, acceleration_off = 0;
};

/// A round shape's spin about its own axis moves nothing, so only the tilting of that axis and the
/// circling of its centre need be followed. Nothing unless that is much the slower motion.
std::optional<Guide> without_own_spin(const MovingPiece& piece, const Placement& place,
                                      double time) {
  const Trajectory& path = piece.path;
  if (!path.turns() || !piece.may_be_round()) return std::nullopt;
  const Extent now = piece.extent.placed(place);
  const std::optional<Point> axis = piece.axis_of_symmetry(now);
  if (!axis) return std::nullopt;
  const Point tilting = path.spin - (dot(path.spin, *axis) / squared(*axis)) * *axis;
  const Point circling = cross(path.spin, now.center - path.pivot_at(time));
  const double rate = length(path.spin);
  const double radius = (1 + 0x1p-10) * length(now.half);
  const double wobble = length(circling) + length(tilting) * radius;
  if (4 * wobble > rate * radius) return std::nullopt;
  const Point velocity = path.velocity + circling;
  // A rotation that is only float-accurate leaves the shape slightly out of round.
  return Guide{{place, now.center - time * velocity, velocity, tilting},
               8 * place.skew * rate * radius,
               rate * wobble};
}

/// Two pieces at one time.
class PiecesNow {
 public:
  PiecesNow(const MovingPiece& a, const MovingPiece& b, double time, double margin)
      : a_(a),
        b_(b),
        time_(time),
        margin_(margin + a.rounding + b.rounding),
        place_a_(a.path.at(time)),
        place_b_(b.path.at(time)) {}

  ConvexSeparation measure(WarmStart& warm) const {
    const auto whole = [](const MovingPiece& piece) {
      Convex shape = piece.core;
      shape.rounding = piece.rounding;
      return shape;
    };
    if (!a_.outward) return distance(whole(a_), place_a_, whole(b_), place_b_, {}, &warm);
    return distance(whole(b_), place_b_, PlacedHalfSpace(*a_.outward, 0, place_a_)).swapped();
  }

  /// A plane that parts the cores, by `gap` more than the margin.
  struct Plane {
    Point normal, on_a, on_b;
    double gap;
  };

  Plane plane_along(const Point& normal) const { return plane_along(normal, normal, normal); }

  /// The plane across the line of motion, if it leaves a wider gap. A curved shape's measured
  /// normal is too rough to time a very slow approach.
  Plane head_on_or(const Plane& plane) const {
    const Point closing = a_.path.velocity - b_.path.velocity;
    const double speed = length(closing);
    if (speed == 0) return plane;
    const Plane across = plane_along((1 / speed) * closing);
    return across.gap > plane.gap ? across : plane;
  }

  std::optional<Guide> unspun_a() const { return without_own_spin(a_, place_a_, time_); }
  std::optional<Guide> unspun_b() const { return without_own_spin(b_, place_b_, time_); }

  /// How long the plane surely parts the pieces, if it moves with `observer`.
  double safe_time(const Plane& plane, const Trajectory& observer, const Guide& guide_a,
                   const Guide& guide_b, double longest) const {
    const Point& normal = plane.normal;
    const RelativeMotion a(observer, guide_a.path, time_);
    const RelativeMotion b(observer, guide_b.path, time_);
    const auto rate = [&](const Plane& p) {
      return dot(normal, b.velocity_of(p.on_b) - a.velocity_of(p.on_a)) -
             (guide_a.speed_off + guide_b.speed_off);
    };
    if (!a_.path.turns() && !b_.path.turns())
      return std::min(longest, closing_time(plane.gap, rate(plane), 0));

    // With straight paths the gap is concave in time: under the line of any two points of the
    // pieces, and over each of its own chords.
    const double acceleration = a.acceleration(a_.extent.placed(place_a_), longest).along(normal) +
                                b.acceleration(b_.extent.placed(place_b_), longest).along(normal) +
                                (guide_a.acceleration_off + guide_b.acceleration_off);
    double trial = std::min(longest, closing_time(plane.gap, rate(plane), acceleration));
    double safe = 0;
    for (int round = 0; round < 4 && safe < 0.9 * trial; ++round) {
      const Plane then = plane_along(normal, a.ahead(normal, trial), b.ahead(normal, trial));
      const double gap = std::max(then.gap, plane.gap);
      const double chord = rate(then) + (gap - plane.gap) / trial;
      safe = std::max(safe, std::min(trial, closing_time(plane.gap, chord, acceleration)));
      trial = std::min(trial, closing_time(gap, rate(then), acceleration));
    }
    return safe;
  }

 private:
  Plane plane_along(const Point& normal, const Point& for_a, const Point& for_b) const {
    const Point on_a = support(a_.core, place_a_, for_a);
    const Point on_b = support(b_.core, place_b_, -1.0 * for_b);
    return {normal, on_a, on_b, dot(normal, on_b - on_a) - margin_};
  }

  const MovingPiece& a_;
  const MovingPiece& b_;
  double time_, margin_;
  Placement place_a_, place_b_;
};

struct SafeStep {
  double duration = 0;
  Point plane_spin{};
};

/// A plane lasts longest if it turns with a flat face, and if it does not turn with a round one.
SafeStep longest_step(const PiecesNow& now, const PiecesNow::Plane& plane, const MovingPiece& a,
                      const MovingPiece& b, double longest) {
  SafeStep best;
  const auto follow = [&](const Guide& guide_a, const Guide& guide_b) {
    const auto consider = [&](const Trajectory& observer) {
      if (best.duration >= longest) return;
      const double duration = now.safe_time(plane, observer, guide_a, guide_b, longest);
      if (duration > best.duration) best = {duration, observer.spin};
    };
    const Trajectory& first = guide_a.path;
    consider(first);
    if (a.outward || first.spin == guide_b.path.spin) return;
    consider(guide_b.path);
    if (first.turns() && guide_b.path.turns())
      consider({first.start, first.pivot, first.velocity, {}});
  };
  follow({a.path}, {b.path});
  if (best.duration >= longest) return best;
  const std::optional<Guide> unspun_a = now.unspun_a(), unspun_b = now.unspun_b();
  if (unspun_a || unspun_b)
    follow(unspun_a.value_or(Guide{a.path}), unspun_b.value_or(Guide{b.path}));
  return best;
}

}  // namespace

MovingPiece::MovingPiece(const Convex& convex, const Trajectory& trajectory)
    : core(convex.core()), rounding(convex.rounding), extent(core_extent(core)), path(trajectory) {}

MovingPiece::MovingPiece(const PlacedHalfSpace& at_start, const Trajectory& trajectory)
    : core(Point{}), extent{}, path(trajectory), outward(at_start.normal()) {
  path.start = {identity_placement.rotation, at_start.anchor()};
}

bool MovingPiece::may_be_round() const {
  return core.kind == CoreKind::segment || core.kind == CoreKind::cylinder ||
         core.kind == CoreKind::cone || core.kind == CoreKind::ellipsoid;
}

std::optional<Point> MovingPiece::axis_of_symmetry(const Extent& now) const {
  if (!may_be_round()) return std::nullopt;
  std::optional<Point> nearest;
  for (int i = core.kind == CoreKind::ellipsoid ? 0 : 2; i < 3; ++i) {
    if (now.half[(i + 1) % 3] != now.half[(i + 2) % 3]) continue;
    if (!nearest || squared(cross(path.spin, now.axes[i])) < squared(cross(path.spin, *nearest)))
      nearest = now.axes[i];
  }
  return nearest;
}

double MovingPiece::wobble() const {
  const Extent now = extent.placed(path.start);
  const std::optional<Point> axis = axis_of_symmetry(now);
  if (!axis) return infinity;
  const double rate = length(path.spin);
  const double tilt = length(cross(path.spin, *axis)) / rate + 8 * path.start.skew + 0x1p-48;
  const double offset = length(cross(path.spin, now.center - path.pivot)) / rate;
  // The centre stays on a circle of that radius, and the axis on a cone of that angle.
  const double most = 2.01 * (offset + tilt * length(now.half));
  return 64 * most <= length(now.half) ? most : infinity;
}

Approach advance(const MovingPiece& a, const MovingPiece& b, const TimeSpan& span,
                 const ImpactTolerance& tolerance) {
  WarmStart warm;
  std::optional<Point> last_normal;
  int steps_within_gap = 0;
  double time = span.from;
  for (std::size_t steps = 1;; ++steps) {
    const PiecesNow now(a, b, time, tolerance.clearance + tolerance.noise);
    ConvexSeparation found = now.measure(warm);
    const double excess = found.distance - tolerance.clearance;
    const bool is_within_gap = excess <= tolerance.gap;
    PiecesNow::Plane plane = now.plane_along(found.normal);
    if (is_within_gap && !a.outward) {
      // Near contact a measured normal is mostly rounding, but the last plane still parts them.
      if (last_normal) {
        const PiecesNow::Plane carried = now.plane_along(*last_normal);
        if (carried.gap > plane.gap - tolerance.noise || found.distance == 0) plane = carried;
      }
      if (plane.gap <= 0 && excess > 2 * tolerance.noise) plane = now.head_on_or(plane);
      found.normal = plane.normal;
    }
    const bool touches = excess <= 2 * tolerance.noise || !(plane.gap > 0);
    if (touches || (is_within_gap && tolerance.is_rough)) return {true, time, found, steps};

    const double remaining = span.to - time;
    const SafeStep step = longest_step(now, plane, a, b, remaining);
    if (step.duration >= remaining) return {false, time, found, steps};
    steps_within_gap = is_within_gap ? steps_within_gap + 1 : 0;
    const bool is_done = is_within_gap && (step.duration < time_resolution ||
                                           steps_within_gap > most_steps_within_gap);
    const double next = std::min(time + step.duration, span.to);
    if (is_done || next == time) return {true, time, found, steps};
    last_normal = Turn(step.plane_spin, next - time)(plane.normal);
    time = next;
  }
}

}  // namespace graze::detail
