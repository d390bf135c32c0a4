// A moving shape against a scene's bodies.

#include <algorithm>

#include "graze/scene.hpp"
#include "query/motion/motion.hpp"
#include "scene/narrow/pair_sources.hpp"

namespace graze {
namespace detail {
namespace {

/// Holds the shape all along its path, and whatever is within the default gap of it.
Bounds swept_bounds(ShapeRef shape, const Trajectory& path) {
  Bounds box;
  find_bounds(shape, path.start, 0, box);
  if (box.is_all_space()) return box;
  Point farthest;
  for (int i = 0; i < 3; ++i)
    farthest[i] = std::max(box.max[i] - path.pivot[i], path.pivot[i] - box.min[i]);
  const double arm = length(farthest), angle = length(path.spin);
  const double coordinates =
      norm1(path.pivot) + norm1(path.start.translation) + norm1(path.velocity) + arm;
  // A turn moves a point by at most its arc, and keeps it within `arm` of the pivot.
  const double arc = angle * arm;
  const double slack = 1e-5 * box.girth() + 0x1p-40 * (1 + angle) * coordinates;
  for (int i = 0; i < 3; ++i) {
    const double low = std::max(box.min[i] - arc, path.pivot[i] - arm);
    const double high = std::min(box.max[i] + arc, path.pivot[i] + arm);
    box.min[i] = low + std::min(path.velocity[i], 0.0) - slack;
    box.max[i] = high + std::max(path.velocity[i], 0.0) + slack;
  }
  return box;
}

/// The selected slots that the shape may hit, in the order of results.
std::vector<std::uint32_t> selected_along(const SceneData& scene, ShapeRef shape,
                                          const Motion& motion, const ImpactOptions& options,
                                          const Scene::Selection& among) {
  check_impact_options(options);
  return selected_near(scene, Region(swept_bounds(shape, trajectory_of(motion))),
                       options.clearance + options.gap, among);
}

}  // namespace
}  // namespace detail

bool Scene::stays_clear(ShapeRef shape, const Motion& motion, double clearance,
                        const Selection& among) const {
  const auto is_passed = [&](std::uint32_t slot) {
    const detail::BodyView body = data().table().view(slot);
    return graze::stays_clear(shape, motion, body.shape, body.pose(), clearance + body.padding);
  };
  return std::ranges::all_of(detail::selected_along(data(), shape, motion, {clearance}, among),
                             is_passed);
}

std::optional<Scene::MemberImpact> Scene::time_of_impact(ShapeRef shape, const Motion& motion,
                                                         const ImpactOptions& options,
                                                         const Selection& among) const {
  std::optional<MemberImpact> first;
  for (const std::uint32_t slot : detail::selected_along(data(), shape, motion, options, among)) {
    const detail::BodyView body = data().table().view(slot);
    auto impact = graze::time_of_impact(shape, motion, body.shape, body.pose(),
                                        {options.clearance + body.padding, options.gap});
    if (!impact || (first && first->impact.time <= impact->time)) continue;
    // Where only the padding overlaps, the point ends on the given shape.
    impact->point -= 0.5 * std::clamp(impact->distance, 0.0, body.padding) * impact->normal;
    impact->distance -= body.padding;
    first = {data().table().member(slot), *impact};
    if (impact->time == 0) break;
  }
  return first;
}

}  // namespace graze
