// Carries rays into a tree's frame: one in doubles, or those of a packet in lanes of doubles.

#include <limits>

#include "tree/lanes/double_lanes.hpp"
#include "tree/ray/tree_ray.hpp"
#include "tree/relative_frames.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

/// The way from the world into a tree's frame.
struct RayFrame {
  // Up to this, a rotation's transpose is its inverse to within the ray's slack.
  static constexpr double negligible_skew = 0x1p-50;

  HWY_INLINE explicit RayFrame(const PlacedTree& tree)
      : model(tree.tree.frame),
        world_origin(tree.placement.to_world(model.origin)),
        rounding(2 * world_rounding(model, tree.placement)) {
    const Matrix& r = tree.placement.rotation;
    for (int i = 0; i < 3; ++i) rows[i] = {r[0][i], r[1][i], r[2][i]};
    if (HWY_UNLIKELY(tree.placement.skew > negligible_skew)) rows = true_inverse(r);
  }

  template <class Real>
  HWY_INLINE Vector3<Real> to_local(const Vector3<Real>& v) const {
    return {{dot(spread<Real>(rows[0]), v), dot(spread<Real>(rows[1]), v),
             dot(spread<Real>(rows[2]), v)}};
  }

  const ModelFrame& model;
  Matrix rows;
  Point world_origin;
  double rounding;  // Of the mesh's world coordinates.
};

/// The numbers of a `TreeRay`, in doubles.
template <class Real>
struct Aim {
  HWY_INLINE Aim(const RayFrame& frame, const Vector3<Real>& world_origin,
                 const Vector3<Real>& direction) {
    const ModelFrame& model = frame.model;
    // These lengths are not yet divided by the scale, which could overflow.
    const Vector3<Real> origin = frame.to_local(world_origin - spread<Real>(frame.world_origin));
    const Vector3<Real> velocity = frame.to_local(direction);
    // The root and the quotient do not wait for each other.
    const Real square = dot(velocity, velocity);
    const Real speed = root_of(square);
    const Real per_square = 1.0 / square;
    const Real origin_parameter = dot(origin, velocity) * per_square;
    const Vector3<Real> nearest = origin - origin_parameter * velocity;
    const Real rounding = frame.rounding + 0x1p-45 * sum(abs(origin));
    const Vector3<Real> outside =
        abs(origin - spread<Real>(model.bounds_center)) - spread<Real>(model.bounds_half);
    margins = {{rounding - larger(larger(outside[0], outside[1]), outside[2]),
                4.0 * (model.scale + rounding) - sum(abs(nearest)), model.scale - rounding}};

    along = (speed * per_square) * velocity;
    // A reflection that takes the z axis to the ray completes it to an orthonormal basis.
    const Vector3<Real> mirror{{along[0], along[1], along[2] + with_sign_of(Real(1.0), along[2])}};
    const Real factor = 1.0 / abs(mirror[2]);
    across[0] = spread<Real>({1, 0, 0}) - (factor * along[0]) * mirror;
    across[1] = spread<Real>({0, 1, 0}) - (factor * along[1]) * mirror;

    // Where the scale is tiny these overflow, but then the margins keep them from being used.
    base = Real(model.inverse_scale) * nearest;
    const Real unit_speed = model.inverse_scale * speed;
    const Real travel = origin_parameter * unit_speed;
    const Real start = larger(smaller(travel, Real(widest_travel)), Real(-widest_travel));
    travels = {{travel, (1 + 4 * ray_parameter_error) * unit_speed, 0.0}};
    bounds = {{start - (2.0 * float_epsilon * abs(start) + 0x1p-60),
               ((1 + 2.0 * float_epsilon) * model.inverse_scale) * rounding + 0x1p-39,
               (4 * ray_parameter_error) * (abs(travel) + widest_travel)}};
  }

  Vector3<Real> base, along, across[2];
  Vector3<Real> bounds;   // The start, the slack and the blur.
  Vector3<Real> travels;  // Of the origin, and for each unit of the parameter.
  /// Each is negative if: the origin is outside the mesh's bounds; the line passes the frame by;
  /// rounding hides the mesh.
  Vector3<Real> margins;
};

/// `read(field)` gives one ray's share of a field of `aim`.
template <class Fields, class Read>
HWY_INLINE void set_ray(TreeRay& ray, const Fields& aim, const Read& read) {
  const auto narrowed = [&](const auto& field) GRAZE_LAMBDA {
    const Point p = read(field);
    return Float3{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
  };
  const Point margins = read(aim.margins);
  ray.along = narrowed(aim.along);
  ray.across = {narrowed(aim.across[0]), narrowed(aim.across[1])};
  ray.starts_in_bounds = margins.x >= 0;
  ray.pierced = 0;
  ray.pierced_from = std::numeric_limits<float>::infinity();
  ray.limit = widest_travel;
  if (margins.y < 0 || margins.z <= 0) {
    // Where rounding hides the mesh, all of it is offered.
    ray.base = {};
    ray.start = -widest_travel;
    ray.slack = ray.blur = widest_travel;
    ray.travel_per_parameter = ray.origin_travel = 0;
    if (margins.y < 0) ray.stop();
    return;
  }
  ray.base = narrowed(aim.base);
  const Float3 bounds = narrowed(aim.bounds);
  ray.start = bounds[0];
  ray.slack = bounds[1];
  ray.blur = bounds[2];
  ray.origin_travel = read(aim.travels).x;
  ray.travel_per_parameter = read(aim.travels).y;
}

HWY_NOINLINE void aim_packet(const RayFrame& frame, std::span<const HalfLine> lines,
                             TreeRay* rays) {
  using Columns = PointColumns<rays_in_a_packet>;
  Columns origins, directions;
  for (std::size_t i = 0; i < rays_in_a_packet; ++i) {
    const HalfLine& line = lines[std::min(i, lines.size() - 1)];
    origins.set(i, line.origin);
    directions.set(i, line.direction);
  }
  struct {
    Columns base, along, across[2], bounds, travels, margins;
  } all;
  for (std::size_t i = 0; i < lines.size(); i += double_count) {
    const Aim<Doubles> aim(frame, origins.load_from(i), directions.load_from(i));
    all.base.store_from(i, aim.base);
    all.along.store_from(i, aim.along);
    all.across[0].store_from(i, aim.across[0]);
    all.across[1].store_from(i, aim.across[1]);
    all.bounds.store_from(i, aim.bounds);
    all.travels.store_from(i, aim.travels);
    all.margins.store_from(i, aim.margins);
  }
  for (std::size_t i = 0; i < lines.size(); ++i)
    set_ray(rays[i], all, [i](const Columns& field) GRAZE_LAMBDA { return field[i]; });
}

}  // namespace

void aim_at_tree(const PlacedTree& tree, std::span<const HalfLine> lines, TreeRay* rays) {
  const RayFrame frame(tree);
  if (lines.size() > 1) return aim_packet(frame, lines, rays);
  const Aim<double> aim(frame, spread<double>(lines[0].origin), spread<double>(lines[0].direction));
  set_ray(*rays, aim, [](const Vector3<double>& v) GRAZE_LAMBDA {
    return Point{v[0], v[1], v[2]};
  });
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(aim_at_tree);

void aim_rays(const PlacedTree& tree, std::span<const HalfLine> lines, TreeRay* rays) {
  HWY_DYNAMIC_DISPATCH(aim_at_tree)(tree, lines, rays);
}

}  // namespace graze::detail
#endif
