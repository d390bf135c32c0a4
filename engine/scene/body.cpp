#include "scene/body.hpp"

#include <algorithm>
#include <cmath>

#include "shape/compound.hpp"
#include "tree/extent/tree_extent.hpp"

namespace graze::detail {
namespace {

// Queries are accurate to 1e-9 of a pair's size and a few ulps of its coordinates.
constexpr double size_slack = 0x1p-29;
constexpr double coordinate_slack = 0x1p-48;
// In a model's scale: twice the error of `extent_along`.
constexpr double float_box_slack = 0x1p-17;

Point magnitudes(const Point& p) { return {std::abs(p[0]), std::abs(p[1]), std::abs(p[2])}; }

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
  const Tree& tree = model.data.tree;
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
  for (int i = 0; i < 3; ++i) {
    Point axis{};
    axis[i] = 1;
    box.max[i] = support(convex.shape, convex.placement, axis)[i];
    box.min[i] = support(convex.shape, convex.placement, -1.0 * axis)[i];
  }
  const LocalBounds local = convex.shape.bounds();
  return {box, norm1(local.min) + norm1(local.max)};
}

BareBounds bare_bounds(const PlacedHalfSpace& /*half_space*/) { return {Bounds::all_space(), 0}; }

BareBounds bare_bounds(const PlacedCompound& compound) {
  const CompoundData& data = CompoundData::of(compound.compound);
  if (!data.bounds) return {Bounds::all_space(), 0};
  Bounds box;
  for (std::size_t i = 0; i < data.parts.size(); ++i) {
    Bounds part;
    find_bounds(data.parts[i].shape, composed(compound.placement, data.placed_parts[i].placement),
                0, part);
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

[[gnu::noinline]] void find_any_bounds(ShapeRef shape, const Placement& placement, double padding,
                                       Bounds& bounds) {
  visit_shape({shape, placement}, [&](const auto& placed) {
    add_margin(bare_bounds(placed), placement, padding, bounds);
  });
}

}  // namespace

void find_bounds(ShapeRef shape, const Placement& placement, double padding, Bounds& bounds) {
  const Point center = placement.translation;
  const auto set_around_center = [&](const Point& half, double girth) {
    const double margin = margin_of(padding, girth, norm1(center));
    for (int i = 0; i < 3; ++i) {
      bounds.min[i] = center[i] - (half[i] + margin);
      bounds.max[i] = center[i] + (half[i] + margin);
    }
  };
  if (const auto* box = shape.get_if<Box>()) {
    const Point size = to_point(box->size());
    set_around_center(turned_half(placement, 0.5 * size), norm1(size));
  } else if (const auto* sphere = shape.get_if<Sphere>()) {
    set_around_center(sphere->radius() * Point{1, 1, 1}, 6 * sphere->radius());
  } else {
    find_any_bounds(shape, placement, padding, bounds);
  }
}

Pose BodyView::pose() const {
  Pose result;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result(i, j) = placement->rotation[i][j];
    result(i, 3) = placement->translation[i];
  }
  return result;
}

Region::Region(const BodyView& body) : bounds_(*body.bounds) {
  if (const auto* half_space = body.shape.get_if<HalfSpace>()) {
    const PlacedHalfSpace placed(*half_space, *body.placement);
    const Point anchor = placed.anchor();
    const double coordinates = norm1(anchor) + norm1(body.placement->translation) + body.padding;
    plane_ = {placed.normal(),
              dot(placed.normal(), anchor) + body.padding + coordinate_slack * coordinates};
  }
}

double Region::gap_to(const Bounds& box) const {
  if (!plane_) return gap_between(bounds_, box);
  // The slack in a body's bounds covers the rounding here.
  Point lowest;
  for (int i = 0; i < 3; ++i) lowest[i] = plane_->normal[i] > 0 ? box.min[i] : box.max[i];
  return std::max(0.0, dot(plane_->normal, lowest) - plane_->offset);
}

}  // namespace graze::detail
