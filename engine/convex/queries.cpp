#include "convex/closed_forms.hpp"
#include "convex/convex.hpp"
#include "convex/depth.hpp"
#include "convex/exact.hpp"
#include "convex/gjk.hpp"

namespace graze::detail {
namespace convex {
namespace {

/// An order that does not depend on the caller's, so that swapping the shapes changes no bit.
bool is_reversed(const Convex& a, const Placement& placement_a, const Convex& b,
                 const Placement& placement_b) {
  if (a.kind != b.kind) return a.kind > b.kind;
  const double x_a = placement_a.translation[0], x_b = placement_b.translation[0];
  if (x_a != x_b) return x_a > x_b;
  return as_point(Core(a, placement_a).centre) > as_point(Core(b, placement_b).centre);
}

/// One query on two bounded shapes. Lengths are in the pair's unit until they are returned.
class PairQuery {
 public:
  [[gnu::always_inline]] PairQuery(const Convex& a, const Placement& placement_a, const Convex& b,
                                   const Placement& placement_b, WarmStart* warm)
      : reversed_(is_reversed(a, placement_a, b, placement_b)),
        placement_a_(reversed_ ? placement_b : placement_a),
        placement_b_(reversed_ ? placement_a : placement_b),
        pair_(reversed_ ? b : a, placement_a_, reversed_ ? a : b, placement_b_),
        is_exact_(a.is_polytope() && b.is_polytope()),
        rounding_(a.rounding + b.rounding),
        warm_(warm) {}

  /// Whether the distance is at most `limit`.
  [[gnu::always_inline]] bool within(double limit) {
    const double reach = to_pair(rounding_ + limit), clear = clear_distance();
    if (const auto known = formula()) {
      return (limit > 0 && known->distance <= reach) || meets(known->distance, -known->distance);
    }
    const bool needs_proof = is_exact_ && reach <= clear;
    const Gjk gjk = search({.beyond = std::max(reach, clear), .within = needs_proof ? 0 : reach});
    if (!needs_proof && gjk.upper_bound() <= reach) return true;
    return meets(gjk) || (limit > 0 && gjk.upper_bound() <= reach);
  }

  [[gnu::always_inline]] ConvexSeparation distance(const DistanceLimits& limits) {
    if (const auto known = formula()) {
      return meets(known->distance, -known->distance) ? common_point(*known) : apart(*known);
    }
    const double clear = clear_distance();
    const Gjk gjk =
        search({.beyond = std::max(to_pair(rounding_ + limits.cutoff) + pair_.noise(), clear),
                .within = to_pair(rounding_),
                .error = to_pair(limits.allowed_error),
                .clear = clear});
    if (meets(gjk)) return common_point(gjk.proximity());
    return apart(gjk.overlaps() ? penetration(pair_, gjk.simplex()) : gjk.proximity());
  }

  [[gnu::always_inline]] ConvexSeparation signed_distance() {
    if (const auto known = formula()) {
      return meets(known->distance, -known->distance) ? overlapping(*known) : apart(*known);
    }
    const Gjk gjk = search({});
    if (!gjk.overlaps()) return meets(gjk) ? overlapping(gjk.proximity()) : apart(gjk.proximity());
    const Proximity deepest = penetration(pair_, gjk.simplex());
    remember(deepest.normal);
    const double least_depth = -deepest.distance - sure_depth * pair_.extent;
    return meets(gjk.lower_bound(), least_depth) ? overlapping(deepest) : apart(deepest);
  }

 private:
  // Above the error of a polytope's depth, as a fraction of the extent.
  static constexpr double sure_depth = 1e-9;

  double to_pair(double world_length) const {
    return pair_.unit_length == 1 ? world_length : world_length / pair_.unit_length;
  }

  /// Cores that are farther apart than this belong to shapes that do not meet. Polytopes that are
  /// nearer go to the exact test, and curved shapes count as touching.
  double clear_distance() const {
    if (!is_exact_) return to_pair(rounding_) + pair_.noise();
    const auto error = [&](const Core& core) {
      return core.vertex_error(core.reach * pair_.unit_length);
    };
    return to_pair(error(pair_.a) + error(pair_.b)) + 4 * pair_.noise();
  }

  /// Takes lower bounds on the cores' distance and on their depth.
  [[gnu::always_inline]] bool meets(double least_distance, double least_depth) const {
    const double clear = clear_distance();
    if (least_distance > clear) return false;
    return !is_exact_ || least_depth > clear + 1e-11 * pair_.extent || meets_exactly();
  }

  bool meets(const Gjk& gjk) const {
    const double clear = clear_distance();
    if (gjk.lower_bound() > clear) return false;
    return !is_exact_ || gjk.simplex().encloses(clear + 1e-11 * pair_.extent) || meets_exactly();
  }

  bool meets_exactly() const {
    return hulls_meet({*pair_.a.shape, placement_a_}, {*pair_.b.shape, placement_b_});
  }

  [[gnu::always_inline]] std::optional<Proximity> formula() const {
    return pair_.a.kind <= CoreKind::segment ? closed_form(pair_) : std::nullopt;
  }

  Gjk search(const Goal& goal) const {
    Gjk gjk(pair_, first_guess(), goal);
    remember(gjk.best_normal());
    return gjk;
  }

  Vector first_guess() const {
    if (warm_ != nullptr) {
      const Vector last = to_vector(warm_->normal);
      if (std::abs(squared(last) - 1) < 0.5) return reversed_ ? -last : last;
    }
    return sum_norm(pair_.offset) > pair_.noise() ? pair_.offset : Vector{0, 0, 1};
  }

  void remember(const Vector& normal) const {
    if (warm_ != nullptr) warm_->normal = as_point(reversed_ ? -normal : normal);
  }

  /// `advance` takes the witness on the core of `a` to the one on its shape.
  [[gnu::always_inline]] ConvexSeparation result(const Proximity& cores, double advance,
                                                 double gap) const {
    const Vector on_a = pair_.unit_length * cores.point + advance * cores.normal;
    const Point point_a = as_point(pair_.a.centre + on_a);
    const Point point_b = as_point(pair_.a.centre + (on_a + gap * cores.normal));
    // Adding to zero turns a negative zero into a positive one.
    if (reversed_) return {gap, point_b, point_a, as_point(Vector{} - cores.normal)};
    return {gap, point_a, point_b, as_point(Vector{} + cores.normal)};
  }

  double gap_of(const Proximity& cores) const {
    return pair_.unit_length * cores.distance - rounding_;
  }

  [[gnu::always_inline]] ConvexSeparation apart(const Proximity& cores) const {
    double gap = gap_of(cores);
    if (gap <= 0) [[unlikely]] {
      gap = std::max(0x1p-64 * pair_.extent * pair_.unit_length,
                     std::numeric_limits<double>::denorm_min());
    }
    return result(cores, pair_.a.shape->rounding, gap);
  }

  ConvexSeparation overlapping(const Proximity& cores) const {
    return result(cores, pair_.a.shape->rounding, std::min(0.0, gap_of(cores)));
  }

  ConvexSeparation common_point(const Proximity& cores) const {
    return result(cores,
                  std::clamp(pair_.unit_length * cores.distance, 0.0, pair_.a.shape->rounding), 0);
  }

  bool reversed_;
  const Placement &placement_a_, &placement_b_;
  Pair pair_;
  bool is_exact_;
  double rounding_;  // Of both shapes, in the world's unit.
  WarmStart* warm_;
};

}  // namespace
}  // namespace convex

bool intersects(const Convex& a, const Placement& placement_a, const Convex& b,
                const Placement& placement_b, WarmStart* warm) {
  return within_distance(a, placement_a, b, placement_b, 0, warm);
}

bool within_distance(const Convex& a, const Placement& placement_a, const Convex& b,
                     const Placement& placement_b, double limit, WarmStart* warm) {
  return convex::PairQuery(a, placement_a, b, placement_b, warm).within(limit);
}

ConvexSeparation distance(const Convex& a, const Placement& placement_a, const Convex& b,
                          const Placement& placement_b, const DistanceLimits& limits,
                          WarmStart* warm) {
  return convex::PairQuery(a, placement_a, b, placement_b, warm).distance(limits);
}

ConvexSeparation signed_distance(const Convex& a, const Placement& placement_a, const Convex& b,
                                 const Placement& placement_b, WarmStart* warm) {
  return convex::PairQuery(a, placement_a, b, placement_b, warm).signed_distance();
}

Point closest_point(const Convex& shape, const Placement& placement, const Point& point) {
  const ConvexSeparation found = distance(Convex(point), identity_placement, shape, placement);
  return found.distance > 0 ? found.point_b : point;
}

bool contains(const Convex& shape, const Placement& placement, const Point& point) {
  return intersects(Convex(point), identity_placement, shape, placement);
}

}  // namespace graze::detail
