#include "query/probe/point_distance.hpp"

#include "base/direction.hpp"
#include "query/clash/exposed.hpp"
#include "query/probe/mesh_point.hpp"
#include "query/separation.hpp"
#include "query/solid.hpp"
#include "shape/composite/grid.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

// Within so many roundings of a surface, the line to its nearest point has no true direction.
constexpr double roundings_on_surface = 0x1p12;

class MeasurePoint {
 public:
  MeasurePoint(const Operand& shape, const Point& point)
      : shape_(shape), point_(point), spot_(Convex(point), identity_placement) {}

  PointDistance operator()(const PlacedConvex& /*convex*/) const { return by_depth(); }
  PointDistance operator()(const PlacedHalfSpace& /*half_space*/) const { return by_depth(); }

  PointDistance operator()(const PlacedModel& model) const {
    const bool is_inside = model.data.options.solid && model_contains(model, point_);
    const Model* exposed = is_inside ? clash::exposed_surface(model.data) : nullptr;
    const Nearest nearest = nearest_to(
        point_, exposed != nullptr ? PlacedModel{ModelData::of(*exposed), model.placement} : model);
    const auto& [gap, from, on_surface, towards] = nearest.separation;
    const std::uint32_t triangle =
        (exposed != nullptr ? nearest_to(on_surface, model) : nearest).triangles[1];
    Point gradient = is_inside ? towards : Point{} - towards;
    if (gap <= roundings_on_surface * world_rounding(model.searched.frame, model.placement))
      gradient = outward_normal(model, triangle).value_or(gradient);
    return {is_inside ? 0 - gap : gap, to_vec3(on_surface), to_vec3(gradient),
            model.data.public_index(triangle)};
  }

  PointDistance operator()(const PlacedComposite& composite) const {
    const Grid* grid = composite.shape.grid();
    if (grid == nullptr) return by_depth();
    const Placement& placement = composite.placement;
    const double on_surface = roundings_on_surface * 0x1p-48 *
                              (norm1(point_) + norm1(placement.translation) + grid->cell_size());
    const Nearest outside = separation(shape_, spot_, {});
    if (outside.separation.distance > on_surface) return published(outside);
    const Point local = placement.to_local(point_);
    const Point way = placement.rotated(grid->nearest_way_out(local) - local);
    const double depth = length(way);
    // The faces of single cells may be buried, and only the depth knows which are not.
    if (depth <= on_surface) return by_depth();
    const Nearest exit = separation(shape_, {Convex(point_ + way), identity_placement}, {});
    return {-depth, to_vec3(point_ + way), to_vec3(way / depth), no_index, exit.parts[0]};
  }

 private:
  static PointDistance published(const Nearest& found) {
    return {found.separation.distance, to_vec3(found.separation.point_a),
            to_vec3(found.separation.normal), found.triangles[0], found.parts[0]};
  }

  static Nearest nearest_to(const Point& point, const PlacedModel& model) {
    return nearest_to_point(point, model);
  }

  /// Out of a solid, or else as the triangle is wound. One with no area has none.
  static std::optional<Point> outward_normal(const PlacedModel& model, std::uint32_t triangle) {
    const auto [a, b, c] = model.mesh().triangle(triangle);
    const Point across = cross(unit_or_x(b - a), unit_or_x(c - a));
    if (a == b || a == c || across == Point{}) return std::nullopt;
    const Point normal = unit_or_x(across);
    const double step =
        roundings_on_surface * world_rounding(model.searched.frame, model.placement);
    const bool faces_in =
        model.data.options.solid && model_contains(model, (a + b + c) / 3 + step * normal);
    return faces_in ? Point{} - normal : normal;
  }

  /// A point's way out is to the nearest point of the surface.
  PointDistance by_depth() const { return published(signed_separation(shape_, spot_)); }

  const Operand& shape_;
  Point point_;
  Operand spot_;
};

}  // namespace

PointDistance point_distance(const Operand& shape, const Point& point) {
  return visit_shape(shape, MeasurePoint(shape, point));
}

}  // namespace graze::detail
