#include "robot/check/envelope.hpp"

#include <numbers>

#include "convex/hull/hull.hpp"
#include "convex/vector.hpp"
#include "graze/obb.hpp"
#include "graze/tessellate.hpp"
#include "query/distance/mesh_nearest.hpp"
#include "query/separation.hpp"
#include "robot/check/cover.hpp"
#include "robot/model/rigid.hpp"
#include "shape/model/inside.hpp"

namespace graze::detail::robot {
namespace {

// A share of the radius. It covers the rounding of a convex mesh that was saved in floats.
constexpr double deepest_dent = 1e-6;

std::vector<Triangle> triangles_in(const TriangleMesh& mesh, const Point& shift = {}) {
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    triangles.push_back({to_point(mesh.vertices[a]) + shift, to_point(mesh.vertices[b]) + shift,
                         to_point(mesh.vertices[c]) + shift});
  }
  return triangles;
}

/// A solid that holds a shape's core, and the triangles of its surface.
struct Casing {
  explicit Casing(const Shape& shape) {
    const ShapeView view(shape);
    const Convex* convex = view.convex();
    if (view.model() != nullptr || shape.type() == ShapeType::convex_hull) {
      surface = triangles_in(tessellate(shape));
      solid.emplace(view, identity_placement);
    } else if (convex != nullptr && convex->kind <= CoreKind::triangle) {
      surface = {convex->corners};
      rounding = convex->rounding;
      solid.emplace(ShapeView(convex->core()), identity_placement);
    } else if (const auto* cylinder = shape.get_if<Cylinder>()) {
      constexpr int sides = 16;
      const double radius = cylinder->radius() / std::cos(std::numbers::pi / sides);
      const Cylinder wider(radius, cylinder->length());
      surface = triangles_in(tessellate(wider, sides));
      solid.emplace(ShapeView(wider), identity_placement);
    } else {
      const Bounds bounds = *local_bounds(view);
      const Box box(to_vec3(bounds.size()));
      surface = triangles_in(tessellate(box), bounds.center());
      solid.emplace(ShapeView(box), shifted(identity_placement, bounds.center()));
    }
  }

  std::optional<Operand> solid;
  std::vector<Triangle> surface;
  double rounding = 0;
};

ConvexHull published_hull(const HullData& hull) {
  std::vector<Vec3> corners(hull.corner_count);
  std::ranges::transform(std::span(hull.points).first(corners.size()), corners.begin(), to_vec3);
  return ConvexHull(std::move(corners));
}

std::optional<Model> largest_triangles_of(const ModelData& model) {
  constexpr std::size_t count = 256;
  constexpr double least_share = 0.2;
  const IndexedMesh& mesh = model.mesh;
  if (mesh.triangles.size() < 10 * count) return std::nullopt;
  std::vector<std::pair<double, std::uint32_t>> areas;
  double whole = 0, kept = 0;
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangle(i);
    whole += areas.emplace_back(length(cross(b - a, c - a)), i).first;
  }
  std::ranges::sort(areas, std::greater());
  std::vector<std::uint32_t> chosen;
  for (const auto& [area, index] : std::span(areas).first(count)) {
    kept += area;
    chosen.push_back(index);
  }
  if (!(kept > least_share * whole)) return std::nullopt;
  return Model(IndexedMesh(mesh, chosen).published());
}

Placement tight_frame(const ConvexHull& hull) {
  const Obb3::Axes axes = Obb3::from_points(hull.vertices()).axes();
  Placement frame = identity_placement;
  for (int i = 0; i < 3; ++i) frame.rotation[i] = {axes(i, 0), axes(i, 1), axes(i, 2)};
  return frame;
}

/// Whether a mesh is solid, and holds all of its hull but a skin of this `depth`. It does if it
/// holds the middle, and no triangle lies beneath the skin, as the wall of a dent or a cavity does.
bool has_no_dent(const ModelData& model, const HullData& hull, double depth) {
  if (!model.is_all_solid()) return false;
  const auto is_within = [&](const Point& point, double limit) {
    return shapes_within({ShapeView(Convex(point)), identity_placement},
                         {ShapeView(model), identity_placement}, limit);
  };
  const auto normal_of = [](const Triangle& t) {
    return unit_or_x(cross(unit_or_x(t[1] - t[0]), unit_or_x(t[2] - t[0])));
  };
  const auto top_along = [&](const Point& normal) {
    return std::pair(normal, hull.centre + hull.table.point(hull.table.farthest(normal)));
  };
  std::vector<std::pair<Point, Point>> planes;
  Point middle{};
  for (const auto& [a, b, c] : hull.triangles) {
    const Triangle face{hull.points[a], hull.points[b], hull.points[c]};
    const Point center = (face[0] + face[1] + face[2]) / 3;
    // The lid of a hole is no triangle of the mesh, and may dip.
    if (!is_within(center, depth)) return false;
    planes.push_back(top_along(normal_of(face)));
    middle = middle + (center - middle) / static_cast<double>(planes.size());
  }
  for (std::uint32_t i = 0; i < model.mesh.triangles.size(); ++i) {
    const Triangle triangle = model.mesh.triangle(i);
    const auto is_just_under = [&](const std::pair<Point, Point>& plane) {
      return std::ranges::all_of(triangle, [&](const Point& corner) {
        return dot(plane.first, plane.second - corner) <= depth;
      });
    };
    // Its own normal spares the pass over the faces, unless it is a sliver.
    const Point normal = normal_of(triangle);
    if (!is_just_under(top_along(normal)) && !is_just_under(top_along(-normal)) &&
        std::ranges::none_of(planes, is_just_under))
      return false;
  }
  return !planes.empty() && is_within(middle, 0);
}

/// The signed distance of a point from a shape's surface, and the way further in.
struct Sounding {
  double depth;
  Point nearest, inwards;
};

Sounding sound(const ShapeView& shape, const Point& point) {
  const Convex probe(point);
  if (const Convex* convex = shape.convex()) {
    const auto found = signed_distance(probe, identity_placement, *convex, identity_placement);
    return {-found.distance, found.point_b, found.normal};
  }
  if (const ModelData* model = shape.model()) {
    const PlacedModel placed{*model, identity_placement};
    const auto found =
        nearest_on_surface(PlacedConvex{probe, identity_placement}, placed, {}).separation;
    const double side = model_contains(placed, point) ? 1 : -1;
    return {side * found.distance, found.point_b, -side * found.normal};
  }
  const Operand whole(shape, identity_placement);
  return {0, separation({ShapeView(probe), identity_placement}, whole, {}).separation.point_b, {}};
}

/// A large ball in the shape, near the centre of `outer`. Where none is found, it is a point.
BoundingBall inner_ball(const ShapeView& shape, const BoundingBall& outer) {
  Point center = outer.center;
  Sounding best = sound(shape, center);
  double stride = outer.radius / 4;
  for (int step = 0; step < 6; ++step, stride *= 0.7) {
    const Point next = center + (stride + std::max(-best.depth, 0.0)) * best.inwards;
    const Sounding found = sound(shape, next);
    if (found.depth < best.depth + stride / 2) continue;
    center = next;
    best = found;
  }
  return best.depth > 0 ? BoundingBall{center, best.depth} : BoundingBall{best.nearest, 0};
}

}  // namespace

Envelope::Envelope(const Shape& shape) : shape_(shape) {
  const ShapeView view(shape);
  if (const auto* sphere = shape.get_if<Sphere>()) {
    ball = {{}, sphere->radius()};
    bounds = {identity_placement, {{}, {}}, ball.radius};
    outer = inner = {ball};
    return;
  }
  std::optional<ConvexHull> hull;
  if (view.model() != nullptr) {
    hull = published_hull(hulls.emplace(view.model()->mesh).hull());
    bounds.frame = tight_frame(*hull);
    largest_triangles = largest_triangles_of(*view.model());
  } else if (const auto* own_hull = shape.get_if<ConvexHull>()) {
    bounds.frame = tight_frame(*own_hull);
    hulls.emplace(view.convex()->hull->points);
  } else if (shape.type() == ShapeType::box) {
    std::vector<Point> points;
    const TriangleMesh box = tessellate(shape);
    points.reserve(box.vertices.size());
    for (const Vec3& corner : box.vertices) points.push_back(to_point(corner));
    hulls.emplace(std::move(points));
  }

  Casing casing(shape);
  std::vector<Point> corners;
  for (Triangle& triangle : casing.surface) {
    for (Point& corner : triangle) corners.push_back(corner = bounds.frame.to_local(corner));
  }
  bounds.box = bounds_of(corners);
  bounds.rounding = casing.rounding;
  const auto in_shape_frame = [&](const BoundingBall& fitted) {
    return BoundingBall{bounds.frame.to_world(fitted.center), fitted.radius + casing.rounding};
  };
  const auto encloses = [&](const Point& point) {
    return shapes_meet({ShapeView(Convex(point)), bounds.frame}, *casing.solid);
  };
  ball = in_shape_frame(ball_around(corners));
  if (hull) fills_hull = has_no_dent(*view.model(), hulls->hull(), deepest_dent * ball.radius);
  for (const BoundingBall& fitted : covering_balls(casing.surface, encloses, lane_count)) {
    outer.push_back(in_shape_frame(fitted));
    inner.push_back(inner_ball(view, outer.back()));
    // How fast a point of `ball` can move then bounds how fast these centres can.
    ball.radius = std::max(ball.radius, length(outer.back().center - ball.center));
  }
}

void for_each_simple_shape(const Shape& shape, const Placement& placement,
                           FunctionRef<void(const Shape&, const Placement&)> visit) {
  const auto* compound = shape.get_if<Compound>();
  if (compound == nullptr) return visit(shape, placement);
  for (const Compound::Part& part : compound->parts()) {
    const Placement inner = checked_placement(part.pose, "a part's pose");
    for_each_simple_shape(part.shape, composed(placement, inner), visit);
  }
}

void wrap(const Shape& shape, const Placement& placement, EnvelopeCache& known,
          std::vector<WrappedShape>& shapes) {
  const KeptSubnormals kept;
  for_each_simple_shape(shape, placement, [&](const Shape& simple, const Placement& at) {
    std::shared_ptr<const Envelope>& envelope = known[simple.identity()];
    if (!envelope) envelope = std::make_shared<Envelope>(simple);
    shapes.push_back({simple, straightened(at), envelope});
  });
}

}  // namespace graze::detail::robot
