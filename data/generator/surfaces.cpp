#include "surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>

#include "graze/error.hpp"

namespace graze::samples {
namespace {

/// Whole coordinates, so that every machine cuts an outline into the same triangles.
using GridPoint = Eigen::Matrix<std::int64_t, 2, 1>;

std::int64_t twice_area(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
  return (b - a).x() * (c - a).y() - (b - a).y() * (c - a).x();
}

/// Cuts off corners that hold no other point, each time the one with the shortest cut.
std::vector<std::array<std::uint32_t, 3>> clip_ears(const std::vector<GridPoint>& points) {
  std::vector<std::uint32_t> left(points.size());
  std::iota(left.begin(), left.end(), 0);
  const auto corner_at = [&](std::size_t i) {
    return std::array{left[(i + left.size() - 1) % left.size()], left[i],
                      left[(i + 1) % left.size()]};
  };
  std::vector<std::array<std::uint32_t, 3>> triangles;
  while (left.size() >= 3) {
    std::size_t best = left.size();
    std::int64_t shortest = std::numeric_limits<std::int64_t>::max();
    for (std::size_t i = 0; i < left.size(); ++i) {
      const auto corner = corner_at(i);
      const GridPoint &a = points[corner[0]], &b = points[corner[1]], &c = points[corner[2]];
      const auto is_held = [&](std::uint32_t other) {
        const GridPoint& p = points[other];
        return std::ranges::count(corner, other) == 0 &&
               std::min({twice_area(a, b, p), twice_area(b, c, p), twice_area(c, a, p)}) >= 0;
      };
      const std::int64_t cut = (c - a).squaredNorm();
      if (cut >= shortest || twice_area(a, b, c) <= 0 || std::ranges::any_of(left, is_held))
        continue;
      best = i;
      shortest = cut;
    }
    require(best < left.size(), "an outline crosses itself, or runs clockwise");
    triangles.push_back(corner_at(best));
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(best));
  }
  return triangles;
}

}  // namespace

void require(bool holds, const char* rule) {
  if (!holds) throw Error(ErrorCode::invalid_argument, std::string("sample mesh: ") + rule);
}

Vec3 polar(double radius, double angle, double z) {
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

TriangleMesh loft(const std::vector<Ring>& rings) {
  TriangleMesh mesh;
  std::vector<std::size_t> starts;
  for (const Ring& ring : rings) {
    starts.push_back(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), ring.begin(), ring.end());
  }
  const auto vertex = [&](std::size_t ring, std::size_t step) {
    ring %= rings.size();
    return static_cast<std::uint32_t>(starts[ring] + step % rings[ring].size());
  };
  const bool has_poles = rings.front().size() == 1;
  for (std::size_t ring = 0; ring < rings.size() - (has_poles ? 1 : 0); ++ring) {
    for (std::size_t step = 0; step < rings[1].size(); ++step) {
      const std::uint32_t a = vertex(ring, step), b = vertex(ring, step + 1);
      const std::uint32_t c = vertex(ring + 1, step + 1), d = vertex(ring + 1, step);
      if (a != b) mesh.triangles.push_back({a, b, c});
      if (c != d) mesh.triangles.push_back({a, c, d});
    }
  }
  return mesh;
}

TriangleMesh revolve(const std::vector<ProfilePoint>& profile, int segments) {
  std::vector<Ring> rings;
  for (const auto& [radius, z] : profile) {
    Ring& ring = rings.emplace_back();
    for (int i = 0; i < (radius == 0 ? 1 : segments); ++i) {
      ring.push_back(polar(radius, 2 * pi * i / segments, z));
    }
  }
  return loft(rings);
}

TriangleMesh extrude(const Ring& outline, double thickness) {
  constexpr double grid = 1e6;
  std::vector<GridPoint> points;
  for (const Vec3& point : outline) {
    points.emplace_back(std::llround(grid * point.x()), std::llround(grid * point.y()));
  }
  TriangleMesh mesh;
  for (const double z : {-thickness / 2, thickness / 2}) {
    for (const GridPoint& point : points)
      mesh.vertices.emplace_back(point.x() / grid, point.y() / grid, z);
  }
  const auto count = static_cast<std::uint32_t>(points.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t next = (i + 1) % count;
    mesh.triangles.push_back({i, next, count + next});
    mesh.triangles.push_back({i, count + next, count + i});
  }
  for (const auto& [a, b, c] : clip_ears(points)) {
    mesh.triangles.push_back({a, c, b});
    mesh.triangles.push_back({count + a, count + b, count + c});
  }
  return mesh;
}

TriangleMesh tube(const std::vector<Vec3>& path, double radius, int sides) {
  require(sides >= 3, "a tube needs at least 3 sides");
  const std::size_t count = path.size();
  std::vector<Ring> rings(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 step_ahead = path[(i + 1) % count] - path[i];
    const Vec3 step_behind = path[i] - path[(i + count - 1) % count];
    const Vec3 ahead = step_ahead.normalized();
    const Vec3 tangent = (ahead + step_behind.normalized()).normalized();
    // Each ring leans into the steps on either side, and may take up half of each.
    const double lean = radius * tangent.cross(ahead).norm();
    require(2 * lean < std::min(step_ahead.norm(), step_behind.norm()),
            "a tube is too thick for its bends");
    const Vec3 u = tangent.cross(Vec3::UnitZ()).normalized();
    const Vec3 v = tangent.cross(u);
    for (int side = 0; side < sides; ++side) {
      const Vec3 offset = polar(radius, 2 * pi * side / sides);
      rings[i].emplace_back(path[i] + offset.x() * u + offset.y() * v);
    }
  }
  return loft(rings);
}

}  // namespace graze::samples
