#include "query/probe/point_distance.hpp"

#include "base/direction.hpp"
#include "query/clash/exposed.hpp"
#include "query/composite/point_in_union.hpp"
#include "query/probe/mesh_point.hpp"
#include "query/separation.hpp"
#include "query/solid.hpp"
#include "shape/composite/grid.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

// Within so many roundings of a surface, the line to its nearest point has no true direction.
constexpr double roundings_on_surface = 0x1p12;

double on_surface_of(const PlacedModel& model) {
  return roundings_on_surface * world_rounding(model.searched.frame, model.placement);
}

double flush_gap_of(const PlacedModel& model) {
  return clash::flush_gap(*local_bounds(model.data)) + on_surface_of(model);
}

/// Out of a solid, or else as the triangle is wound. One with no area has none.
std::optional<Point> outward_normal(const PlacedModel& model, const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  const Point across = cross(unit_or_x(b - a), unit_or_x(c - a));
  if (a == b || a == c || across == Point{}) return std::nullopt;
  const Point normal = unit_or_x(across);
  const bool faces_in = model.data.options.solid &&
                        model_contains(model, (a + b + c) / 3 + on_surface_of(model) * normal);
  return faces_in ? Point{} - normal : normal;
}

class MeasurePoint {
 public:
  MeasurePoint(const Operand& shape, const Point& point)
      : shape_(shape), point_(point), spot_(Convex(point), identity_placement) {}

  PointDistance operator()(const PlacedConvex& /*convex*/) const { return by_depth(); }
  PointDistance operator()(const PlacedHalfSpace& /*half_space*/) const { return by_depth(); }

  PointDistance operator()(const PlacedModel& model) const {
    const BoundaryPoint nearest(model, point_);
    const bool is_buried = nearest.found.distance < 0 && model.data.pieces().size() > 1 &&
                           model_contains(model, nearest.beside(model));
    return is_buried ? point_depth_by_search(shape_, point_, flush_gap_of(model)) : nearest.found;
  }

  PointDistance operator()(const PlacedComposite& composite) const {
    const Grid* grid = composite.shape.grid();
    if (grid == nullptr) return point_distance_to_union(shape_, point_);
    const Placement& placement = composite.placement;
    const double on_surface = roundings_on_surface * 0x1p-48 *
                              (norm1(point_) + norm1(placement.translation) + grid->cell_size());
    const Nearest outside = separation(shape_, spot_, {});
    if (outside.separation.distance > on_surface) return point_distance_of(outside);
    const Point local = placement.to_local(point_);
    const Point way = placement.rotated(grid->nearest_way_out(local) - local);
    const double depth = length(way);
    // The faces of single cells may be buried, and only the depth knows which are not.
    if (depth <= on_surface) return by_depth();
    const Nearest exit = separation(shape_, {Convex(point_ + way), identity_placement}, {});
    return {-depth, to_vec3(point_ + way), to_vec3(way / depth), no_index, exit.parts[0]};
  }

 private:
  /// A point's way out is to the nearest point of the surface.
  PointDistance by_depth() const { return point_distance_of(signed_separation(shape_, spot_)); }

  const Operand& shape_;
  Point point_;
  Operand spot_;
};

}  // namespace

BoundaryPoint::BoundaryPoint(const PlacedModel& model, const Point& point) {
  const double flush = flush_gap_of(model);
  bool is_inside = model.data.options.solid && model_contains(model, point);
  Nearest nearest;
  if (!is_inside) nearest = nearest_to_point(point, model);
  const ModelData* searched = &model.data;
  if (model.data.options.solid && (is_inside || nearest.separation.distance <= flush)) {
    if (const Model* exposed = clash::exposed_surface(model.data))
      searched = &ModelData::of(*exposed);
    const Nearest on_boundary = nearest_to_point(point, {*searched, model.placement});
    // The slit between two flush shells is no way out.
    is_inside = is_inside || on_boundary.separation.distance > 4 * flush;
    if (is_inside || nearest.separation.distance <= on_surface_of(model)) {
      nearest = on_boundary;
    } else {
      searched = &model.data;
    }
  }
  const auto& [gap, from, on_surface, towards] = nearest.separation;
  triangle = model.placement.to_world(searched->mesh.triangle(nearest.triangles[1]));
  Point gradient = is_inside ? towards : Point{} - towards;
  if (gap <= on_surface_of(model)) gradient = outward_normal(model, triangle).value_or(gradient);
  const std::uint32_t index =
      (searched != &model.data ? nearest_to_point(on_surface, model) : nearest).triangles[1];
  found = {is_inside ? 0 - gap : gap, to_vec3(on_surface), to_vec3(gradient),
           model.data.public_index(index)};
}

// At the bottom of a notch the gradient may lead into the other wall, but a face's normal cannot.
Point BoundaryPoint::beside(const PlacedModel& model) const {
  const double flush = flush_gap_of(model);
  const auto& [a, b, c] = triangle;
  const Point across = unit_or_x(cross(unit_or_x(b - a), unit_or_x(c - a)));
  const Point inwards = (a + b + c) / 3 - to_point(found.point);
  const Point foot =
      to_point(found.point) + (256 * flush / (length(inwards) + 256 * flush)) * inwards;
  const double cosine = dot(across, to_point(found.gradient));
  const Point step = std::copysign(2 * flush, cosine) * across;
  const bool is_behind = std::abs(cosine) < 0.99 && model_contains(model, foot + step);
  return is_behind ? foot - step : foot + step;
}

PointDistance point_distance(const Operand& shape, const Point& point) {
  return visit_shape(shape, MeasurePoint(shape, point));
}

}  // namespace graze::detail
