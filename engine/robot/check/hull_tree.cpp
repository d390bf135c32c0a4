#include "robot/check/hull_tree.hpp"

#include <algorithm>
#include <numeric>

#include "convex/hull/hull_surface.hpp"
#include "convex/vector.hpp"
#include "query/clash/polygon.hpp"

namespace graze::detail::robot {
namespace {

// A share of a hull's size. Nearest points are about this accurate.
constexpr double on_mesh_share = 1e-10;
// No plane parts the triangles round one vertex, so from here on their list is halved instead.
constexpr int deepest_cut = 24;
constexpr std::size_t fewest_to_cut = 5;
// Fewer points are not worth the search for those that are corners.
constexpr std::size_t fewest_to_sift = 96;

std::vector<std::uint32_t> every_triangle(const IndexedMesh& mesh) {
  std::vector<std::uint32_t> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Of the part of a triangle that lies in a cell.
template <class Visit>
void for_each_corner_within(const Triangle& triangle, const Bounds& cell, const Visit& visit) {
  const Bounds bounds = bounds_of(triangle);
  if (cell.holds(bounds)) return static_cast<void>(std::ranges::for_each(triangle, visit));
  if (gap_between(cell, bounds) > 0) return;
  clash::Polygon polygon(triangle.begin(), triangle.end());
  for (int axis = 0; axis < 3; ++axis) {
    const Point& normal = identity_placement.rotation[axis];
    clash::cut_off(polygon, {normal, cell.max[axis]});
    clash::cut_off(polygon, {-normal, -cell.min[axis]});
  }
  std::ranges::for_each(polygon, visit);
}

}  // namespace

HullTree::HullTree(std::vector<Point> points) { wrap(std::move(points)); }

HullTree::HullTree(const IndexedMesh& mesh)
    : HullTree(mesh, Bounds::all_space(), every_triangle(mesh), 0) {}

HullTree::HullTree(const IndexedMesh& mesh, const Bounds& cell,
                   std::span<const std::uint32_t> triangles, int depth)
    : mesh_(&mesh), cell_(cell), depth_(depth) {
  std::vector<std::pair<Point, std::uint32_t>> uses;
  for (const std::uint32_t index : triangles) {
    const std::size_t before = uses.size();
    for_each_corner_within(mesh.triangle(index), cell,
                           [&](const Point& point) { uses.emplace_back(point, index); });
    if (uses.size() > before) triangles_.push_back(index);
  }
  // Rounding may have cut off all that only touched the cell, and any triangle is a safe stand-in.
  if (triangles_.empty()) {
    triangles_.push_back(triangles[0]);
    uses.emplace_back(mesh.triangle(triangles[0])[0], triangles[0]);
  }
  std::ranges::sort(uses);
  std::vector<Point> points;
  for (const auto& [point, index] : uses) {
    if (points.empty() || points.back() != point) points.push_back(point);
  }
  for (const Point& point : wrap(std::move(points))) {
    fan_starts_.push_back(static_cast<std::uint32_t>(fans_.size()));
    for (auto use = std::ranges::lower_bound(uses, std::pair(point, 0U));
         use != uses.end() && use->first == point; ++use)
      fans_.push_back(use->second);
  }
  fan_starts_.push_back(static_cast<std::uint32_t>(fans_.size()));
}

std::vector<Point> HullTree::wrap(std::vector<Point> points) {
  const Bounds bounds = bounds_of(points);
  center_ = bounds.center();
  size_ = length(bounds.size());
  if (depth_ < deepest_cut && triangles_.size() >= fewest_to_cut) {
    cut_axis_ = greatest_axis(bounds.size());
    cut_level_ = center_[cut_axis_];
  }
  std::vector<Point> corners = find_corners(std::move(points));
  if (corners.size() > most_packed_corners) return corners;
  packs_.resize((corners.size() + CornerPack::size - 1) / CornerPack::size);
  corners.resize(packs_.size() * CornerPack::size, Point(corners.back()));
  for (std::size_t i = 0; i < corners.size(); ++i) {
    CornerPack& pack = packs_[i / CornerPack::size];
    const std::size_t lane = i % CornerPack::size;
    pack.x[lane] = corners[i].x - center_.x;
    pack.y[lane] = corners[i].y - center_.y;
    pack.z[lane] = corners[i].z - center_.z;
  }
  return corners;
}

/// It makes `hull_` where that is needed.
std::vector<Point> HullTree::find_corners(std::vector<Point> points) {
  if (depth_ > 0 && points.size() <= fewest_to_sift) return points;
  if (depth_ > 0) {
    const convex::HullSurface surface = convex::hull_surface(points);
    if (surface.excess <= on_mesh_share / 16) {
      std::vector<Point> corners;
      corners.reserve(surface.corners.size());
      for (const std::uint32_t corner : surface.corners) corners.push_back(points[corner]);
      points = std::move(corners);
    }
    if (points.size() <= most_packed_corners) return points;
  }
  hull_ = std::make_unique<HullData>(std::move(points));
  center_ = hull_->centre;
  const auto corners = std::span(hull_->points).first(hull_->table.size());
  return {corners.begin(), corners.end()};
}

bool HullTree::is_on_mesh(const Point& point, std::uint32_t index) const {
  const double tolerance = on_mesh_share * size_ + 0x1p-46 * norm1(point);
  if (is_leaf() || norm1(center_ + corner(index) - point) <= tolerance) return true;
  const double scale = 1 / size_;
  const auto holds_point = [&](std::uint32_t triangle) {
    const Triangle t = mesh_->triangle(triangle);
    const Point normal = cross(t[1] - t[0], t[2] - t[0]);
    if (std::abs(dot(normal, point - t[0])) > tolerance * norm1(normal)) return false;
    const convex::Axes around{scale * (t[0] - point), scale * (t[1] - point),
                              scale * (t[2] - point)};
    return size_ * norm1(around * convex::nearest_weights(around)) <= tolerance;
  };
  return std::any_of(fans_.begin() + fan_starts_[index], fans_.begin() + fan_starts_[index + 1],
                     holds_point);
}

HullTree::Halves HullTree::halved() const {
  const auto half = [&](const Bounds& cell, std::span<const std::uint32_t> triangles) {
    return std::make_unique<HullTree>(*mesh_, cell, triangles, depth_ + 1);
  };
  const std::span all(triangles_);
  if (cut_axis_ < 0)
    return {half(cell_, all.first(all.size() / 2)), half(cell_, all.subspan(all.size() / 2))};
  Bounds low = cell_, high = cell_;
  low.max[cut_axis_] = high.min[cut_axis_] = cut_level_;
  return {half(low, all), half(high, all)};
}

}  // namespace graze::detail::robot
