#include "query/clash/part.hpp"

#include "base/public_types.hpp"
#include "graze/error.hpp"
#include "query/clash/exposed.hpp"
#include "shape/composite/composite.hpp"
#include "shape/tessellation.hpp"

namespace graze::detail::clash {
namespace {

constexpr int segments_of_a_circle = 32;

/// A cone shrinks about the centre of its inscribed ball.
std::optional<PrimitiveCore> cone_core(Convex cone, const Placement& placement, double depth) {
  const double radius = cone.half_size.x, height = 2 * cone.half_size.z;
  const double ball = radius * height / (radius + length({radius, height, 0}));
  if (!(ball > depth)) return std::nullopt;
  const double shrink = depth / ball;
  cone.half_size = (1 - shrink) * cone.half_size;
  return {{{cone, shifted(placement, placement.rotated({0, 0, shrink * (ball - height / 2)}))}}};
}

/// The farthest point along a unit `direction` that is `depth` inside an ellipsoid whose least
/// radius is 1. Where the normals meet before they are that long, it lies on a sharp ridge: the
/// ellipse with the squared radii (r^2 - 1) (1 - depth^2).
Point ellipsoid_core_support(const Point& radii, double depth, const Point& direction) {
  const Point squares = product(radii, radii);
  const double height = length(product(radii, direction));
  if (height * depth <= 1) return product(squares, direction) / height - depth * direction;
  const Point ridge = product(squares - Point{1, 1, 1}, direction);
  const double square = dot(ridge, direction);
  return square > 0 ? std::sqrt((1 - depth * depth) / square) * ridge : Point{};
}

std::optional<PrimitiveCore> convex_core(const Convex& whole, const Placement& placement,
                                         double depth) {
  if (whole.kind == CoreKind::cone) return cone_core(whole, placement, depth);
  const Point half = whole.bounds().max;
  const double least = -greatest_coordinate(-half);
  if (least <= depth) return std::nullopt;
  if (whole.kind == CoreKind::ellipsoid && least - depth >= min_size) {
    const SupportShape held([radii = half / least, share = depth / least, least](const Vec3& way) {
      return to_vec3(least * ellipsoid_core_support(radii, share, to_point(way)));
    });
    return {{{Convex(held), placement}, held}};
  }
  Convex core = whole;
  if (whole.rounding > 0) {
    core.rounding -= depth;
  } else {
    core.half_size = half - Point{depth, depth, depth};
  }
  return {{{core, placement}}};
}

}  // namespace

Part::Part(const Operand& operand) : Operand(operand) {
  const Bounds own =
      shape.visit(Overloads{[](const Convex& convex) { return convex.bounds(); },
                            [](const HalfSpace&) { return Bounds::around({}, {}); },
                            [](const ModelData& model) { return *local_bounds(model); },
                            // A composite's own bounds are those of balls around its parts.
                            [&](const Composite&) { return *local_bounds(facets()); }});
  if (is_half_space()) {
    bounds.center = PlacedHalfSpace(*shape.half_space(), placement).anchor();
    return;
  }
  bounds.center = placement.to_world(own.center());
  bounds.half = 0.5 * own.size();
  for (int i = 0; i < 3; ++i) bounds.axes[i] = placement.rotated(identity_placement.rotation[i]);
}

bool Part::is_primitive() const {
  const Convex* convex = shape.convex();
  if (convex == nullptr) return is_half_space();
  return convex->kind != CoreKind::hull && convex->kind != CoreKind::custom;
}

bool Part::is_curved() const { return shape.convex() != nullptr && !shape.convex()->is_polytope(); }

bool Part::is_solid() const { return is_primitive() || facets().options.solid; }

bool Part::is_open() const {
  if (shape.convex() != nullptr || is_half_space()) return false;
  return !is_solid() || !facets().seal.empty();
}

Point Part::support(const Point& direction) const {
  return detail::support(*shape.convex(), placement, direction);
}

std::optional<PrimitiveCore> Part::core(double depth) const {
  if (!is_half_space()) return convex_core(*shape.convex(), placement, depth);
  const Point up = PlacedHalfSpace(*shape.half_space(), placement).normal();
  return {{{shape, shifted(placement, -depth * up)}}};
}

Surface Part::boundary(const Point& origin) const {
  if (shape.convex() != nullptr || !is_solid()) return surface(origin);
  const Model* exposed = exposed_surface(facets());
  if (exposed == nullptr) return surface(origin);
  return {ModelData::of(*exposed), facets(), placement, origin};
}

const ModelData& Part::facets() const {
  if (const ModelData* own = shape.model()) return *own;
  const auto make = [&] {
    const TriangleMesh mesh = tessellated(shape, segments_of_a_circle);
    // Asking `summarize` first would seal the mesh twice.
    try {
      return Model(mesh, {.solid = true});
    } catch (const Error&) {
      return Model(mesh);
    }
  };
  if (const Composite* composite = shape.composite())
    return ModelData::of(composite->as_model(make));
  if (!tessellated_) tessellated_ = make();
  return ModelData::of(*tessellated_);
}

}  // namespace graze::detail::clash
