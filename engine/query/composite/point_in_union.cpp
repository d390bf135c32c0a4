// A point is at least as deep in a union as in any part, and just as deep if that part's way out
// leads into the open. The same holds for a mesh of all the parts. Failing both, it takes a search.

#include "query/composite/point_in_union.hpp"

#include "query/clash/exposed.hpp"
#include "query/clash/part.hpp"
#include "query/composite/parts_against.hpp"
#include "query/probe/point_distance.hpp"
#include "query/separation.hpp"

namespace graze::detail {
namespace {

Operand spot_at(const Point& point) { return {Convex(point), identity_placement}; }

// Each curved part takes about a thousand triangles.
constexpr std::size_t most_shapes_with_curves = 64;

bool is_hollow(const ShapeView& leaf) {
  return leaf.model() != nullptr && !leaf.model()->is_all_solid();
}

bool is_curved_leaf(const ShapeView& leaf) {
  return leaf.convex() != nullptr && !leaf.convex()->is_polytope();
}

/// Whether the parts are worth joining into one solid mesh, which then lies within their union.
bool can_be_one_mesh(const ShapeView& shape) {
  const Composite::Summary& summary = shape.composite()->summary();
  return summary.bounds && !summary.holds_sampled && !any_leaf(shape, &is_hollow) &&
         (summary.shape_count <= most_shapes_with_curves || !any_leaf(shape, &is_curved_leaf));
}

/// The gap up to which parts near the point count as flush.
double flush_gap_near(const Operand& composite, const Operand& part, const Point& point) {
  const Bounds bounds = local_bounds(part.shape).value_or(Bounds::around({}, {}));
  const Point center = composite.placement.to_local(part.placement.to_world(bounds.center()));
  const HalfSpace* ground = part.shape.half_space();
  const double size =
      ground != nullptr ? length(point - PlacedHalfSpace(*ground, part.placement).anchor()) : 0;
  return clash::flush_gap(Bounds::around(center, 0.5 * bounds.size()).grown(size)) +
         0x1p-40 * (norm1(point) + norm1(composite.placement.translation)) + 0x1p-400;
}

/// Of the parts within `reach` of a point, the one that it lies deepest in.
struct DeepestPart {
  DeepestPart(const Operand& composite, const Point& point, double reach) {
    const Composite& shape = *composite.shape.composite();
    const Operand spot = spot_at(point);
    const PartsAgainst parts({shape, composite.placement}, spot);
    parts.any_within(reach, [&](std::uint32_t index) {
      const Operand part = parts.part(index);
      PointDistance own = point_distance(part, point);
      own.part = shape.name_of(index);
      if (std::pair(own.distance, own.part) < std::pair(found.distance, found.part)) {
        found = own;
        flush = flush_gap_near(composite, part, point);
      }
      return false;
    });
  }

  PointDistance found{infinity};
  double flush = 0;
};

/// Nothing if the mesh's way out is none of the true parts', as through a facet of a curved one.
std::optional<PointDistance> point_depth_by_mesh(const Operand& composite, const Point& point,
                                                 double reach) {
  const clash::Part whole(composite);
  const PlacedModel mesh{whole.facets(), composite.placement};
  const BoundaryPoint nearest(mesh, point);
  if (shapes_meet(composite, spot_at(nearest.beside(mesh)))) return std::nullopt;
  const DeepestPart owner(composite, to_point(nearest.found.point), reach);
  if (std::abs(owner.found.distance) > owner.flush) return std::nullopt;
  PointDistance found = nearest.found;
  found.triangle = owner.found.triangle;
  found.part = owner.found.part;
  return found;
}

}  // namespace

PointDistance point_distance_to_union(const Operand& composite, const Point& point) {
  const Nearest outside = separation(composite, spot_at(point), {});
  // No slit is wider than the whole shape allows.
  const std::optional<Bounds> bounds = composite.shape.composite()->summary().bounds;
  const double near = (bounds ? clash::flush_gap(*bounds) : 0) +
                      0x1p-40 * (norm1(point) + norm1(composite.placement.translation));
  if (outside.separation.distance > near) return point_distance_of(outside);

  const auto [deepest, flush] = DeepestPart(composite, point, near);
  if (deepest.distance > flush) return point_distance_of(outside);
  const Point beyond = to_point(deepest.point) + 2 * flush * to_point(deepest.gradient);
  if (deepest.distance == -infinity || !shapes_within(composite, spot_at(beyond), flush))
    return deepest;

  std::optional<PointDistance> found;
  if (can_be_one_mesh(composite.shape)) found = point_depth_by_mesh(composite, point, near);
  if (!found) found = point_depth_by_search(composite, point, flush);
  const bool is_just_outside = deepest.distance > flush / 1024 && found->distance > -4 * flush;
  return is_just_outside ? deepest : *found;
}

// A bare point would slip into the seam between two parts. A ball cannot, and its way out is longer
// by its radius.
PointDistance point_depth_by_search(const Operand& shape, const Point& point, double flush) {
  Convex ball(Point{});
  ball.rounding = flush;
  PointDistance found =
      point_distance_of(signed_separation(shape, {ball, shifted(identity_placement, point)}));
  if (found.distance == -infinity) return found;
  found.distance += flush;
  found.point = to_vec3(point - found.distance * to_point(found.gradient));
  return found;
}

}  // namespace graze::detail
