#include "convex/closed_forms.hpp"

#include "convex/formulas.hpp"

namespace graze::detail::convex {

bool closed_form(const OrderedPair& pair, Overlap overlap, ConvexSeparation& answer) {
  const bool has_formula = pair.b.kind <= CoreKind::segment ||
                           (pair.a.kind == CoreKind::point &&
                            (pair.b.kind == CoreKind::triangle || pair.b.is_primitive()));
  return has_formula && settle(pair, overlap, answer);
}

double least_depth_of(const Core& core, const Point& point) {
  if (!core.is_primitive() || core.skew > max_rigid_skew) return -infinity;
  const std::optional<Elevation> found = over_solid(core, core.axes.transposed_times(point));
  return found ? -found->distance : -infinity;
}

}  // namespace graze::detail::convex
