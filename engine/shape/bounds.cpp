#include "shape/bounds.hpp"

#include <algorithm>

#include "convex/hull/hull.hpp"
#include "graze/bounds.hpp"
#include "shape/composite/composite.hpp"
#include "shape/hull_extent.hpp"
#include "tree/extent/tree_extent.hpp"

namespace graze {
namespace detail {
namespace {

// Queries are accurate to 1e-9 of a pair's size and a few ulps of its coordinates.
constexpr double size_slack = 0x1p-29;
constexpr double coordinate_slack = 0x1p-48;
// In a model's scale: twice the error of `extent_along`.
constexpr double float_box_slack = 0x1p-17;

Point turned_half(const Placement& placement, const Point& half) {
  const auto& rows = placement.rotation;
  return {dot(magnitudes(rows[0]), half), dot(magnitudes(rows[1]), half),
          dot(magnitudes(rows[2]), half)};
}

/// Bounds before their slack, and how far the shape reaches from its own origin.
struct BareBounds {
  Bounds box;
  double local_reach;
};

[[gnu::always_inline]] inline BareBounds bare_bounds(const PlacedModel& model) {
  const Tree& tree = model.data.trees.whole;
  const ModelFrame& frame = tree.frame;
  const Placement& placement = model.placement;
  const TreeExtent top = extent_along(placement.rotation, tree);
  const Point origin = placement.to_world(frame.origin);
  Bounds box = Bounds::around(placement.to_world(frame.origin + frame.bounds_center),
                              turned_half(placement, frame.bounds_half));
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
    box.min[i] = std::max(box.min[i], origin[i] + frame.scale * (top.low[i] - float_box_slack));
    box.max[i] = std::min(box.max[i], origin[i] + frame.scale * (top.high[i] + float_box_slack));
  }
  return {box, frame.reach};
}

BareBounds bare_bounds(const PlacedConvex& convex) {
  Bounds box;
  if (convex.shape.kind == CoreKind::hull) {
    const HullData& hull = *convex.shape.hull;
    const Point& origin = convex.placement.translation;
    box = turned_hull_bounds(convex.placement.rotation, hull);
    return {{box.min + origin, box.max + origin}, hull.bounds.reach()};
  }
  for (int i = 0; i < 3; ++i) {
    Point axis{};
    axis[i] = 1;
    box.max[i] = support(convex.shape, convex.placement, axis)[i];
    box.min[i] = support(convex.shape, convex.placement, -1.0 * axis)[i];
  }
  const Bounds local = convex.shape.bounds();
  return {box, local.reach()};
}

BareBounds bare_bounds(const PlacedHalfSpace& /*half_space*/) { return {Bounds::all_space(), 0}; }

void find_operand_bounds(const Operand& operand, double padding, Bounds& bounds);

Bounds turned_bounds(const Bounds& own, const Placement& placement) {
  return Bounds::around(placement.to_world(own.center()), turned_half(placement, 0.5 * own.size()));
}

/// The boxes two levels below the root hug a turned shape far better than one box does.
BareBounds bare_bounds_of_samples(const PlacedComposite& composite) {
  const Composite::Summary& summary = composite.shape.summary();
  const Placement& placement = composite.placement;
  Bounds cores;
  BranchBoxes upper;
  composite.shape.open({}, top_only, upper);
  for (const BranchBox& box : upper) {
    BranchBoxes lower;
    if (box.is_part) lower.add_part(box.low, box.high, 0);
    if (!box.is_part) composite.shape.open(box.branch, top_only, lower);
    for (const BranchBox& inner : lower)
      cores.merge(turned_bounds({inner.low, inner.high}, placement));
  }
  const Bounds whole = turned_bounds(summary.bounds->grown(-summary.rounding), placement);
  return {
      Bounds{greater(cores.min, whole.min), lesser(cores.max, whole.max)}.grown(summary.rounding),
      summary.bounds->reach()};
}

BareBounds bare_bounds(const PlacedComposite& composite) {
  if (!composite.shape.summary().bounds) return {Bounds::all_space(), 0};
  if (composite.shape.summary().is_sampled) return bare_bounds_of_samples(composite);
  Bounds box;
  for (std::uint32_t i = 0; i < composite.shape.part_count(); ++i) {
    Bounds part;
    find_operand_bounds(composite.shape.part(i, composite.placement), 0, part);
    box.merge(part);
  }
  return {box, 0};
}

/// From sums of the shape's sides and of its coordinates, or anything greater.
double margin_of(double padding, double girth, double coordinates) {
  return (padding + size_slack * girth) + coordinate_slack * (coordinates + padding);
}

[[gnu::always_inline]] inline void add_margin(const BareBounds& bare, const Placement& placement,
                                              double padding, Bounds& bounds) {
  const double coordinates = bare.local_reach + norm1(placement.translation);
  const double margin =
      bare.box.is_all_space() ? 0 : margin_of(padding, bare.box.girth(), coordinates);
  for (int i = 0; i < 3; ++i) {
    bounds.min[i] = bare.box.min[i] - margin;
    bounds.max[i] = bare.box.max[i] + margin;
  }
}

[[gnu::always_inline]] inline void set_centred(const Point& center, const Point& half, double girth,
                                               double padding, Bounds& bounds) {
  const double margin = margin_of(padding, girth, norm1(center));
  for (int i = 0; i < 3; ++i) {
    bounds.min[i] = center[i] - (half[i] + margin);
    bounds.max[i] = center[i] + (half[i] + margin);
  }
}

[[gnu::always_inline]] inline void set_around_box(const Point& half, const Placement& placement,
                                                  double padding, Bounds& bounds) {
  set_centred(placement.translation, turned_half(placement, half), 2 * norm1(half), padding,
              bounds);
}

/// For the points within `rounding` of a cylinder along z.
void set_around_tube(double radius, double length, double rounding, const Placement& placement,
                     double padding, Bounds& bounds) {
  const auto extent = [&](const Point& row) {
    return radius * std::sqrt(row.x * row.x + row.y * row.y) + 0.5 * length * std::abs(row.z) +
           rounding;
  };
  const auto& rows = placement.rotation;
  const Point half{extent(rows[0]), extent(rows[1]), extent(rows[2])};
  set_centred(placement.translation, half, 2 * norm1(half), padding, bounds);
}

[[gnu::noinline]] void find_operand_bounds(const Operand& operand, double padding, Bounds& bounds) {
  const Placement& placement = operand.placement;
  const Convex* convex = operand.shape.convex();
  if (convex != nullptr && convex->kind == CoreKind::box)
    return set_around_box(convex->half_size, placement, padding, bounds);
  if (convex != nullptr && convex->kind == CoreKind::point) {
    const double radius = convex->rounding;
    return set_centred(placement.to_world(convex->corners[0]), {radius, radius, radius}, 6 * radius,
                       padding, bounds);
  }
  visit_shape(operand, [&](const auto& placed) {
    add_margin(bare_bounds(placed), placement, padding, bounds);
  });
}

/// Of a shape that has this `top`, and goes on for ever along its own -z.
Aabb3 bottomless_box(const Bounds& top, const Placement& placement) {
  Bounds box;
  add_margin({turned_bounds(top, placement), top.reach()}, placement, 0, box);
  for (int i = 0; i < 3; ++i) {
    if (placement.rotation[i].z > 0) box.min[i] = -infinity;
    if (placement.rotation[i].z < 0) box.max[i] = infinity;
  }
  return {to_vec3(box.min), to_vec3(box.max)};
}

}  // namespace

void find_bounds(ShapeRef shape, const Placement& placement, double padding, Bounds& bounds) {
  // The bounds of these take less time than the dispatch would.
  if (const auto* box = shape.get_if<Box>())
    return set_around_box(0.5 * to_point(box->size()), placement, padding, bounds);
  if (const auto* sphere = shape.get_if<Sphere>()) {
    const double radius = sphere->radius();
    return set_centred(placement.translation, {radius, radius, radius}, 6 * radius, padding,
                       bounds);
  }
  if (const auto* capsule = shape.get_if<Capsule>())
    return set_around_tube(0, capsule->length(), capsule->radius(), placement, padding, bounds);
  if (const auto* cylinder = shape.get_if<Cylinder>())
    return set_around_tube(cylinder->radius(), cylinder->length(), 0, placement, padding, bounds);
  find_operand_bounds({shape, placement}, padding, bounds);
}

std::optional<Bounds> local_bounds(const ShapeView& shape) {
  using Result = std::optional<Bounds>;
  return shape.visit(
      Overloads{[](const Convex& convex) -> Result { return convex.bounds(); },
                [](const HalfSpace&) -> Result { return std::nullopt; },
                [](const ModelData& model) -> Result {
                  const ModelFrame& frame = model.trees.whole.frame;
                  return Bounds::around(frame.origin + frame.bounds_center, frame.bounds_half);
                },
                [](const Composite& composite) -> Result { return composite.summary().bounds; }});
}

Aabb3 to_aabb(const Bounds& box) {
  const Vec3 far = Vec3::Constant(infinity);
  if (box.is_all_space()) return {-far, far};
  return {to_vec3(box.min), to_vec3(box.max)};
}

}  // namespace detail

Aabb3 bounding_box(ShapeRef shape, const Pose& pose) {
  const detail::Placement placement = detail::checked_placement(pose, "the pose");
  if (const auto* field = shape.get_if<HeightField>())
    return detail::bottomless_box(*detail::composite_of(*field).summary().top, placement);
  detail::Bounds box;
  detail::find_bounds(shape, placement, 0, box);
  return detail::to_aabb(box);
}

}  // namespace graze
