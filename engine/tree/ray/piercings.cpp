// The common case of geometry/ray_triangle.cpp, in lanes of doubles. Each step rounds as it does
// there, so that a ray has one answer, alone or in a batch.

#include <bit>

#include "tree/lanes/double_lanes.hpp"
#include "tree/ray/ray_packet.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

using PointLanes = Vector3<Doubles>;

/// Two edges of each triangle, from one corner.
struct Spanned {
  HWY_INLINE Spanned(const PointLanes& u, const PointLanes& v) : normal(cross(u, v)) {
    for (int i = 0; i < 3; ++i) {
      const int j = next(i), k = next(j);
      magnitudes[i] = abs(u[j] * v[k]) + abs(u[k] * v[j]);
    }
  }

  /// The sum of the magnitudes of the terms of `normal . w`, with an allowance for underflow.
  HWY_INLINE Doubles magnitude_along(const PointLanes& w) const {
    return dot(magnitudes, abs(w)) + 0x1p-950 * (1.0 + sum(abs(w)));
  }

  PointLanes normal, magnitudes;
};

/// By x, then y, then z.
HWY_INLINE DoubleMask comes_first(const PointLanes& p, const PointLanes& q) {
  DoubleMask is_first = p[2] < q[2];
  for (int i = 1; i >= 0; --i) is_first = hn::Or(p[i] < q[i], hn::AndNot(q[i] < p[i], is_first));
  return is_first;
}

HWY_INLINE Matrix3<Doubles> in_order(const Matrix3<Doubles>& corners) {
  const DoubleMask b_a = comes_first(corners[1], corners[0]);
  const DoubleMask c_a = comes_first(corners[2], corners[0]);
  const DoubleMask c_b = comes_first(corners[2], corners[1]);
  const DoubleMask c_is_first = hn::And(c_a, c_b), c_is_not_last = hn::Or(c_a, c_b);
  Matrix3<Doubles> sorted;
  for (int i = 0; i < 3; ++i) {
    const Doubles low = select(b_a, corners[1][i], corners[0][i]);
    const Doubles high = select(b_a, corners[0][i], corners[1][i]);
    sorted[0][i] = select(c_is_first, corners[2][i], low);
    sorted[1][i] = select(c_is_first, low, select(c_is_not_last, corners[2][i], high));
    sorted[2][i] = select(c_is_not_last, high, corners[2][i]);
  }
  return sorted;
}

struct PiercingLanes {
  HWY_INLINE PiercingLanes(const PointLanes& origin, const PointLanes& direction,
                           const Matrix3<Doubles>& corners) {
    const Matrix3<Doubles> ordered = in_order(corners);
    const Spanned sorted(ordered[1] - ordered[0], ordered[2] - ordered[0]);
    const PointLanes way = ordered[0] - origin;
    const Doubles top = dot(sorted.normal, way), bottom = dot(sorted.normal, direction);
    const Spanned given(corners[1] - corners[0], corners[2] - corners[0]);
    const Doubles side = dot(given.normal, direction);
    const DoubleMask has_ratio =
        hn::And(least_accurate_share * sorted.magnitude_along(way) < abs(top),
                least_accurate_share * sorted.magnitude_along(direction) < abs(bottom));
    const DoubleMask has_normal =
        hn::And(0x1p-50 * given.magnitude_along(direction) < abs(side),
                least_accurate_share * sum(given.magnitudes) + 0x1p-400 < sum(abs(given.normal)));
    const DoubleMask is_accurate = hn::And(has_ratio, has_normal);

    // Where these divide by zero, they are not accurate, and so not used.
    const Doubles parameter = top / bottom;
    lengths = {{select(is_accurate, parameter, -1.0), root_of(dot(direction, direction)), 0.0}};
    const Doubles divisor = with_sign_of(root_of(dot(given.normal, given.normal)), 0.0 - side);
    for (int i = 0; i < 3; ++i) {
      const Doubles low = smaller(smaller(corners[0][i], corners[1][i]), corners[2][i]);
      const Doubles high = larger(larger(corners[2][i], corners[1][i]), corners[0][i]);
      point[i] = smaller(larger(origin[i] + parameter * direction[i], low), high);
      normal[i] = given.normal[i] / divisor + 0.0;
    }
  }

  PointLanes lengths;  // The parameter and the speed.
  PointLanes point, normal;
};

HWY_INLINE PointLanes placed_at(const Placement& placement, const PointLanes& local) {
  PointLanes world;
  for (int i = 0; i < 3; ++i)
    world[i] = dot(spread<Doubles>(placement.rotation[i]), local) + placement.translation[i];
  return world;
}

}  // namespace

/// All lanes hold the one ray, which still beats the branches of single doubles.
Piercing measure_one_ray(const PlacedMesh& mesh, const HalfLine& line, std::uint32_t triangle) {
  Matrix3<Doubles> corners;
  for (int k = 0; k < 3; ++k) {
    const Point& vertex = mesh.mesh.vertices[mesh.mesh.triangles[triangle][k]];
    corners[k] = placed_at(mesh.placement, spread<Doubles>(vertex));
  }
  const PiercingLanes piercing(spread<Doubles>(line.origin), spread<Doubles>(line.direction),
                               corners);
  const auto first = [](const PointLanes& v) GRAZE_LAMBDA {
    return Point{hn::GetLane(v[0].all), hn::GetLane(v[1].all), hn::GetLane(v[2].all)};
  };
  return {first(piercing.lengths).x, first(piercing.lengths).y, first(piercing.point),
          first(piercing.normal)};
}

void measure_packet(const PlacedMesh& mesh, const HalfLine* lines, const RayPacket& packet,
                    RaySet chosen, Piercing* found) {
  PointColumns<rays_in_a_packet> origins, directions, corners[3], lengths, points, normals;
  const std::size_t count = std::popcount(chosen);
  const std::size_t padded = (count + double_count - 1) / double_count * double_count;
  const RaySet last = std::bit_floor(chosen);
  for (std::size_t i = 0; i < padded; ++i, chosen &= chosen - 1) {
    const unsigned ray = std::countr_zero(chosen | last);
    origins.set(i, lines[ray].origin);
    directions.set(i, lines[ray].direction);
    const IndexTriangle& triangle = mesh.mesh.triangles[packet.pierced(ray)];
    for (int k = 0; k < 3; ++k) corners[k].set(i, mesh.mesh.vertices[triangle[k]]);
  }
  for (std::size_t i = 0; i < padded; i += double_count) {
    Matrix3<Doubles> world;
    for (int k = 0; k < 3; ++k) world[k] = placed_at(mesh.placement, corners[k].load_from(i));
    const PiercingLanes piercing(origins.load_from(i), directions.load_from(i), world);
    lengths.store_from(i, piercing.lengths);
    points.store_from(i, piercing.point);
    normals.store_from(i, piercing.normal);
  }
  for (std::size_t i = 0; i < count; ++i)
    found[i] = {lengths[i].x, lengths[i].y, points[i], normals[i]};
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(measure_one_ray);
HWY_EXPORT(measure_packet);

Piercing measure_piercing(const PlacedMesh& mesh, const HalfLine& line, std::uint32_t triangle) {
  return HWY_DYNAMIC_DISPATCH(measure_one_ray)(mesh, line, triangle);
}

void measure_piercings(const PlacedMesh& mesh, const HalfLine* lines, const RayPacket& packet,
                       RaySet chosen, Piercing* found) {
  HWY_DYNAMIC_DISPATCH(measure_packet)(mesh, lines, packet, chosen, found);
}

}  // namespace graze::detail
#endif
