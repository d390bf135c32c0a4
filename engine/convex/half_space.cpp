#include "convex/convex.hpp"
#include "convex/core.hpp"
#include "convex/exact.hpp"
#include "geometry/exact_sum.hpp"

namespace graze::detail {
namespace convex {
namespace {

// Unit normals whose cross product is below this are parallel but for rounding.
constexpr double parallel_sine = 8 * epsilon;

/// A point, and its height over a half-space.
struct Lowest {
  Point point;
  double height;
};

Lowest lowest_point(const Convex& shape, const Placement& placement,
                    const PlacedHalfSpace& ground) {
  const Point point = support(shape, placement, -ground.normal());
  Lowest lowest{point, ground.height(point)};
  if (lowest.height <= 0) return lowest;
  const Core core(shape, placement);
  if (!shape.is_polytope()) {
    if (lowest.height <= 4 * epsilon * (core.reach + shape.rounding)) lowest.height = 0;
  } else if (lowest.height <= 2 * core.vertex_error(core.reach)) {
    const WorldVertices vertices(shape, placement);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const double height = ground.height(vertices[i]);
      if (height < lowest.height) lowest = {vertices[i], height};
    }
  }
  return lowest;
}

ConvexSeparation down_to(const PlacedHalfSpace& ground, const Lowest& lowest) {
  const Point down = Point{} - ground.normal();
  return {lowest.height, lowest.point, lowest.point + lowest.height * down, down};
}

/// For a separation whose `point_a` is in both shapes if they meet.
ConvexSeparation without_depth(const ConvexSeparation& found) {
  if (found.distance > 0) return found;
  return {0, found.point_a, found.point_a, found.normal};
}

/// The normals are not opposite.
Point shared_point(const PlacedHalfSpace& a, const PlacedHalfSpace& b) {
  const Point on_a = a.anchor(), on_b = b.anchor();
  if (contains(b, on_a)) return on_a;
  const Point &normal_a = a.normal(), &normal_b = b.normal();
  if (dot(normal_a, normal_b) >= 0) return contains(a, on_b) ? on_b : closest_point(b, on_a);
  const Point crease = stable_cross(normal_a, normal_b);
  return on_a - (b.height(on_a) / squared(crease)) * cross(crease, normal_a);
}

}  // namespace
}  // namespace convex

PlacedHalfSpace::PlacedHalfSpace(const Point& local_normal, double offset,
                                 const Placement& placement)
    : origin_(placement.translation) {
  using namespace convex;
  // A power of two moves no point of the boundary.
  const double largest = max_norm(local_normal);
  const double scale = largest < 0x1p-20 || largest > 0x1p20 ? unit_scale(largest) : 1;
  const Point normal = axes_of(placement) * (scale * local_normal);
  normal_ = normal;
  unit_normal_ = unit(normal);
  offset_ = scale * offset;
  inverse_length_ = 1 / length(normal);
}

double PlacedHalfSpace::height(const Point& point) const {
  using namespace convex;
  const Point terms = product(normal_, point - origin_);
  const double excess = terms.x + terms.y + terms.z - offset_;
  const double error = 4 * epsilon * (norm1(terms) + std::abs(offset_)) + 0x1p-1000;
  if (std::abs(excess) > error) return excess * inverse_length_;
  ExactSum sum;
  for (int i = 0; i < 3; ++i) {
    sum.add_product(normal_[i], point[i], 1);
    sum.add_product(normal_[i], origin_[i], -1);
  }
  sum.add_product(offset_, -1, 1);
  const double least = 0x1p-64 * norm1(terms) * inverse_length_;
  return sum.sign() * std::max({std::abs(excess) * inverse_length_, least,
                                std::numeric_limits<double>::denorm_min()});
}

Point PlacedHalfSpace::anchor() const {
  using namespace convex;
  return origin_ + (offset_ * inverse_length_) * unit_normal_;
}

ConvexSeparation signed_distance(const Convex& a, const Placement& placement_a,
                                 const PlacedHalfSpace& b) {
  return convex::down_to(b, convex::lowest_point(a, placement_a, b));
}

ConvexSeparation distance(const Convex& a, const Placement& placement_a, const PlacedHalfSpace& b) {
  return convex::without_depth(signed_distance(a, placement_a, b));
}

bool intersects(const Convex& a, const Placement& placement_a, const PlacedHalfSpace& b) {
  return convex::lowest_point(a, placement_a, b).height <= 0;
}

ConvexSeparation signed_distance(const PlacedHalfSpace& a, const PlacedHalfSpace& b) {
  using namespace convex;
  const Point &normal_a = a.normal(), &normal_b = b.normal();
  if (dot(normal_a, normal_b) >= 0 || max_norm(cross(normal_a, normal_b)) > parallel_sine) {
    const Point shared = shared_point(a, b);
    return {-infinity, shared, shared, a.normal()};
  }
  // This form gives the same bits in either order.
  const Point on_a = a.anchor(), on_b = b.anchor();
  const double gap = dot(on_b - on_a, 0.5 * (normal_a - normal_b));
  const bool touches = gap > 0 && gap <= 2 * epsilon * (norm1(on_a) + norm1(on_b));
  return down_to(b, {a.anchor(), touches ? 0 : gap});
}

ConvexSeparation distance(const PlacedHalfSpace& a, const PlacedHalfSpace& b) {
  return convex::without_depth(signed_distance(a, b));
}

bool intersects(const PlacedHalfSpace& a, const PlacedHalfSpace& b) {
  return signed_distance(a, b).distance <= 0;
}

Point closest_point(const PlacedHalfSpace& shape, const Point& point) {
  return convex::down_to(shape, {point, std::max(shape.height(point), 0.0)}).point_b;
}

}  // namespace graze::detail
