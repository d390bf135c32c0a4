// Carries rays into a tree's frame: one in doubles, or those of a packet in lanes of doubles.

#include <limits>

#include "tree/lanes/double_lanes.hpp"
#include "tree/ray/ray_packet.hpp"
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
        columns(&tree.placement.rotation),
        world_origin(tree.placement.to_world(model.origin)),
        rounding(2 * world_rounding(model, tree.placement)) {
    if (HWY_UNLIKELY(tree.placement.skew > negligible_skew)) {
      const Matrix rows = true_inverse(tree.placement.rotation);
      for (int j = 0; j < 3; ++j) corrected[j] = {rows[0][j], rows[1][j], rows[2][j]};
      columns = &corrected;
    }
  }
  RayFrame(const RayFrame&) = delete;
  RayFrame& operator=(const RayFrame&) = delete;

  template <class Real>
  HWY_INLINE Vector3<Real> to_local(const Vector3<Real>& v) const {
    const auto& [x, y, z] = *columns;
    return {{dot(spread<Real>({x.x, y.x, z.x}), v), dot(spread<Real>({x.y, y.y, z.y}), v),
             dot(spread<Real>({x.z, y.z, z.z}), v)}};
  }

  const ModelFrame& model;
  const Matrix* columns;  // Not a copy, which would wait for the stores that made the placement.
  Matrix corrected;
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
    within_bounds = rounding - larger(larger(outside[0], outside[1]), outside[2]);
    within_frame = 4.0 * (model.scale + rounding) - sum(abs(nearest));
    resolved = model.scale - rounding;

    along = (speed * per_square) * velocity;
    // A reflection that takes the z axis to the ray completes it to an orthonormal basis.
    const Vector3<Real> mirror{{along[0], along[1], along[2] + with_sign_of(Real(1.0), along[2])}};
    const Real factor = 1.0 / abs(mirror[2]);
    across[0] = spread<Real>({1, 0, 0}) - (factor * along[0]) * mirror;
    across[1] = spread<Real>({0, 1, 0}) - (factor * along[1]) * mirror;

    // Where the scale is tiny these overflow, but then the margins keep them from being used.
    base = Real(model.inverse_scale) * nearest;
    const Real unit_speed = model.inverse_scale * speed;
    origin_travel = origin_parameter * unit_speed;
    travel_per_parameter = (1 + 4 * ray_parameter_error) * unit_speed;
    start = 0.0 - travel_above(0.0 - origin_travel);
    slack = ((1 + 2.0 * float_epsilon) * model.inverse_scale) * rounding + 0x1p-39;
    blur = (4 * ray_parameter_error) * (abs(origin_travel) + widest_travel);
  }

  /// It stays no less than `travel` when it is rounded to a float, unless that is beyond the frame.
  HWY_INLINE static Real travel_above(const Real& travel) {
    const Real within = larger(smaller(travel, Real(widest_travel)), Real(-widest_travel));
    return within + (2.0 * float_epsilon * abs(within) + 0x1p-60);
  }

  Vector3<Real> base, along, across[2];
  Real start, slack, blur, origin_travel, travel_per_parameter;
  // The margins.
  Real within_bounds;  // Negative if the origin is outside the mesh's bounds.
  Real within_frame;   // Negative if the line passes the frame by.
  Real resolved;       // Positive unless rounding hides the mesh, all of which is then offered.
};

HWY_INLINE Float3 as_floats(const Vector3<double>& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

/// Sets the lanes of a group from `first` on.
HWY_INLINE void put_aims(const Aim<Doubles>& aim, const Doubles& max_parameter,
                         const DoubleMask& is_used, std::size_t first, RayPacket::Group& group) {
  const auto put = [first](const Doubles& values, float* floats) GRAZE_LAMBDA {
    const hn::Rebind<float, DoubleTag> tag;
    hn::StoreU(hn::DemoteTo(tag, values.all), tag, floats + first);
  };
  const DoubleMask passes_by = hn::Or(aim.within_frame < 0.0, hn::Not(is_used));
  const DoubleMask is_plain = hn::AndNot(passes_by, Doubles(0.0) < aim.resolved);
  for (int i = 0; i < 3; ++i) {
    put(select(is_plain, aim.base[i], 0.0), group.base[i]);
    put(aim.along[i], group.along[i]);
    for (int k = 0; k < 2; ++k) put(aim.across[k][i], group.across[k][i]);
  }
  const Doubles limit =
      aim.travel_above(aim.origin_travel + max_parameter * aim.travel_per_parameter);
  const Doubles widest = select(passes_by, 0.0, widest_travel);
  put(select(is_plain, aim.start, -widest_travel), group.start);
  put(select(is_plain, limit, select(passes_by, stopped_travel, widest_travel)), group.limit);
  put(select(is_plain, aim.slack, widest), group.slack);
  put(select(is_plain, aim.blur, widest), group.blur);
  hn::Store(aim.origin_travel.all, DoubleTag(), group.origin_travel + first);
  hn::Store(select(is_plain, aim.travel_per_parameter, 0.0).all, DoubleTag(),
            group.travel_per_parameter + first);
}

}  // namespace

void aim_one_ray(const HalfLine& line, const PlacedTree& tree, TreeRay& ray) {
  const Aim<double> aim(RayFrame(tree), spread<double>(line.origin),
                        spread<double>(line.direction));
  const bool is_plain = aim.within_frame >= 0 && aim.resolved > 0;
  ray.along = as_floats(aim.along);
  ray.across = {as_floats(aim.across[0]), as_floats(aim.across[1])};
  ray.starts_in_bounds = aim.within_bounds >= 0;
  ray.pierced = 0;
  ray.pierced_from = std::numeric_limits<float>::infinity();
  ray.limit = widest_travel;
  if (!is_plain) {
    ray.base = {};
    ray.start = -widest_travel;
    ray.slack = ray.blur = widest_travel;
    ray.travel_per_parameter = ray.origin_travel = 0;
    if (aim.within_frame < 0) ray.stop();
    return;
  }
  ray.base = as_floats(aim.base);
  ray.start = static_cast<float>(aim.start);
  ray.slack = static_cast<float>(aim.slack);
  ray.blur = static_cast<float>(aim.blur);
  ray.origin_travel = aim.origin_travel;
  ray.travel_per_parameter = aim.travel_per_parameter;
}

void aim_packet(std::span<const HalfLine> lines, const double* max_distances,
                const PlacedTree& tree, RayPacket& packet) {
  PointColumns<rays_in_a_packet> origins, directions;
  alignas(32) double distances[rays_in_a_packet];  // Negative in unused lanes.
  for (std::size_t i = 0; i < rays_in_a_packet; ++i) {
    const HalfLine& line = lines[std::min(i, lines.size() - 1)];
    origins.set(i, line.origin);
    directions.set(i, line.direction);
    distances[i] = i < lines.size() ? max_distances[i] : -1;
  }
  const RayFrame frame(tree);
  for (std::size_t i = 0; i < rays_in_a_packet; i += double_count) {
    const Vector3<Doubles> direction = directions.load_from(i);
    const Doubles distance = hn::Load(DoubleTag(), distances + i);
    put_aims({frame, origins.load_from(i), direction},
             beyond_distance * distance / root_of(dot(direction, direction)),
             Doubles(-1.0) < distance, i % lane_count, packet.groups[i / lane_count]);
  }
  for (RayPacket::Group& group : packet.groups) {
    std::ranges::fill(group.pierced, 0);
    std::ranges::fill(group.pierced_from, std::numeric_limits<float>::infinity());
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(aim_one_ray);
HWY_EXPORT(aim_packet);

TreeRay::TreeRay(const HalfLine& line, const PlacedTree& tree) {
  HWY_DYNAMIC_DISPATCH(aim_one_ray)(line, tree, *this);
}

RayPacket::RayPacket(std::span<const HalfLine> lines, const double* max_distances,
                     const PlacedTree& tree) {
  HWY_DYNAMIC_DISPATCH(aim_packet)(lines, max_distances, tree, *this);
}

}  // namespace graze::detail
#endif
