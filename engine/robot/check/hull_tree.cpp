#include "robot/check/hull_tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "convex/hull/hull_surface.hpp"
#include "convex/vector.hpp"
#include "graze/query.hpp"
#include "mesh/weld.hpp"
#include "query/clash/polygon.hpp"

namespace graze::detail::robot {
namespace {

// A share of a hull's size. Nearest points are about this accurate.
constexpr double on_mesh_share = 1e-10;
// No plane parts the triangles round one vertex, so from here on their list is halved instead.
constexpr int deepest_cut = 24;
constexpr std::size_t fewest_to_cut = 5;
// Not a half: links that share an axis face each other at their middles, and a cut through such a
// place would leave both sides to be searched.
constexpr double cut_share = 0.4;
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
    if (bounds.max[axis] > cell.max[axis]) clash::cut_off(polygon, {normal, cell.max[axis]});
    if (bounds.min[axis] < cell.min[axis]) clash::cut_off(polygon, {-normal, -cell.min[axis]});
  }
  std::ranges::for_each(polygon, visit);
}

/// Distinct points, and the triangles at each.
class PointFans {
 public:
  /// A triangle keeps at most nine corners in a box, and a few more by rounding.
  explicit PointFans(std::size_t triangles) : points_(10 * triangles + 32) {}

  void add(const Point& point, std::uint32_t triangle) {
    const std::uint32_t number = points_.number_of(point);
    if (number == last_uses_.size()) last_uses_.push_back(no_index);
    uses_.push_back(
        {triangle, std::exchange(last_uses_[number], static_cast<std::uint32_t>(uses_.size()))});
  }

  std::vector<Point> sorted_points() const {
    std::vector<Point> points = points_.positions;
    std::ranges::sort(points);
    return points;
  }

  /// The point has been added.
  void append_fan(const Point& point, std::vector<std::uint32_t>& triangles) {
    for (std::uint32_t use = last_uses_[points_.number_of(point)]; use != no_index;
         use = uses_[use].previous)
      triangles.push_back(uses_[use].triangle);
  }

 private:
  struct Use {
    std::uint32_t triangle, previous;
  };

  DistinctPositions<Point> points_;
  std::vector<std::uint32_t> last_uses_;
  std::vector<Use> uses_;
};

}  // namespace

HullTree::HullTree(std::vector<Point> points) { wrap(std::move(points)); }

HullTree::HullTree(const IndexedMesh& mesh)
    : HullTree(mesh, Bounds::all_space(), every_triangle(mesh), 0) {}

HullTree::HullTree(const IndexedMesh& mesh, const Bounds& cell,
                   std::span<const std::uint32_t> triangles, int depth)
    : mesh_(&mesh), cell_(cell), depth_(depth) {
  PointFans uses(triangles.size());
  for (const std::uint32_t index : triangles) {
    bool is_in = false;
    for_each_corner_within(mesh.triangle(index), cell, [&](const Point& point) {
      uses.add(point, index);
      is_in = true;
    });
    if (is_in) triangles_.push_back(index);
  }
  // Rounding may have cut off all that only touched the cell, and any triangle is a safe stand-in.
  if (triangles_.empty()) {
    triangles_.push_back(triangles[0]);
    uses.add(mesh.triangle(triangles[0])[0], triangles[0]);
  }
  for (const Point& point : wrap(uses.sorted_points())) {
    fan_starts_.push_back(static_cast<std::uint32_t>(fans_.size()));
    uses.append_fan(point, fans_);
  }
  fan_starts_.push_back(static_cast<std::uint32_t>(fans_.size()));
}

std::vector<Point> HullTree::wrap(std::vector<Point> points) {
  bounds_ = bounds_of(points);
  center_ = bounds_.center();
  size_ = length(bounds_.size());
  if (depth_ < deepest_cut && triangles_.size() >= fewest_to_cut) {
    cut_axis_ = greatest_axis(bounds_.size());
    cut_level_ = bounds_.min[cut_axis_] + cut_share * bounds_.size()[cut_axis_];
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

/// At the root it makes `hull_`, and below it any table that is needed.
std::vector<Point> HullTree::find_corners(std::vector<Point> points) {
  if (depth_ == 0) {
    hull_ = std::make_unique<HullData>(std::move(points));
    center_ = hull_->centre;
    table_ = &hull_->table;
    const auto corners = std::span(hull_->points).first(table_->size());
    return {corners.begin(), corners.end()};
  }
  if (points.size() <= fewest_to_sift) return points;
  const convex::HullSurface surface = convex::hull_surface(points);
  if (surface.excess <= on_mesh_share / 16) {
    std::vector<Point> corners;
    corners.reserve(surface.corners.size());
    for (const std::uint32_t corner : surface.corners) corners.push_back(points[corner]);
    points = std::move(corners);
  }
  if (points.size() > most_packed_corners) {
    std::vector<Point> offsets = points;
    for (Point& offset : offsets) offset = offset - center_;
    own_table_ = std::make_unique<convex::SupportTable>(std::move(offsets));
    table_ = own_table_.get();
  }
  return points;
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
