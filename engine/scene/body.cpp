#include "scene/body.hpp"

#include <algorithm>
#include <cmath>

#include "convex/convex.hpp"

namespace graze::detail {
namespace {

constexpr double plane_slack = 0x1p-48;  // A few ulps of the coordinates, as in `find_bounds`.

}  // namespace

Pose BodyView::pose() const {
  Pose result;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result(i, j) = placement->rotation[i][j];
    result(i, 3) = placement->translation[i];
  }
  return result;
}

Region::Region(const BodyView& body) : bounds_(*body.bounds) {
  if (const auto* half_space = body.shape.get_if<HalfSpace>()) {
    const PlacedHalfSpace placed(*half_space, *body.placement);
    const Point anchor = placed.anchor();
    const double coordinates = norm1(anchor) + norm1(body.placement->translation) + body.padding;
    plane_ = {placed.normal(),
              dot(placed.normal(), anchor) + body.padding + plane_slack * coordinates};
  }
}

double Region::gap_to(const Bounds& box) const {
  if (!plane_) return gap_between(bounds_, box);
  // The slack in a body's bounds covers the rounding here.
  Point lowest;
  for (int i = 0; i < 3; ++i) lowest[i] = plane_->normal[i] > 0 ? box.min[i] : box.max[i];
  return std::max(0.0, dot(plane_->normal, lowest) - plane_->offset);
}

}  // namespace graze::detail
