#include "query/clash/surface.hpp"

#include "query/solid.hpp"

namespace graze::detail::clash {
namespace {

/// Covers the skew that a pose may have, and that of a box's float axes.
constexpr double skew_allowance = 0x1p-12;

Point widened(const Float3& vector) { return {vector[0], vector[1], vector[2]}; }

Frame inverse_of(const Frame& rows) {
  const auto column = [&](int i) { return Point{rows[0][i], rows[1][i], rows[2][i]}; };
  const Point x = column(0), y = column(1), z = column(2);
  const double scale = 1 / dot(x, cross(y, z));
  return {scale * cross(y, z), scale * cross(z, x), scale * cross(x, y)};
}

/// Written without branches, so that the compiler takes several lanes at once.
template <class Node>
std::array<float, lane_count> squared_gaps(const Node& node, const Float3& point) {
  std::array<float, lane_count> sums{};
  for (int i = 0; i < 3; ++i) {
#pragma GCC unroll 1
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto offset = [&](int j) { return point[j] - node.center[j][lane]; };
      float along = offset(i);
      if constexpr (Node::is_oriented) {
        const auto& axis = node.axes[i];
        along = axis[0][lane] * offset(0) + axis[1][lane] * offset(1) + axis[2][lane] * offset(2);
      }
      const float excess = std::abs(along) - node.half[i][lane];
      const float gap = (excess + std::abs(excess)) / 2;
      sums[lane] += gap * gap;
    }
  }
  return sums;
}

}  // namespace

Surface::Surface(const Model& model, const Placement& placement, const Point& origin)
    : model_{ModelData::of(model), placement},
      origin_(origin),
      inverse_(inverse_of(placement.rotation)),
      rounding_(0x1p-48 *
                (model_.data.tree.frame.reach + norm1(placement.translation) + norm1(origin))) {}

Point Surface::center() const {
  const ModelFrame& frame = model_.data.tree.frame;
  return model_.placement.to_world(frame.origin + frame.bounds_center) - origin_;
}

Triangle Surface::triangle(std::uint32_t index) const {
  const auto [a, b, c] = model_.mesh().triangle(index);
  return {a - origin_, b - origin_, c - origin_};
}

Polygon Surface::polygon(std::uint32_t index) const {
  const Triangle corners = triangle(index);
  return {corners.begin(), corners.end()};
}

bool Surface::encloses(const Point& point) const { return model_contains(model_, point + origin_); }

const Facet& Surface::facet(std::uint32_t index) const {
  constexpr std::uint32_t slots = 509;
  if (facets_.empty())
    facets_.resize(std::min<std::size_t>(slots, model_.data.mesh.triangles.size()));
  auto& slot = facets_[index % slots];
  if (!slot || slot->first != index) slot.emplace(index, Facet(triangle(index)));
  return slot->second;
}

std::optional<NearestFacet> Surface::nearest(const Point& point, double limit,
                                             double near_enough) const {
  // The tree lies within [-1, 1], so clamping takes the point no farther from any triangle.
  const Point exact = in_tree(point);
  Float3 local;
  for (int i = 0; i < 3; ++i) local[i] = static_cast<float>(std::clamp(exact[i], -0x1p30, 0x1p30));
  const double float_rounding = 8 * float_epsilon * norm1(widened(local)) + 0x1p-60;
  const auto squared_in_tree = [&](double distance) {
    const double reach =
        ((1 + skew_allowance) * distance + rounding_) * model_.data.tree.frame.inverse_scale +
        float_rounding;
    return reach * reach;
  };
  double box_limit = squared_in_tree(limit);
  std::optional<NearestFacet> best;
  const auto measure = [&](std::uint32_t index) {
    const double distance = facet(index).distance_to(point, limit);
    if (distance >= limit) return false;
    best = {index, distance};
    limit = distance;
    box_limit = squared_in_tree(limit);
    return distance <= near_enough;
  };
  walk([&](const auto& node) { return squared_gaps(node, local); }, measure, box_limit);
  return best;
}

Point Surface::in_tree(const Point& point) const {
  return model_.data.tree.frame.normalised(
      times(inverse_, point + (origin_ - model_.placement.translation)));
}

TurnedBox Surface::in_tree(const TurnedBox& box, double reach) const {
  const double padding = reach + rounding_ + skew_allowance * (reach + norm1(box.half));
  TurnedBox result{in_tree(box.center)};
  for (int i = 0; i < 3; ++i) {
    result.axes[i] = times(inverse_, box.axes[i]);
    result.half[i] = (box.half[i] + padding) * model_.data.tree.frame.inverse_scale;
  }
  return result;
}

TurnedBox Surface::from_tree(const FloatBox& box) const {
  const ModelFrame& frame = model_.data.tree.frame;
  const Placement& placement = model_.placement;
  TurnedBox result{placement.to_world(frame.origin + frame.scale * widened(box.center)) - origin_};
  for (int i = 0; i < 3; ++i) {
    result.axes[i] = times(placement.rotation, widened(box.axes[i]));
    result.half[i] = frame.scale * box.half[i] + rounding_;
  }
  return result;
}

double Surface::rank_within(const TurnedBox& region, const FloatBox& box) {
  const Point offset = region.center - widened(box.center);
  Point box_reach{};  // Along the region's axes.
  for (int i = 0; i < 3; ++i) {
    const Point axis = widened(box.axes[i]);
    const Point along = times(region.axes, axis);
    const Point cosines{std::abs(along[0]), std::abs(along[1]), std::abs(along[2])};
    if (std::abs(dot(axis, offset)) > box.half[i] + dot(cosines, region.half)) return unlimited;
    box_reach = box_reach + box.half[i] * cosines;
  }
  const double padding = 0x1p-20 * norm1(widened(box.half));
  for (int i = 0; i < 3; ++i) {
    if (std::abs(dot(region.axes[i], offset)) > region.half[i] + box_reach[i] + padding) {
      return unlimited;
    }
  }
  return dot(offset, offset);
}

}  // namespace graze::detail::clash
