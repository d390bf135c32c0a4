#include "robot/check/obstacles.hpp"

#include <numbers>
#include <numeric>

#include "robot/model/rigid.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail::robot {
namespace {

// Up to this many, testing every box is quicker than testing boxes around them first.
constexpr std::size_t most_root_lanes = 4 * lane_count;

constexpr Bounds no_bounds{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};

Bounds aligned_bounds(const OrientedBounds& bounds) {
  if (!std::isfinite(bounds.box.reach())) return no_bounds;
  const Point half = 0.5 * bounds.box.size();
  Point turned;
  for (int i = 0; i < 3; ++i)
    turned[i] = dot(magnitudes(bounds.frame.rotation[i]), half) + std::max(bounds.rounding, 0.0);
  return Bounds::around(bounds.frame.to_world(bounds.box.center()), (1 + length_slack) * turned);
}

/// Puts boxes that are near each other into each run of 8, 64, 512 and so on.
void sort_into_runs(std::span<std::uint32_t> order, std::span<const Point> centers) {
  if (order.size() <= lane_count) return;
  Bounds spread;
  for (const std::uint32_t index : order) spread.include(centers[index]);
  const int axis = greatest_axis(spread.size());
  const std::size_t first_half = std::bit_ceil(order.size()) / 2;
  std::ranges::nth_element(order, order.begin() + std::ssize(order.first(first_half)), {},
                           [&](std::uint32_t i) { return std::pair(centers[i][axis], i); });
  sort_into_runs(order.first(first_half), centers);
  sort_into_runs(order.subspan(first_half), centers);
}

template <class BoxAt>
ObstacleTree::Level level_of(std::size_t count, const BoxAt& box_at) {
  ObstacleTree::Level level{std::vector<BoxLanes>((count + lane_count - 1) / lane_count),
                            static_cast<std::uint32_t>(count)};
  for (std::size_t i = 0; i < count; ++i)
    level.packs[i / lane_count].set(static_cast<int>(i % lane_count), box_at(i));
  return level;
}

}  // namespace

ObstacleBounds::ObstacleBounds(const Operand& solid) : outer{solid.placement, no_bounds} {
  if (const Convex* convex = solid.shape.convex()) {
    outer = {solid.placement, convex->core().bounds(), convex->rounding};
    if (convex->kind <= CoreKind::segment || convex->kind == CoreKind::box) inner = outer;
    if (convex->kind == CoreKind::cylinder) {
      const double half = convex->half_size.x / std::numbers::sqrt2;
      inner = {solid.placement, Bounds::around({}, {half, half, convex->half_size.z})};
    }
  } else if (const HalfSpace* half_space = solid.shape.half_space()) {
    const PlacedHalfSpace placed(*half_space, solid.placement);
    outer.frame = shifted(turned_to(placed.normal()), placed.anchor());
    outer.box.max.z = 0;
    inner = outer;
  } else if (const std::optional<Bounds> bounds = local_bounds(solid.shape)) {
    outer.box = *bounds;
    is_map = is_sampled(solid.shape);
  } else if (const std::optional<Bounds>& top = solid.shape.composite()->summary().top) {
    outer.box = *top;
    outer.box.min.z = -infinity;
  }
}

void ObstacleTree::add(Obstacle obstacle, const ObstacleBounds& bounds, const Point& origin,
                       double margin, const FloatScale& scale) {
  const auto placed = [&](const OrientedBounds& world) {
    return OrientedBounds{shifted(world.frame, -origin), world.box, world.rounding + margin};
  };
  obstacle.outer = obstacle.inner = scale.box(placed(bounds.outer), 1);
  obstacle.inner.rounding = -endless;
  if (bounds.inner) obstacle.inner = scale.box(placed(*bounds.inner), -1);
  obstacle.is_map = bounds.is_map;
  has_maps = has_maps || bounds.is_map;
  obstacles.push_back(obstacle);
  boxes_.push_back(aligned_bounds(placed(bounds.outer)));
}

void ObstacleTree::build(const FloatScale& scale) {
  std::vector<Bounds> boxes = std::move(boxes_);
  if (obstacles.size() > most_root_lanes) {
    std::vector<Point> centers;
    centers.reserve(boxes.size());
    for (const Bounds& box : boxes)
      centers.push_back(std::isfinite(box.reach()) ? box.center() : Point{});
    std::vector<std::uint32_t> order(obstacles.size());
    std::iota(order.begin(), order.end(), 0);
    sort_into_runs(order, centers);
    const std::vector<Obstacle> unsorted = obstacles;
    const std::vector<Bounds> unsorted_boxes = boxes;
    for (std::size_t i = 0; i < order.size(); ++i) {
      obstacles[i] = unsorted[order[i]];
      boxes[i] = unsorted_boxes[order[i]];
    }
  }
  levels.push_back(level_of(obstacles.size(), [&](std::size_t i) { return obstacles[i].outer; }));
  while (boxes.size() > most_root_lanes) {
    std::vector<Bounds> parents(levels.back().packs.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) parents[i / lane_count].merge(boxes[i]);
    boxes = std::move(parents);
    levels.push_back(level_of(boxes.size(), [&](std::size_t i) {
      return scale.box({identity_placement, boxes[i]}, 1);
    }));
  }
}

}  // namespace graze::detail::robot
