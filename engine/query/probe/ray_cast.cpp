#include "query/probe/ray_cast.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "query/solid.hpp"
#include "shape/composite/composite.hpp"
#include "tree/ray/tree_ray.hpp"

namespace graze::detail {
namespace {

/// Of triangles that the ray reaches at one parameter, it keeps the lowest.
struct FirstTriangle final : RaySink {
  FirstTriangle(const PlacedModel& model, const HalfLine& world_ray, double max_parameter)
      : mesh(model.mesh()), ray(world_ray) {
    for (const Tree& tree : model.data.trees.searched()) {
      tree_ray.emplace(ray, PlacedTree{tree, model.placement});
      tree_ray->set_limit(std::min(parameter, max_parameter));
      walk_ray(tree, *tree_ray, *this);
    }
  }

  void take(std::uint32_t offered) override {
    const std::optional<double> found = first_parameter(ray, mesh.triangle(offered));
    if (!found || std::tie(*found, offered) > std::tie(parameter, triangle)) return;
    parameter = *found;
    triangle = offered;
    tree_ray->set_limit(parameter);
  }

  PlacedMesh mesh;
  const HalfLine& ray;
  std::optional<TreeRay> tree_ray;
  double parameter = std::numeric_limits<double>::infinity();
  std::uint32_t triangle = no_index;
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
    const bool is_inside = model.data.options.solid && model_contains(model, ray_.origin);
    const FirstTriangle first(model, ray_, is_inside ? 0 : max_parameter());
    if (is_inside || first.parameter == 0) {
      return RayHit{0, to_vec3(ray_.origin), to_vec3(backwards()),
                    first.parameter == 0 ? model.data.public_index(first.triangle) : no_index};
    }
    if (first.triangle == no_index || first.parameter * speed_ > limit_) return std::nullopt;

    const Triangle corners = model.mesh().triangle(first.triangle);
    Point point = ray_.origin + first.parameter * ray_.direction;
    // This puts a hit on a face along the axes exactly in its plane.
    for (int i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax({corners[0][i], corners[1][i], corners[2][i]});
      point[i] = std::clamp(point[i], low, high);
    }
    const std::optional<Point> normal = facing_normal(corners, ray_.direction);
    return RayHit{first.parameter * speed_, to_vec3(point), to_vec3(normal ? *normal : backwards()),
                  model.data.public_index(first.triangle)};
  }

  std::optional<RayHit> operator()(const PlacedComposite& composite) const {
    std::optional<RayHit> best;
    RayCast narrowed = *this;
    const auto bound = [&](const BoundingBall& ball) {
      return narrowed.least_distance(ball, composite.placement);
    };
    composite.shape.search(bound, narrowed.limit_, [&](std::uint32_t i) {
      const std::optional<RayHit> hit =
          visit_shape(composite.shape.part(i, composite.placement), narrowed);
      if (hit && (!best || std::tie(hit->distance, i) < std::tie(best->distance, best->part))) {
        best = hit;
        best->part = i;
        narrowed.limit_ = hit->distance;
      }
      return false;
    });
    return best;
  }

 private:
  /// A little too far: the distance itself is what the limit is compared with.
  double max_parameter() const { return (1 + 0x1p-48) * limit_ / speed_; }

  Point backwards() const { return Point{} - (1 / speed_) * ray_.direction; }

  std::optional<RayHit> hit_of(const std::optional<ConvexRayHit>& hit) const {
    if (!hit || hit->parameter * speed_ > limit_) return std::nullopt;
    return RayHit{hit->parameter * speed_, to_vec3(ray_.origin + hit->parameter * ray_.direction),
                  to_vec3(hit->normal)};
  }

  /// To a hit within a ball of a composite. Infinite if the ray surely misses it.
  double least_distance(const BoundingBall& part, const Placement& placement) const {
    const Point unit = (1 / speed_) * ray_.direction;
    const Point offset = placement.to_world(part.center) - ray_.origin;
    const Point aside = offset - std::clamp(dot(offset, unit), 0.0, limit_) * unit;
    const double reach =
        (1 + 8 * placement.skew) * part.radius +
        0x1p-44 * (norm1(part.center) + norm1(placement.translation) + norm1(offset));
    return dot(aside, aside) > reach * reach ? std::numeric_limits<double>::infinity()
                                             : dot(offset, unit) - reach;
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
