#include "query/separation.hpp"

#include <algorithm>
#include <tuple>

#include "graze/distance.hpp"
#include "query/composite/sampled_depth.hpp"
#include "query/depth/exact_fit.hpp"
#include "query/depth/stages.hpp"
#include "query/probe/point_distance.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail {
namespace depth {
namespace {

/// Orders two shapes by what they are before where they are, so that the search is the same in
/// either order and, unless they are alike, in any frame.
auto order_key(const Operand& operand) {
  const Body body(operand);
  const Member* first = body.members.empty() ? nullptr : body.members.data();
  const std::size_t triangles =
      first != nullptr && first->model != nullptr ? first->model->mesh.triangles.size() : 0;
  const bool is_solid = triangles > 0 && first->model->options.solid;
  return std::tuple(operand.shape.kind_index(), body.members.size(), triangles, is_solid, body.size,
                    operand.placement.translation, operand.placement.rotation);
}

/// Where the shapes touch after an escape.
Nearest touch_after(const Operand& a, const Operand& b, const Escape& escape, double tolerance) {
  const Operand moved_b(b.shape, shifted(b.placement, escape.parted));
  const Nearest near = separation(a, moved_b, {{tolerance, 0}, true});
  return near.separation.distance <= tolerance ? near : separation(a, moved_b, {});
}

/// A bare point leaves by the nearest point of the surface.
std::optional<Escape> escape_of_point(MoveSpace& space, const Operand& a, const Operand& b,
                                      double longest) {
  const bool is_a = is_bare_point(a.shape);
  if (is_a == is_bare_point(b.shape)) return std::nullopt;
  const Operand& spot = is_a ? a : b;
  const PointDistance found =
      point_distance(is_a ? b : a, spot.placement.to_world(spot.shape.convex()->corners[0]));
  const Wall wall{(is_a ? -1.0 : 1.0) * to_point(found.gradient),
                  std::max(0 - found.distance, 0.0)};
  if (wall.offset >= longest) return std::nullopt;
  const Point move = (wall.offset + space.clearance) * wall.normal;
  std::optional<Escape> escape = escape_through(space, {move, {wall}});
  // At the edge of a notch, straight on may lead along one of its walls, or into it.
  constexpr int tries_aside = 64;
  StartSequence sequence(space);
  for (int i = 1; !escape && i <= tries_aside; ++i) {
    const Point aside = move + (i * space.most_overshoot / 4) * sequence.next();
    if (space.is_free(aside)) escape = escape_through(space, {aside, {}});
  }
  if (escape && wall.offset <= fit_tolerance(space)) escape->depth = 0;
  return escape;
}

std::optional<Nearest> depth_in_order(const Operand& a, const Operand& b, std::uint32_t starts,
                                      double longest) {
  MoveSpace space(a, b);
  std::optional<Escape> escape = escape_of_point(space, a, b, longest);
  if (!escape) escape = find_escape(space, starts, longest);
  if (!escape) return std::nullopt;
  Nearest found = touch_after(a, b, *escape, fit_tolerance(space));
  const Point on_a = found.separation.point_a;
  found.separation = {0 - escape->depth, on_a, on_a - (escape->depth * escape->normal),
                      escape->normal};
  return found;
}

std::optional<Nearest> depth_within(const Operand& a, const Operand& b, std::uint32_t starts,
                                    double longest) {
  if (holds_sampled(a.shape) || holds_sampled(b.shape)) {
    return sampled_depth(a, b, longest, [&](const Operand& for_a, const Operand& for_b) {
      return depth_within(for_a, for_b, starts, longest);
    });
  }
  if (!(order_key(b) < order_key(a))) return depth_in_order(a, b, starts, longest);
  const std::optional<Nearest> found = depth_in_order(b, a, starts, longest);
  return found ? std::optional(swapped(*found)) : std::nullopt;
}

}  // namespace
}  // namespace depth

Nearest overlap_depth(const Operand& a, const Operand& b, std::uint32_t starts) {
  if (const auto found = depth::depth_within(a, b, starts, infinity)) return *found;
  const bool is_swapped = !holds_sampled(a.shape) && !holds_sampled(b.shape) &&
                          depth::order_key(b) < depth::order_key(a);
  Nearest shared = is_swapped ? swapped(separation(b, a, {})) : separation(a, b, {});
  shared.separation.distance = -infinity;
  return shared;
}

std::optional<Nearest> shallow_separation(const Operand& a, const Operand& b, double deepest) {
  if (!shapes_meet(a, b)) return signed_separation(a, b);
  return depth::depth_within(a, b, DepthOptions{}.starts, deepest);
}

}  // namespace graze::detail
