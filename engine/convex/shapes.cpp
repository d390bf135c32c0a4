#include "graze/shapes.hpp"

#include <algorithm>
#include <sstream>
#include <string_view>
#include <utility>

#include "base/public_types.hpp"
#include "base/subnormals.hpp"
#include "convex/hull/hull.hpp"
#include "convex/support_data.hpp"
#include "graze/error.hpp"

namespace graze {
namespace detail::convex {
namespace {

// Qhull takes at most 89,478,485.
constexpr std::size_t max_hull_points = std::size_t{1} << 26;

[[noreturn]] void refuse_value(std::string_view name, double value) {
  std::ostringstream message;
  message << name << " is ";
  if (!std::isfinite(value)) {
    message << "not finite";
  } else if (std::abs(value) > max_coordinate) {
    message << "beyond " << max_coordinate;
  } else {
    message << "negative";
  }
  message << " (" << value << ")";
  throw Error(ErrorCode::invalid_shape, message.str());
}

double checked_size(double size, std::string_view name) {
  if (size >= 0 && size <= max_coordinate) return std::abs(size);
  refuse_value(name, size);
}

Vec3 checked_sizes(const Vec3& sizes, std::string_view name) {
  return {checked_size(sizes[0], name), checked_size(sizes[1], name), checked_size(sizes[2], name)};
}

/// The first coordinate that is not finite or is too large, if there is one.
const double* bad_coordinate(const Vec3& point) {
  for (int i = 0; i < 3; ++i) {
    if (!(std::abs(point[i]) <= max_coordinate)) return point.data() + i;
  }
  return nullptr;
}

std::vector<Point> checked_hull_points(std::vector<Vec3> points) {
  if (points.empty()) throw Error(ErrorCode::invalid_shape, "a convex hull has no points");
  if (points.size() > max_hull_points) {
    throw Error(ErrorCode::limit_exceeded,
                "a convex hull has more than " + std::to_string(max_hull_points) + " points");
  }
  std::vector<Point> result(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const double* bad = bad_coordinate(points[i])) {
      refuse_value("a coordinate of point " + std::to_string(i) + " of a convex hull", *bad);
    }
    result[i] = to_point(points[i]);
  }
  check_longest_side(max_norm(bounds_of(result).size()), "a convex hull");
  return result;
}

SupportData measured(SupportShape::Function function) {
  if (!function) throw Error(ErrorCode::invalid_shape, "a support shape has no function");
  SupportData data{[support = std::move(function)](const Point& direction) {
    const Vec3 point = support(to_vec3(unit_or_x(direction)));
    if (const double* bad = bad_coordinate(point)) {
      refuse_value("a coordinate from a support shape's function", *bad);
    }
    return to_point(point);
  }};
  for (int i = 0; i < 3; ++i) {
    const Point axis = identity_placement.rotation[i];
    const Point low = data.support(-axis), high = data.support(axis);
    data.bounds.min[i] = dot(low, axis);
    data.bounds.max[i] = dot(high, axis);
    data.centre = data.centre + (low + high);
  }
  data.centre = data.centre / 6;
  check_longest_side(max_norm(data.bounds.size()), "a support shape");
  return data;
}

}  // namespace
}  // namespace detail::convex

using detail::check_longest_side;
using detail::convex::checked_size;
using detail::convex::checked_sizes;

Sphere::Sphere(double radius) : radius_(checked_size(radius, "a sphere's radius")) {
  check_longest_side(2 * radius_, "a sphere");
}

Box::Box(const Vec3& size) : size_(checked_sizes(size, "a box's size")) {
  check_longest_side(size_.maxCoeff(), "a box");
}

Capsule::Capsule(double radius, double length)
    : radius_(checked_size(radius, "a capsule's radius")),
      length_(checked_size(length, "a capsule's length")) {
  check_longest_side(2 * radius_ + length_, "a capsule");
}

Cylinder::Cylinder(double radius, double length)
    : radius_(checked_size(radius, "a cylinder's radius")),
      length_(checked_size(length, "a cylinder's length")) {
  check_longest_side(std::max(2 * radius_, length_), "a cylinder");
}

Cone::Cone(double radius, double length)
    : radius_(checked_size(radius, "a cone's radius")),
      length_(checked_size(length, "a cone's length")) {
  check_longest_side(std::max(2 * radius_, length_), "a cone");
}

Ellipsoid::Ellipsoid(const Vec3& radii) : radii_(checked_sizes(radii, "an ellipsoid's radius")) {
  check_longest_side(2 * radii_.maxCoeff(), "an ellipsoid");
}

ConvexHull::ConvexHull(std::vector<Vec3> points) {
  const detail::KeptSubnormals kept;
  data_ =
      std::make_shared<detail::HullData>(detail::convex::checked_hull_points(std::move(points)));
}

std::vector<Vec3> ConvexHull::vertices() const {
  std::vector<Vec3> corners(data_->corner_count);
  for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = detail::to_vec3(data_->points[i]);
  return corners;
}

const std::vector<std::array<std::uint32_t, 3>>& ConvexHull::triangles() const {
  return data_->triangles;
}

SupportShape::SupportShape(Function support)
    : data_(std::make_shared<detail::SupportData>(detail::convex::measured(std::move(support)))) {}

Vec3 SupportShape::support(const Vec3& direction) const {
  if (!direction.allFinite()) {
    throw Error(ErrorCode::invalid_argument, "a support direction is not finite");
  }
  return detail::to_vec3(detail::Convex(*this).support(detail::to_point(direction)));
}

HalfSpace::HalfSpace(const Vec3& normal, double offset) : normal_(normal), offset_(offset) {
  using namespace detail::convex;
  if (const double* bad = bad_coordinate(normal)) refuse_value("a half-space's normal", *bad);
  const double largest = max_norm(detail::to_point(normal));
  if (largest == 0) throw Error(ErrorCode::invalid_shape, "a half-space's normal is zero");
  if (!(std::abs(offset / largest) <= max_coordinate)) {
    refuse_value("a half-space's offset", offset / largest);
  }
}

namespace detail {

Convex::Convex(const ConvexHull& convex_hull)
    : kind(CoreKind::hull), hull(convex_hull.data_.get()) {}

Convex::Convex(const SupportShape& shape) : kind(CoreKind::custom), custom(shape.data_.get()) {}

PlacedHalfSpace::PlacedHalfSpace(const HalfSpace& half_space, const Placement& placement)
    : PlacedHalfSpace(to_point(half_space.normal()), half_space.offset(), placement) {}

}  // namespace detail
}  // namespace graze
