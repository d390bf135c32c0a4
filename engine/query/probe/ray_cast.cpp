#include "query/probe/ray_cast.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "query/probe/mesh_rays.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail {
namespace {

/// A ray with a unit direction, in the frame of a composite.
class RayInComposite {
 public:
  RayInComposite(const PlacedComposite& composite, const Point& origin, const Point& direction)
      : origin_(composite.placement.to_local(origin)),
        error_(16 * composite.placement.skew + 0x1p-44),
        margin_((1 + error_) * composite.shape.summary().rounding + error_ * norm1(origin_) +
                0x1p-44 * norm1(composite.placement.translation)),
        has_bottom_(!composite.shape.summary().top) {
    const Point along = composite.placement.unrotated(direction);
    // No box is so large that a ray which is this nearly level crosses one of its sides.
    for (int i = 0; i < 3; ++i)
      per_length_[i] = 1 / std::copysign(std::max(std::abs(along[i]), 0x1p-700), along[i]);
  }

  /// To a hit within a box. Infinite if the ray surely misses it.
  double least_distance(const BranchBox& box) const {
    const Point low{box.low.x, box.low.y, has_bottom_ ? box.low.z : 0};
    const Bounds wide =
        Bounds{box.low, box.high}.grown(margin_ + error_ * (norm1(low) + norm1(box.high)));
    const Point to_low = product(wide.min - origin_, per_length_);
    const Point to_high = product(wide.max - origin_, per_length_);
    const double entry = std::max(greatest_coordinate(lesser(to_low, to_high)), 0.0);
    const double exit = -greatest_coordinate(-greater(to_low, to_high));
    return entry <= exit ? (1 - error_) * entry : infinity;
  }

 private:
  Point origin_, per_length_;
  double error_;  // Of a length, from rounding and from a rotation that is only float-accurate.
  double margin_;
  bool has_bottom_;
};

class RayCast {
 public:
  RayCast(const HalfLine& ray, double max_distance)
      : ray_(ray), speed_(std::sqrt(dot(ray.direction, ray.direction))), limit_(max_distance) {}

  std::optional<RayHit> operator()(const PlacedConvex& convex) const {
    return hit_of(
        cast_ray(convex.shape, convex.placement, ray_.origin, ray_.direction, max_parameter()));
  }

  std::optional<RayHit> operator()(const PlacedHalfSpace& half_space) const {
    return hit_of(cast_ray(half_space, ray_.origin, ray_.direction, max_parameter()));
  }

  std::optional<RayHit> operator()(const PlacedModel& model) const {
    return first_hit_on_mesh(model, ray_, limit_);
  }

  std::optional<RayHit> operator()(const PlacedComposite& composite) const {
    std::optional<RayHit> best;
    RayCast narrowed = *this;
    const RayInComposite local(composite, ray_.origin, (1 / speed_) * ray_.direction);
    const auto bound = [&](const BranchBox& box) { return local.least_distance(box); };
    search_parts(composite.shape, -edge_of_space, narrowed.limit_, bound, [&](std::uint32_t i) {
      const std::optional<RayHit> hit =
          visit_shape(composite.shape.part_above(-edge_of_space, i, composite.placement), narrowed);
      const std::uint32_t name = composite.shape.name_of(i);
      if (hit && (!best || std::tie(hit->distance, name) < std::tie(best->distance, best->part))) {
        best = hit;
        best->part = name;
        narrowed.limit_ = hit->distance;
      }
      return false;
    });
    return best;
  }

 private:
  double max_parameter() const { return beyond_distance * limit_ / speed_; }

  std::optional<RayHit> hit_of(const std::optional<ConvexRayHit>& hit) const {
    if (!hit || hit->parameter * speed_ > limit_) return std::nullopt;
    return RayHit{hit->parameter * speed_, to_vec3(ray_.origin + hit->parameter * ray_.direction),
                  to_vec3(hit->normal)};
  }

  const HalfLine& ray_;
  double speed_;
  double limit_;
};

}  // namespace

std::optional<RayHit> first_hit(const Operand& shape, const HalfLine& ray, double max_distance) {
  return visit_shape(shape, RayCast(ray, max_distance));
}

}  // namespace graze::detail
