#include "query/motion/first_hit.hpp"

#include <algorithm>
#include <cmath>

#include "query/compound.hpp"
#include "query/motion/advance.hpp"
#include "query/motion/mesh_hit.hpp"

namespace graze::detail {
namespace {

constexpr double default_gap_share = 1e-6;
// Distances are only about this accurate, and steps shrink with the root of the gap.
constexpr double least_gap_share = 1e-10;

/// A ball that holds the mesh, even under a rotation that is only float-accurate.
MovingPiece outline_of(const PlacedModel& model, const Trajectory& path) {
  const ModelFrame& frame = model.data.tree.frame;
  Convex ball(frame.origin + frame.bounds_center);
  ball.rounding = (1 + 1e-4) * norm2(frame.bounds_half);
  return {ball, path};
}

double size_of(const MovingPiece& piece) {
  const double r = piece.rounding;
  return piece.core.kind == CoreKind::point ? r : norm2(piece.extent.half + Point{r, r, r});
}

/// How far rounding can move a point of the piece, anywhere along its path.
double path_noise(const MovingPiece& piece) {
  const auto& [start, pivot, velocity, spin] = piece.path;
  const double reach = norm1(piece.extent.center) + piece.extent.size() + piece.rounding;
  const double arm = reach + norm1(start.translation - pivot);
  return 0x1p-51 * (2 * reach + norm1(start.translation) + norm1(velocity) + 2 * norm2(spin) * arm);
}

/// Stops a spin that only maps a round shape onto itself, and returns how far from true that is.
double drop_idle_spin(MovingPiece& piece) {
  Trajectory& path = piece.path;
  if (!path.turns() || piece.outward) return 0;
  const CoreKind kind = piece.core.kind;
  const Extent now = piece.extent.placed(path.start);
  double error = norm2(cross(path.spin, now.center - path.pivot));
  const bool is_round = kind == CoreKind::segment || kind == CoreKind::cylinder ||
                        kind == CoreKind::cone || kind == CoreKind::ellipsoid;
  if (is_round) {
    double tilt = norm2(path.spin);
    for (int i = 0; i < 3; ++i) {
      if (now.half[(i + 1) % 3] == now.half[(i + 2) % 3] && (i == 2 || kind == CoreKind::ellipsoid))
        tilt = std::min(tilt, norm2(cross(path.spin, now.axes[i])));
    }
    error += (tilt + 4 * path.start.skew) * now.size();
  } else if (kind != CoreKind::point) {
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

  MovingPiece a, b;
  ImpactTolerance tolerance{};
};

/// The time before which two pieces, of which one only outlines a shape, are surely clear.
std::optional<TimeSpan> span_when_near(const PiecePair& pair, double limit) {
  // A coarse gap ends the approach in a step or two.
  ImpactTolerance rough = pair.tolerance;
  rough.gap = std::max(rough.gap, 0.25 * pair.b.rounding);
  rough.is_rough = true;
  const Approach near = advance(pair.a, pair.b, {0, limit}, rough);
  if (!near.hits) return std::nullopt;
  return TimeSpan{near.time, limit};
}

FirstHit hit_of(const Approach& approach) {
  if (!approach.hits) return {};
  return {TimedContact{approach.time, {approach.separation}}};
}

class FindFirstHit {
 public:
  FindFirstHit(const Operand& a, const Trajectory& path_a, const Trajectory& path_b,
               const ImpactRequest& request)
      : placement_a_(a.placement), path_a_(path_a), path_b_(path_b), request_(request) {}

  FirstHit operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    return of_pieces(piece_of(a), piece_of(b));
  }

  FirstHit operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    return swapped(of_pieces({b, other_path(a.placement)}, piece_of(a)));
  }

  /// Half-spaces that are apart are parallel, and cross at once unless they stay so.
  FirstHit operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    const auto tilts = [&](const Point& spin, const Point& axis) {
      return norm2(cross(spin, axis)) > 0x1p-48 * norm2(spin) * norm2(axis);
    };
    const bool turn_together =
        norm1(path_a_.spin - path_b_.spin) <= 0x1p-48 * (1 + norm1(path_a_.spin));
    if (!turn_together && (tilts(path_a_.spin, a.normal()) || tilts(path_b_.spin, a.normal())))
      return {TimedContact{0, {distance(a, b)}}};
    MovingPiece anchor(b, path_b_);
    anchor.outward.reset();
    return of_pieces({a, path_a_}, anchor);
  }

  FirstHit operator()(const PlacedConvex& a, const PlacedModel& b) const {
    return on_model(piece_of(a), b);
  }

  FirstHit operator()(const PlacedHalfSpace& a, const PlacedModel& b) const {
    return on_model({a, other_path(b.placement)}, b);
  }

  FirstHit operator()(const PlacedModel& a, const PlacedModel& b) const {
    const PiecePair balls(outline_of(a, path_a_), outline_of(b, path_b_), request_.options);
    const std::optional<TimeSpan> span = span_when_near(balls, request_.limit);
    if (!span) return {};
    return first_on_meshes({a.data, path_a_}, {b.data, path_b_},
                           {*span, balls.tolerance, request_.any_will_do});
  }

  FirstHit operator()(const PlacedCompound& a, const Operand& b) const {
    const CompoundData& data = CompoundData::of(a.compound);
    const MovingShape other{b.shape, other_path(a.placement)};
    ImpactRequest narrowed = request_;
    FirstHit first;
    for (std::uint32_t i = 0; i < data.parts.size(); ++i) {
      MovingShape part{data.parts[i].shape, own_path(a.placement)};
      part.path.start = composed(a.placement, data.placed_parts[i].placement);
      const FirstHit found = first_hit(part, other, narrowed);
      if (!found.contact || (first.contact && found.contact->time >= narrowed.limit)) continue;
      first = found;
      first.contact->nearest.parts[0] = i;
      narrowed.limit = found.contact->time;
      if (narrowed.limit == 0 || request_.any_will_do) break;
    }
    return first;
  }

 private:
  // The dispatch may swap the shapes. Each still refers to its operand's own placement.
  const Trajectory& own_path(const Placement& placement) const {
    return &placement == &placement_a_ ? path_a_ : path_b_;
  }
  const Trajectory& other_path(const Placement& placement) const {
    return &placement == &placement_a_ ? path_b_ : path_a_;
  }

  MovingPiece piece_of(const PlacedConvex& convex) const {
    return {convex.shape, own_path(convex.placement)};
  }

  FirstHit of_pieces(const MovingPiece& a, const MovingPiece& b) const {
    PiecePair pair(a, b, request_.options);
    pair.drop_idle_spin_of(pair.a);
    pair.drop_idle_spin_of(pair.b);
    return hit_of(advance(pair.a, pair.b, {0, request_.limit}, pair.tolerance));
  }

  FirstHit on_model(const MovingPiece& a, const PlacedModel& b) const {
    const Trajectory& path = own_path(b.placement);
    PiecePair pair(a, outline_of(b, path), request_.options);
    pair.drop_idle_spin_of(pair.a);
    const std::optional<TimeSpan> span = span_when_near(pair, request_.limit);
    if (!span) return {};
    return first_on_mesh(pair.a, {b.data, path}, {*span, pair.tolerance, request_.any_will_do});
  }

  const Placement& placement_a_;
  const Trajectory& path_a_;
  const Trajectory& path_b_;
  const ImpactRequest& request_;
};

}  // namespace

FirstHit first_hit(const MovingShape& a, const MovingShape& b, const ImpactRequest& request) {
  const Operand first(a.shape, a.path.start);
  return visit_pair(first, {b.shape, b.path.start}, FindFirstHit(first, a.path, b.path, request));
}

}  // namespace graze::detail
