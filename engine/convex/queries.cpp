#include "convex/closed_forms.hpp"
#include "convex/convex.hpp"
#include "convex/exact.hpp"
#include "convex/search/gjk.hpp"
#include "convex/search/ordered_pair.hpp"

namespace graze::detail {
namespace convex {
namespace {

/// One query on two bounded shapes.
class PairQuery {
 public:
  PairQuery(const Convex& a, const Placement& placement_a, const Convex& b,
            const Placement& placement_b, WarmStart* warm)
      : PairQuery(a, placement_a, b, placement_b, warm,
                  comes_after(a, placement_a, b, placement_b)) {}

  bool within(double limit) const {
    if (ConvexSeparation known; closed_form(pair_, Overlap::depth, known))
      return known.distance <= limit;
    const double reach = pair_.from_world(pair_.rounding + limit);
    const bool needs_proof = pair_.is_exact && reach <= clear_;
    const Gjk gjk = search({.beyond = std::max(reach, clear_), .within = needs_proof ? 0 : reach});
    if (!needs_proof && gjk.upper_bound() <= reach) return true;
    return meets(gjk) || (limit > 0 && gjk.upper_bound() <= reach);
  }

  ConvexSeparation distance(const DistanceLimits& limits) const {
    if (ConvexSeparation known; closed_form(pair_, Overlap::common_point, known)) return known;
    const double cutoff = pair_.from_world(pair_.rounding + limits.cutoff) + pair_.noise();
    const Gjk gjk = search({.beyond = std::max(cutoff, clear_),
                            .within = pair_.from_world(pair_.rounding),
                            .error = pair_.from_world(limits.allowed_error),
                            .clear = clear_});
    if (meets(gjk)) return pair_.common_point(gjk.proximity());
    return pair_.apart(gjk.overlaps() ? penetration(pair_, gjk) : gjk.proximity());
  }

  ConvexSeparation signed_distance() const {
    if (ConvexSeparation known; closed_form(pair_, Overlap::depth, known)) return known;
    const Gjk gjk = search({});
    const Proximity cores = gjk.overlaps() ? penetration(pair_, gjk) : gjk.proximity();
    remember(cores.normal);
    const bool meet = -cores.distance > pair_.sure_depth() || meets(gjk);
    return meet ? pair_.overlapping(cores) : pair_.apart(cores);
  }

 private:
  PairQuery(const Convex& a, const Placement& placement_a, const Convex& b,
            const Placement& placement_b, WarmStart* warm, bool reversed)
      : placement_a_(pick(placement_a, placement_b, reversed)),
        placement_b_(pick(placement_b, placement_a, reversed)),
        pair_([&] { return Core(pick(a, b, reversed), placement_a_); },
              [&] { return Core(pick(b, a, reversed), placement_b_); }, reversed,
              a.is_polytope() && b.is_polytope()),
        warm_(warm) {
    pair_.make_moderate();
    clear_ = pair_.clear_distance();
  }

  bool meets(const Gjk& gjk) const {
    if (gjk.lower_bound() > clear_) return false;
    return !pair_.is_exact || gjk.simplex().encloses(pair_.sure_depth()) ||
           hulls_meet({*pair_.a.shape, placement_a_}, {*pair_.b.shape, placement_b_});
  }

  Gjk search(const Goal& goal) const {
    Gjk gjk(pair_, first_guess(), goal);
    remember(gjk.best_normal());
    return gjk;
  }

  Point first_guess() const {
    if (warm_ != nullptr) {
      const Point last = warm_->normal;
      if (std::abs(squared(last) - 1) < 0.5) return pair_.is_reversed ? -last : last;
    }
    return norm1(pair_.offset) > pair_.noise() ? pair_.offset : Point{0, 0, 1};
  }

  void remember(const Point& normal) const {
    if (warm_ != nullptr) warm_->normal = pair_.is_reversed ? -normal : normal;
  }

  const Placement &placement_a_, &placement_b_;
  OrderedPair pair_;
  double clear_;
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
