#include "common/display_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/mesh_file.hpp"
#include "graze/bounds.hpp"
#include "graze/error.hpp"
#include "graze/tessellate.hpp"

namespace graze::cli {
namespace {

TriangleMesh boundary_square(const HalfSpace& half_space, const Pose& pose, const Aabb<3>& others) {
  const double scale = half_space.normal().stableNorm();
  const Vec3 normal = half_space.normal() / scale;
  Vec3 center = pose.inverse() * others.center();
  center -= (normal.dot(center) - half_space.offset() / scale) * normal;
  const double diagonal = others.size().norm();
  const Vec3 u = (diagonal > 0 ? 0.6 * diagonal : 1) * normal.unitOrthogonal();
  const Vec3 v = normal.cross(u);
  return {{center - u - v, center + u - v, center + u + v, center - u + v}, {{0, 1, 2}, {0, 2, 3}}};
}

/// A few points are drawn as their balls. Many become tetrahedra that are large enough to see, and
/// very many are thinned out, to keep the page to a few megabytes.
TriangleMesh cloud_mesh(const PointCloud& cloud) {
  constexpr std::size_t most_balls = 500, most_points = 65'000;
  if (cloud.radius() > 0 && cloud.point_count() <= most_balls) return tessellate(cloud, 16);
  std::vector<Vec3> points = cloud.points();
  std::erase_if(points, [](const Vec3& point) { return !point.allFinite(); });
  const std::size_t count = std::min(points.size(), most_points);
  // Far outliers must not swell the rest, so the size follows the median distance of a pair.
  std::vector<double> spans(count);
  for (std::size_t i = 0; i < count; ++i)
    spans[i] = (points[i * points.size() / count] - points[(i * 7919 + 1) % points.size()]).norm();
  std::nth_element(spans.begin(), spans.begin() + count / 2, spans.end());
  const double half =
      std::max(cloud.radius() / std::numbers::sqrt3, spans[count / 2] / (20 + std::sqrt(count)));
  const TriangleMesh mark{
      {{half, half, half}, {half, -half, -half}, {-half, half, -half}, {-half, -half, half}},
      {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
  TriangleMesh whole;
  for (std::size_t i = 0; i < count; ++i)
    append_mesh(whole, mark, Pose(Eigen::Translation3d(points[i * points.size() / count])));
  return whole;
}

/// A very fine field is drawn from evenly spaced rows and columns.
TriangleMesh field_mesh(const HeightField& field) {
  constexpr double most_samples = 512 * 512;
  const double share = std::sqrt(most_samples / static_cast<double>(field.heights().size()));
  if (share >= 1) return tessellate(field);
  const auto fewer = [&](std::size_t count) {
    return std::max<std::size_t>(2, static_cast<std::size_t>(share * static_cast<double>(count)));
  };
  const std::size_t columns = fewer(field.columns()), rows = fewer(field.rows());
  std::vector<double> heights;
  for (std::size_t j = 0; j < rows; ++j) {
    const std::size_t start = j * (field.rows() - 1) / (rows - 1) * field.columns();
    for (std::size_t i = 0; i < columns; ++i)
      heights.push_back(field.heights()[start + i * (field.columns() - 1) / (columns - 1)]);
  }
  try {
    return tessellate(HeightField(field.size_x(), field.size_y(), columns, std::move(heights)));
  } catch (const Error&) {
    return tessellate(field);  // It is nearly all holes.
  }
}

}  // namespace

bool is_bounded(ShapeRef shape) { return bounding_box(shape, Pose::Identity()).size().allFinite(); }

TriangleMesh display_mesh(ShapeRef shape, const Pose& pose, const Aabb<3>& others) {
  if (const auto* half_space = shape.get_if<HalfSpace>()) {
    return boundary_square(*half_space, pose, others);
  }
  if (const auto* cloud = shape.get_if<PointCloud>()) return cloud_mesh(*cloud);
  if (const auto* field = shape.get_if<HeightField>()) return field_mesh(*field);
  const auto* compound = shape.get_if<Compound>();
  if (compound == nullptr) return tessellate(shape, 48);

  TriangleMesh whole;
  for (const Compound::Part& part : compound->parts()) {
    const Pose own = part.pose;
    append_mesh(whole, display_mesh(part.shape, pose * own, others), own);
  }
  return whole;
}

}  // namespace graze::cli
