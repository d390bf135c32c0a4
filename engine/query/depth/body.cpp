#include "query/depth/body.hpp"

#include <algorithm>

#include "shape/composite/composite.hpp"

namespace graze::detail::depth {
namespace {

Bounds placed_bounds(const Bounds& local, const Placement& placement) {
  const Point center = placement.to_world(local.center());
  const Point half = 0.5 * local.size();
  const convex::Axes axes = convex::axes_of(placement);
  // A sphere stays round under a skewed rotation, so it may leave the image of its bounds.
  const double skew = 4 * placement.skew * norm1(half);
  const Point reach =
      convex::Axes{magnitudes(axes.x), magnitudes(axes.y), magnitudes(axes.z)} * half +
      Point{skew, skew, skew};
  return {center - reach, center + reach};
}

Bounds bounds_of_member(const ShapeView& shape) {
  return local_bounds(shape).value_or(Bounds::around({}, {}));
}

}  // namespace

Member::Member(const Operand& given)
    : operand(given),
      model(given.shape.model()),
      bounds(placed_bounds(bounds_of_member(given.shape), given.placement)) {}

Piece Member::hull() const {
  return {model != nullptr ? Convex(model->outline().hull) : *operand.shape.convex(),
          operand.placement};
}

bool Member::is_convex() const {
  return model == nullptr || (model->options.solid && model->outline().fills_hull);
}

Piece Member::piece(std::uint32_t index) const {
  if (model == nullptr) return hull();
  return Piece(model->outline().facing_out({model->mesh, operand.placement}, index));
}

Body::Body(const Operand& operand) {
  add(operand);
  Bounds own;
  for (const Member& member : members) {
    bounds.merge(member.bounds);
    const Bounds local = bounds_of_member(member.operand.shape);
    size = std::max(size, length(local.size()) / 2);
    const Point offset =
        operand.placement.to_local(member.operand.placement.to_world(local.center()));
    own.include(offset);
    farthest = std::max(farthest, max_norm(member.operand.placement.translation) +
                                      norm1(local.min) + norm1(local.max));
  }
  if (members.size() > 1) size += length(own.size()) / 2;
  for (const PlacedHalfSpace& half_space : half_spaces)
    farthest = std::max(farthest, max_norm(half_space.anchor()));
  farthest = std::max(farthest, max_norm(operand.placement.translation));
}

void Body::add(const Operand& operand) {
  visit_shape(operand,
              Overloads{[&](const PlacedConvex& convex) {
                          members.emplace_back(operand);
                          is_curved = is_curved || !convex.shape.is_polytope();
                        },
                        [&](const PlacedHalfSpace& ground) { half_spaces.push_back(ground); },
                        [&](const PlacedModel&) { members.emplace_back(operand); },
                        [&](const PlacedComposite& composite) {
                          for (std::uint32_t i = 0; i < composite.shape.part_count(); ++i)
                            add(composite.shape.part(i, composite.placement));
                        }});
}

bool Body::has_open_mesh() const { return std::ranges::any_of(members, &Member::is_open_mesh); }

Point Body::farthest_along(const Point& direction) const {
  Point best{};
  for (const Member& member : members) {
    const Piece hull = member.hull();
    const Point point = support(hull.shape, *hull.placement, direction);
    if (&member == members.data() || dot(direction, point - best) > 0) best = point;
  }
  return best;
}

}  // namespace graze::detail::depth
