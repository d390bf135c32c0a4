#include "convex/hull/hull_surface.hpp"

#include <optional>

#include "convex/hull/qhull_run.hpp"
#include "graze/error.hpp"
#include "mesh/sample.hpp"

namespace graze::detail::convex {
namespace {

// A set thinner than this fraction of its length has only rounding for thickness.
constexpr double flatness = 16 * epsilon;

/// Coordinates in which a set is about as wide as it is long, with its flat directions left out.
/// Qhull's tolerances suit such a set, and an affine map keeps the hull's corners.
struct RoundedOut {
  std::size_t size() const { return coordinates.size() / dimension; }

  /// In three dimensions.
  Point point(std::size_t i) const {
    return {coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]};
  }

  int dimension = 0;
  std::vector<double> coordinates;
};

/// The unit vector towards the point that lies farthest from the line along `first`.
Point widest_direction(const std::vector<Point>& offsets, const Point& first) {
  const auto width = [&](const Point& p) { return squared(cross(first, p)); };
  const Point normal = stable_cross(first, *std::ranges::max_element(offsets, {}, width));
  return max_norm(normal) > 0 ? unit_or_x(cross(normal, first)) : tangents(first)[0];
}

RoundedOut rounded_out(const std::vector<Point>& points) {
  std::vector<Point> offsets;
  offsets.reserve(points.size());
  for (const Point& p : points) offsets.push_back(p - points.front());
  const double scale = unit_scale(max_norm(*std::ranges::max_element(offsets, {}, max_norm)));
  for (Point& offset : offsets) offset = scale * offset;

  const Point first = unit_or_x(*std::ranges::max_element(offsets, {}, squared));
  const Point second = widest_direction(offsets, first);
  const std::array<Point, 3> axes{first, second, cross(first, second)};
  RoundedOut result;
  Point widths{};
  for (const Point& offset : offsets) {
    for (int i = 0; i < 3; ++i) widths[i] = std::max(widths[i], std::abs(dot(offset, axes[i])));
  }
  result.dimension = 1;
  while (result.dimension < 3 && widths[result.dimension] > flatness * widths[0]) {
    ++result.dimension;
  }
  for (const Point& offset : offsets) {
    for (int i = 0; i < result.dimension; ++i) {
      result.coordinates.push_back(dot(offset, axes[i]) / widths[i]);
    }
  }
  return result;
}

/// So few points that their hull is quick in any case, with the outermost, which keep it solid.
std::vector<double> sampled(const RoundedOut& set) {
  std::vector<double> sample;
  const auto add = [&](std::size_t i) {
    const Point p = set.point(i);
    sample.insert(sample.end(), {p.x, p.y, p.z});
  };
  const auto stride = static_cast<std::size_t>(std::sqrt(set.size()) / 3);
  for (std::size_t start = 0; start + stride <= set.size(); start += stride)
    add(start + (scrambled(scrambled(start)) >> 32) % stride);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::size_t low = 0, high = 0;
    for (std::size_t i = 0; i < set.size(); ++i) {
      if (set.coordinates[3 * i + axis] < set.coordinates[3 * low + axis]) low = i;
      if (set.coordinates[3 * i + axis] > set.coordinates[3 * high + axis]) high = i;
    }
    add(low);
    add(high);
  }
  return sample;
}

/// Qhull merges a flat face in a time that is quadratic in its corners. A sample tells where such a
/// face would be, and the outline of the points in that plane whether it is.
bool has_too_many_pairs_face(const RoundedOut& set) {
  constexpr std::size_t most_corners = 1000;
  constexpr int fewest_in_sample = 8;
  if (set.dimension < 3 || set.size() <= most_corners) return false;
  std::vector<double> sample = sampled(set);
  const auto face = QhullRun(3, sample, "qhull").busiest_face();
  if (!face || face->corner_count < fewest_in_sample) return false;
  const auto [u, v] = tangents(face->normal);
  std::vector<double> in_plane;
  for (std::size_t i = 0; i < set.size(); ++i) {
    const Point p = set.point(i);
    if (std::abs(dot(face->normal, p) + face->offset) <= 0x1p-40)
      in_plane.insert(in_plane.end(), {dot(u, p), dot(v, p)});
  }
  if (in_plane.size() <= 2 * most_corners) return false;
  const auto outline = QhullRun(2, in_plane, "qhull").surface();
  return outline && outline->corners.size() > most_corners;
}

HullSurface run_qhull(RoundedOut& set) {
  if (!has_too_many_pairs_face(set)) {
    if (auto merged = QhullRun(set.dimension, set.coordinates, "qhull Qt").surface())
      return *std::move(merged);
  }
  // Merging can also fail on clusters of nearly equal points. Moving them at random needs none.
  if (auto joggled = QhullRun(set.dimension, set.coordinates, "qhull QJ").surface()) {
    joggled->excess = infinity;
    return *std::move(joggled);
  }
  throw Error(ErrorCode::limit_exceeded, "Qhull could not build the convex hull of the points");
}

/// Orders the corners of a polygon around it, and covers both its sides with a fan.
void add_fans(HullSurface& surface, const std::vector<double>& coordinates) {
  const auto at = [&](std::size_t i) {
    return Point{coordinates[2 * i], coordinates[2 * i + 1], 0};
  };
  std::vector<std::uint32_t>& ring = surface.corners;
  Point middle{};
  for (const std::uint32_t corner : ring) middle = middle + at(corner) / double(ring.size());
  std::ranges::sort(ring, {}, [&](std::uint32_t corner) {
    const Point ray = at(corner) - middle;
    return std::copysign(1 - ray.x / norm1(ray), ray.y);
  });
  for (std::size_t i = 2; i < ring.size(); ++i) {
    surface.triangles.push_back({ring[0], ring[i - 1], ring[i]});
    surface.triangles.push_back({ring[0], ring[i], ring[i - 1]});
  }
}

}  // namespace

HullSurface hull_surface(const std::vector<Point>& points) {
  if (points.size() == 1) return {{0}, {}};
  RoundedOut set = rounded_out(points);
  HullSurface surface;
  if (set.dimension == 1) {
    const auto [low, high] = std::ranges::minmax_element(set.coordinates);
    surface.corners = {static_cast<std::uint32_t>(low - set.coordinates.begin()),
                       static_cast<std::uint32_t>(high - set.coordinates.begin())};
  } else {
    surface = run_qhull(set);
  }
  if (set.dimension == 2) add_fans(surface, set.coordinates);
  surface.excess += 4 * flatness;
  return surface;
}

}  // namespace graze::detail::convex
