#include "query/depth/body.hpp"

#include <algorithm>

#include "shape/compound.hpp"

namespace graze::detail::depth {
namespace {

void include(WorldBounds& bounds, const Vector& point) {
  auto& [low, high] = bounds;
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

WorldBounds placed_bounds(const LocalBounds& local, const Placement& placement) {
  const Vector center = to_vector(placement.to_world(0.5 * (local.min + local.max)));
  const Vector half = 0.5 * to_vector(local.max - local.min);
  const convex::Axes axes = convex::axes_of(placement);
  // A sphere stays round under a skewed rotation, so it may leave the image of its bounds.
  const double skew = 4 * placement.skew * sum_norm(half);
  const Vector reach =
      convex::Axes{magnitudes(axes.x), magnitudes(axes.y), magnitudes(axes.z)} * half +
      Vector{skew, skew, skew};
  return {center - reach, center + reach};
}

LocalBounds bounds_of_member(ShapeRef shape) { return local_bounds(shape).value_or(LocalBounds{}); }

}  // namespace

bool WorldBounds::are_near(const WorldBounds& other, const Vector& move, double reach) const {
  const Vector above = other.low + move - high, below = low - other.high - move;
  return std::max({above.x, above.y, above.z, below.x, below.y, below.z}) <= reach;
}

Member::Member(const Operand& given)
    : operand(given),
      model(given.shape.type() == ShapeType::model ? &ModelData::of(*given.shape.get_if<Model>())
                                                   : nullptr),
      bounds(placed_bounds(bounds_of_member(given.shape), given.placement)) {}

Piece Member::hull() const {
  return {model != nullptr ? Convex(model->outline().hull) : convex_of(operand.shape),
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
  WorldBounds own;
  for (const Member& member : members) {
    include(bounds, member.bounds.low);
    include(bounds, member.bounds.high);
    const LocalBounds local = bounds_of_member(member.operand.shape);
    size = std::max(size, length(to_vector(local.max - local.min)) / 2);
    const Vector offset = to_vector(operand.placement.to_local(
        member.operand.placement.to_world(0.5 * (local.min + local.max))));
    include(own, offset);
    farthest = std::max(farthest, max_norm(to_vector(member.operand.placement.translation)) +
                                      norm1(local.min) + norm1(local.max));
  }
  if (members.size() > 1) size += length(own.high - own.low) / 2;
  for (const PlacedHalfSpace& half_space : half_spaces)
    farthest = std::max(farthest, max_norm(to_vector(half_space.anchor())));
  farthest = std::max(farthest, max_norm(to_vector(operand.placement.translation)));
}

void Body::add(const Operand& operand) {
  if (const auto* compound = operand.shape.get_if<Compound>()) {
    const CompoundData& data = CompoundData::of(*compound);
    for (std::size_t i = 0; i < data.parts.size(); ++i)
      add({data.parts[i].shape, composed(operand.placement, data.placed_parts[i].placement)});
  } else if (const auto* half_space = operand.shape.get_if<HalfSpace>()) {
    half_spaces.emplace_back(*half_space, operand.placement);
  } else {
    const Member& member = members.emplace_back(operand);
    is_curved = is_curved || (member.model == nullptr && !member.hull().shape.is_polytope());
  }
}

bool Body::has_open_mesh() const { return std::ranges::any_of(members, &Member::is_open_mesh); }

Point Body::farthest_along(const Vector& direction) const {
  Point best{};
  for (const Member& member : members) {
    const Piece hull = member.hull();
    const Point point = support(hull.shape, *hull.placement, as_point(direction));
    if (&member == members.data() || dot(direction, to_vector(point - best)) > 0) best = point;
  }
  return best;
}

}  // namespace graze::detail::depth
