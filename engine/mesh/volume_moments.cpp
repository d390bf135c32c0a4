#include "mesh/volume_moments.hpp"

#include <algorithm>
#include <cmath>

#include "base/direction.hpp"

namespace graze::detail {
namespace {

/// Sums over simplices that each have the origin for a further corner, or lie in a surface.
class SimplexSums {
 public:
  SimplexSums(std::span<const Point> vertices, TriangleList triangles, double corner_count,
              const auto& weight_of) {
    if (triangles.empty()) return;
    // A point of the mesh, so that the sums keep their precision far from the frame's origin.
    origin_ = vertices[triangles[0][0]];
    for (std::size_t t = 0; t < triangles.size(); ++t) {
      Triangle corners;
      for (int i = 0; i < 3; ++i) corners[i] = vertices[triangles[t][i]] - origin_;
      const double triangle_area =
          length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
      const double weight = weight_of(t, corners, triangle_area);
      const Point sum = corners[0] + corners[1] + corners[2];
      area += triangle_area;
      measure += weight;
      first_ = first_ + (weight / corner_count) * sum;
      for (const Point& p : {corners[0], corners[1], corners[2], sum})
        second_ = plus_square(second_, weight / (corner_count * (corner_count + 1)), p);
    }
  }

  VolumeMoments moments(double volume, double thickness) const {
    if (measure == 0) return {};
    const Point mean = (1 / measure) * first_;
    return {volume, origin_ + mean, plus_square(scaled(1 / measure, second_), -1, mean), thickness};
  }

  double area = 0;
  double measure = 0;

 private:
  Point origin_{}, first_{};
  Matrix second_{};
};

}  // namespace

void VolumeMoments::add(const VolumeMoments& other) {
  thickness = std::min(thickness, other.thickness);
  if (other.volume == 0) return;
  const double share = other.volume / (volume + other.volume);
  const Point offset = other.center - center;
  for (int i = 0; i < 3; ++i) spread[i] = (1 - share) * spread[i] + share * other.spread[i];
  spread = plus_square(spread, share * (1 - share), offset);
  center = center + share * offset;
  volume += other.volume;
}

VolumeMoments VolumeMoments::placed(const Placement& placement) const {
  VolumeMoments result{volume, placement.to_world(center), {}, thickness};
  for (int i = 0; i < 3; ++i)
    result.spread[i] = placement.rotated(times(spread, placement.rotation[i]));
  return result;
}

VolumeMoments filled_moments(std::span<const Point> vertices, TriangleList triangles,
                             std::span<const std::int8_t> sides) {
  const SimplexSums sums(vertices, triangles, 4, [&](std::size_t t, const Triangle& c, double) {
    return (sides.empty() ? 1 : sides[t]) * dot(c[0], cross(c[1], c[2])) / 6;
  });
  const double volume = std::abs(sums.measure);
  if (volume <= 1e-12 * sums.area * std::sqrt(sums.area))
    return shell_moments(vertices, triangles, 2);
  return sums.moments(volume, 4 * volume / sums.area);
}

VolumeMoments shell_moments(std::span<const Point> vertices, TriangleList triangles,
                            double layers) {
  const SimplexSums sums(vertices, triangles, 3,
                         [](std::size_t, const Triangle&, double area) { return area; });
  const double area = sums.area / layers;
  return sums.moments(area * std::sqrt(area) / 100, 0);
}

}  // namespace graze::detail
