#include "shape/composite/composite.hpp"

#include <algorithm>

namespace graze::detail {

PartsAgainst::PartsAgainst(const PlacedComposite& composite, const Operand& other)
    : composite_(composite.shape),
      placement_(composite.placement),
      other_placement_(other.placement),
      other_bounds_(local_bounds(other.shape)) {}

double PartsAgainst::bound_of(const BoundingBall& part) const {
  if (!other_bounds_) return 0;
  const Point center = other_placement_.to_local(placement_.to_world(part.center));
  Point outside;
  for (int i = 0; i < 3; ++i)
    outside[i] =
        std::max({other_bounds_->min[i] - center[i], center[i] - other_bounds_->max[i], 0.0});
  const double skew = 8 * (placement_.skew + other_placement_.skew) + 0x1p-44;
  const double rounding = 0x1p-44 * (norm1(part.center) + norm1(placement_.translation) +
                                     norm1(other_placement_.translation));
  return (1 - skew) * length(outside) - (1 + skew) * part.radius - skew * norm1(center) - rounding;
}

bool PartsAgainst::any_within(const double& limit, Composite::PartVisit visit) const {
  return composite_.search([this](const BoundingBall& ball) { return bound_of(ball); }, limit,
                           visit);
}

bool any_leaf(const ShapeView& shape, FunctionRef<bool(const ShapeView&)> test) {
  const Composite* composite = shape.composite();
  if (composite == nullptr) return test(shape);
  for (std::uint32_t i = 0; i < composite->part_count(); ++i) {
    if (any_leaf(composite->local_part(i).shape, test)) return true;
  }
  return false;
}

void for_each_leaf(const Operand& operand, FunctionRef<void(const Operand&)> visit) {
  const Composite* composite = operand.shape.composite();
  if (composite == nullptr) return visit(operand);
  for (std::uint32_t i = 0; i < composite->part_count(); ++i)
    for_each_leaf(composite->part(i, operand.placement), visit);
}

}  // namespace graze::detail
