#include "query/motion/first_hit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "query/motion/advance.hpp"
#include "query/motion/mesh_hit.hpp"
#include "query/motion/turns.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail {
namespace {

constexpr double default_gap_share = 1e-6;
// Distances are only about this accurate, and steps shrink with the root of the gap.
constexpr double least_gap_share = 1e-10;

/// A ball that holds a bounded shape, even under a rotation that is only float-accurate.
MovingPiece ball_around(const MovingShape& moving) {
  const auto [low, high] = local_bounds(moving.shape).value();
  Convex ball(0.5 * (low + high));
  ball.rounding = (0.5 + 1e-4) * length(high - low);
  return {ball, moving.path};
}

double size_of(const MovingPiece& piece) {
  const double r = piece.rounding;
  return piece.core.kind == CoreKind::point ? r : length(piece.extent.half + Point{r, r, r});
}

/// How far rounding can move a point of the piece, anywhere along its path.
double path_noise(const MovingPiece& piece) {
  const auto& [start, pivot, velocity, spin] = piece.path;
  const double reach = norm1(piece.extent.center) + piece.extent.size() + piece.rounding;
  const double arm = reach + norm1(start.translation - pivot);
  return 0x1p-51 *
         (2 * reach + norm1(start.translation) + norm1(velocity) + 2 * length(spin) * arm);
}

/// Stops a spin that only maps a round shape onto itself, and returns how far from true that is.
double drop_idle_spin(MovingPiece& piece) {
  Trajectory& path = piece.path;
  if (!path.turns() || piece.outward) return 0;
  const Extent now = piece.extent.placed(path.start);
  double error = length(cross(path.spin, now.center - path.pivot));
  if (const std::optional<Point> axis = piece.axis_of_symmetry(now)) {
    error += (length(cross(path.spin, *axis)) + 4 * path.start.skew) * now.size();
  } else if (piece.core.kind != CoreKind::point) {
    return 0;
  }
  if (error > 16 * path_noise(piece)) return 0;
  path.spin = {};
  return error;
}

/// Two shapes as convex pieces, a mesh by a ball that holds it.
struct PiecePair {
  PiecePair(const MovingPiece& first, const MovingPiece& second, const ImpactOptions& options)
      : a(first), b(second) {
    const double smaller = a.outward ? size_of(b) : std::min(size_of(a), size_of(b));
    const double larger = std::max(size_of(a), size_of(b));
    const double noise = path_noise(a) + path_noise(b) + 0x1p-51 * options.clearance;
    const double gap = options.gap > 0 ? options.gap : default_gap_share * smaller;
    tolerance = {options.clearance, noise, std::max({gap, least_gap_share * larger, 64 * noise})};
  }

  void drop_idle_spin_of(MovingPiece& piece) { tolerance.noise += drop_idle_spin(piece); }

  /// Of the pivots. Sliding along a half-space that does not turn brings nothing nearer.
  double closing_speed() const {
    const Point velocity = a.path.velocity - b.path.velocity;
    if (!a.outward || a.path.turns()) return length(velocity);
    return std::abs(dot(*a.outward, velocity)) + 0x1p-48 * norm1(velocity);
  }

  Recurrence recurrence() const { return recurrence_of(a, b, closing_speed()); }

  MovingPiece a, b;
  ImpactTolerance tolerance{};
};

/// What is left of the time up to `limit`, once `a` has come near the ball `b`.
std::optional<TimeSpan> span_when_near(const PiecePair& pair, double limit) {
  // A coarse gap ends the approach in a step or two.
  ImpactTolerance rough = pair.tolerance;
  rough.gap = std::max(rough.gap, 0.25 * pair.b.rounding);
  rough.is_rough = true;
  const Approach near = advance(pair.a, pair.b, {0, limit}, rough);
  if (!near.hits) return std::nullopt;
  return TimeSpan{near.time, limit};
}

bool balls_stay_apart(const MovingShape& a, const MovingShape& b, const ImpactRequest& request) {
  return local_bounds(a.shape) && local_bounds(b.shape) &&
         !span_when_near({ball_around(a), ball_around(b), request.options}, request.limit);
}

/// How far down a composite's own z the other shape can get.
double floor_along_paths(const Composite& composite, const Trajectory& path,
                         const MovingShape& other) {
  if (!composite.summary().top) return top_only;
  const Point pivot = path.start.to_local(other.path.pivot);
  const Point travel = path.start.unrotated(other.path.velocity - path.velocity);
  const std::optional<Bounds> bounds = local_bounds(other.shape);
  if (!bounds) return deep_floor(composite, magnitudes(pivot) + magnitudes(travel));
  const double arm = length(other.path.start.to_world(bounds->center()) - other.path.pivot) +
                     length(bounds->size());
  const double skew = 8 * path.start.skew * (norm1(pivot) + norm1(travel));
  if (!path.turns()) return pivot.z + std::min(travel.z, 0.0) - arm - skew;
  const double between = length(other.path.pivot - path.pivot) + length(travel);
  return path.start.to_local(path.pivot).z - between - arm - skew;
}

/// Calls `visit(index)`, until it returns true, for the parts that may reach `other` within the
/// request's limit, which `visit` may lower.
void for_each_part_near(const Composite& composite, const Trajectory& path, double floor,
                        const MovingShape& other, const ImpactRequest& request,
                        Composite::PartVisit visit) {
  // A box costs about as much to follow as a part, so a few parts are tried as they come.
  constexpr std::size_t most_scanned = 16;
  const bool is_sampled = composite.summary().is_sampled;
  const bool is_bounded = local_bounds(other.shape).has_value();
  if (!is_sampled && (composite.part_count() <= most_scanned || !is_bounded)) {
    for (std::uint32_t i = 0; i < composite.part_count(); ++i) {
      if (visit(i)) return;
    }
    return;
  }
  const auto earliest_time = [&](const BranchBox& box) {
    if (box.high.x >= edge_of_space) return 0.0;
    Convex solid = solid_of(box, composite);
    // For the rounding of its corners, and the accuracy of a time.
    solid.rounding += 0x1p-26 * (norm1(box.high - box.low) + solid.rounding);
    bool is_fine = !is_bounded;
    std::optional<TimeSpan> span = TimeSpan{0, request.limit};
    if (is_bounded) {
      const MovingPiece ball = ball_around(other);
      span = span_when_near({{solid, path}, ball, request.options}, request.limit);
      // A ball says little about a box that is smaller.
      is_fine = std::max(box.high.x - box.low.x, box.high.y - box.low.y) < 2 * ball.rounding;
    }
    if (!span) return infinity;
    if (!is_sampled || !is_fine || box.is_part) return span->from;
    const FirstHit hit = first_hit({solid, path}, other, {request.options, false, request.limit});
    return hit.contact ? hit.contact->time : infinity;
  };
  search_parts(composite, floor, request.limit, earliest_time, visit);
}

FirstHit hit_of_pieces(const MovingPiece& a, const MovingPiece& b, const ImpactRequest& request) {
  PiecePair pair(a, b, request.options);
  pair.drop_idle_spin_of(pair.a);
  pair.drop_idle_spin_of(pair.b);
  const auto search = [&](const MeshHitRequest& part) -> FirstHit {
    const Approach approach = advance(pair.a, pair.b, part.span, part.tolerance);
    if (!approach.hits) return {};
    return {TimedContact{approach.time, {approach.separation}}};
  };
  return first_over_turns(pair.recurrence(),
                          {{0, request.limit}, pair.tolerance, request.any_will_do}, search);
}

/// Each overload takes `first` and `second` as they are placed at the start.
struct FindFirstHit {
  FirstHit operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    return hit_of_pieces({a.shape, first.path}, {b.shape, second.path}, request);
  }

  FirstHit operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    return swapped(hit_of_pieces({b, second.path}, {a.shape, first.path}, request));
  }

  /// Half-spaces that are apart are parallel, and cross at once unless they stay so.
  FirstHit operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    const Point& spin_a = first.path.spin;
    const Point& spin_b = second.path.spin;
    const double rounding = 0x1p-48 * (1 + norm1(spin_a) + norm1(spin_b));
    const double tilt = norm1(cross(spin_a, a.normal())) + norm1(cross(spin_b, a.normal()));
    if (std::min(tilt, norm1(spin_a - spin_b)) > rounding)
      return {TimedContact{0, {distance(a, b)}}};
    MovingPiece anchor(b, second.path);
    anchor.outward.reset();
    return hit_of_pieces({a, first.path}, anchor, request);
  }

  FirstHit operator()(const PlacedConvex& a, const PlacedModel& b) const {
    return on_model({a.shape, first.path}, b);
  }

  FirstHit operator()(const PlacedHalfSpace& a, const PlacedModel& b) const {
    return on_model({a, first.path}, b);
  }

  FirstHit operator()(const PlacedModel& a, const PlacedModel& b) const {
    PiecePair balls(ball_around(first), ball_around(second), request.options);
    // Where rounding blurs whole triangles, nearly all pairs would tie.
    balls.tolerance.is_rough =
        balls.tolerance.noise > 0x1p-14 * std::max(balls.a.rounding, balls.b.rounding);
    const std::optional<TimeSpan> span = span_when_near(balls, request.limit);
    if (!span) return {};
    return first_over_turns(
        balls.recurrence(), {*span, balls.tolerance, request.any_will_do},
        [&](const MeshHitRequest& part) {
          return first_on_meshes({a.data, first.path}, {b.data, second.path}, part);
        });
  }

  template <class Placed>
  FirstHit operator()(const PlacedComposite& a, const Placed& /*b*/) const {
    ImpactRequest narrowed = request;
    FirstHit earliest;
    const double floor = floor_along_paths(a.shape, first.path, second);
    for_each_part_near(a.shape, first.path, floor, second, narrowed, [&](std::uint32_t i) {
      const Operand at_start = a.shape.part_above(floor, i, a.placement);
      const std::uint32_t name = a.shape.name_of(i);
      MovingShape part{at_start.shape, first.path};
      part.path.start = at_start.placement;
      if (rank<Placed> == 0 && balls_stay_apart(part, second, narrowed)) return false;
      const FirstHit found = first_hit(part, second, narrowed);
      if (!found.contact ||
          (earliest.contact && std::pair(found.contact->time, name) >=
                                   std::pair(narrowed.limit, earliest.contact->nearest.parts[0])))
        return false;
      earliest = found;
      earliest.contact->nearest.parts[0] = name;
      narrowed.limit = found.contact->time;
      return narrowed.limit == 0 || request.any_will_do;
    });
    return earliest;
  }

  FirstHit on_model(const MovingPiece& a, const PlacedModel& b) const {
    PiecePair pair(a, ball_around(second), request.options);
    pair.drop_idle_spin_of(pair.a);
    const std::optional<TimeSpan> span = span_when_near(pair, request.limit);
    if (!span) return {};
    return first_over_turns(pair.recurrence(), {*span, pair.tolerance, request.any_will_do},
                            [&](const MeshHitRequest& part) {
                              return first_on_mesh(pair.a, {b.data, second.path}, part);
                            });
  }

  const MovingShape& first;
  const MovingShape& second;
  const ImpactRequest& request;
};

FirstHit without_caps(FirstHit hit, const MovingShape& a, const MovingShape& b) {
  if (hit.contact) hide_caps(a.shape, b.shape, hit.contact->nearest.triangles);
  return hit;
}

}  // namespace

FirstHit first_hit(const MovingShape& a, const MovingShape& b, const ImpactRequest& request) {
  return visit_shape({a.shape, a.path.start}, [&]<class A>(const A& placed_a) {
    return visit_shape({b.shape, b.path.start}, [&]<class B>(const B& placed_b) {
      if constexpr (rank<A> <= rank<B>) {
        return without_caps(FindFirstHit{a, b, request}(placed_a, placed_b), a, b);
      } else {
        return without_caps(swapped(FindFirstHit{b, a, request}(placed_b, placed_a)), a, b);
      }
    });
  });
}

}  // namespace graze::detail
