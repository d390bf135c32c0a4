#include "query/solid.hpp"

#include "mesh/pieces.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

Nearest common_point(const Point& point, std::uint32_t triangle_a) {
  return {{0, point, point, {0, 0, 1}}, {triangle_a, no_index}};
}

/// A corner of `a` that `b` contains, if `b` is solid.
std::optional<Nearest> enclosed_corner(const PlacedModel& a, const PlacedModel& b) {
  const ModelFrame& frame_a = a.data.trees.whole.frame;
  const ModelFrame& frame_b = b.data.trees.whole.frame;
  if (!b.data.options.solid || world_bounds_apart(frame_a, a.placement, frame_b, b.placement))
    return std::nullopt;

  const Point center =
      a.placement.to_local(b.placement.to_world(frame_b.origin + frame_b.bounds_center));
  const double radius = norm1(frame_b.bounds_half);
  const double reach =
      radius + 16 * (a.placement.skew + b.placement.skew) * (radius + norm1(center)) +
      4 * (world_rounding(frame_a, a.placement) + world_rounding(frame_b, b.placement));
  const PieceCorner* corner = find_corner(a.data.pieces(), center, reach, [&](const Point& point) {
    return model_contains(b, a.placement.to_world(point));
  });
  if (corner == nullptr) return std::nullopt;
  return common_point(a.placement.to_world(corner->point), corner->triangle);
}

}  // namespace

std::optional<Nearest> enclosed_point(const PlacedModel& a, const PlacedModel& b) {
  if (const auto found = enclosed_corner(a, b)) return found;
  if (const auto found = enclosed_corner(b, a)) return swapped(*found);
  return std::nullopt;
}

std::optional<Nearest> enclosed_point(const PlacedConvex& a, const PlacedModel& b) {
  if (!b.data.options.solid) return std::nullopt;
  const Point point = support(a.shape.core(), a.placement, {0, 0, 1});
  if (!model_contains(b, point)) return std::nullopt;
  return common_point(point, no_index);
}

}  // namespace graze::detail
