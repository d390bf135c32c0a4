#include "query/clash/surface.hpp"

#include "shape/model/inside.hpp"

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

/// The same for the boxes around a leaf's triangles, with the point relative to the leaf's centre.
std::array<float, lane_count> squared_gaps(const Packet& packet, const Float3& point) {
  // Covers the rounding of the corners. The tree lies within [-1, 1].
  constexpr float corner_rounding = 0x1p-20F;
  std::array<float, lane_count> sums{};
  for (int i = 0; i < 3; ++i) {
#pragma GCC unroll 1
    for (int lane = 0; lane < lane_count; ++lane) {
      const float a = packet.corners[0][i][lane], b = packet.corners[1][i][lane],
                  c = packet.corners[2][i][lane];
      const float low = std::min(a, std::min(b, c)), high = std::max(a, std::max(b, c));
      const float excess = std::max(low - point[i], point[i] - high) - corner_rounding;
      const float gap = (excess + std::abs(excess)) / 2;
      sums[lane] += gap * gap;
    }
  }
  return sums;
}

/// Tries the six face normals as separating axes, likewise without branches.
template <class Node>
std::array<float, lane_count> ranks_by_face_normals(const FloatBox& region, const Node& node) {
  std::array<float, lane_count> ranks;
#pragma GCC unroll 1
  for (int lane = 0; lane < lane_count; ++lane) {
    const auto inner = [](const Float3& u, const Float3& v) {
      return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
    };
    const Float3 offset{region.center[0] - node.center[0][lane],
                        region.center[1] - node.center[1][lane],
                        region.center[2] - node.center[2][lane]};
    Float3 reach = region.half;  // Of both boxes, along the region's axes.
    int separations = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      Float3 axis{i == 0 ? 1.F : 0.F, i == 1 ? 1.F : 0.F, i == 2 ? 1.F : 0.F};
      if constexpr (Node::is_oriented)
        axis = {node.axes[i][0][lane], node.axes[i][1][lane], node.axes[i][2][lane]};
      float own_reach = node.half[i][lane];
#pragma GCC unroll 3
      for (int j = 0; j < 3; ++j) {
        const float cosine = std::abs(inner(axis, region.axes[j]));
        own_reach += cosine * region.half[j];
        reach[j] += cosine * node.half[i][lane];
      }
      separations += int{std::abs(inner(axis, offset)) > own_reach};
    }
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j)
      separations += int{std::abs(inner(region.axes[j], offset)) > reach[j]};
    ranks[lane] =
        inner(offset, offset) + (separations > 0 ? std::numeric_limits<float>::infinity() : 0);
  }
  return ranks;
}

}  // namespace

Surface::Surface(const ModelData& model, const ModelData& solid, const Placement& placement,
                 const Point& origin)
    : model_{model, placement},
      solid_(solid),
      origin_(origin),
      inverse_(inverse_of(placement.rotation)),
      rounding_(0x1p-48 * (model_.data.trees.whole.frame.reach + norm1(placement.translation) +
                           norm1(origin))) {}

Point Surface::center() const {
  const ModelFrame& frame = model_.data.trees.whole.frame;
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

bool Surface::encloses(const Point& point) const {
  return model_contains({solid_, model_.placement}, point + origin_);
}

const Facet& Surface::facet(std::uint32_t index) const {
  constexpr std::uint32_t slots = 1531;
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
    const double reach = ((1 + skew_allowance) * distance + rounding_) *
                             model_.data.trees.whole.frame.inverse_scale +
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
  const auto measure_leaf = [&](Child leaf, const Float3& center) {
    const Packet& packet = model_.data.trees.whole.packets[leaf.packet()];
    const std::array<float, lane_count> gaps =
        squared_gaps(packet, {local[0] - center[0], local[1] - center[1], local[2] - center[2]});
    for (unsigned lane = 0; lane < leaf.triangle_count(); ++lane) {
      if (gaps[lane] < box_limit && measure(packet.triangle[lane])) return true;
    }
    return false;
  };
  walk([&](const auto& node) { return squared_gaps(node, local); }, measure_leaf, box_limit);
  return best;
}

Point Surface::in_tree(const Point& point) const {
  return model_.data.trees.whole.frame.normalised(
      times(inverse_, point + (origin_ - model_.placement.translation)));
}

FloatBox Surface::in_tree(const TurnedBox& box, double reach) const {
  const double padding = reach + rounding_ + skew_allowance * (reach + norm1(box.half));
  const Point center = in_tree(box.center);
  const Point half =
      model_.data.trees.whole.frame.inverse_scale * (box.half + Point{padding, padding, padding});
  // Covers the rounding of the test in floats. The tree lies within [-1, 1].
  const double extent = norm1(center) + norm1(half) + 8, float_rounding = 0x1p-20 * extent;
  if (extent > 0x1p60) return {{}, {2, 2, 2}};  // Too large for floats: take the whole tree.
  FloatBox result{};
  for (int i = 0; i < 3; ++i) {
    const Point axis = times(inverse_, box.axes[i]);
    for (int j = 0; j < 3; ++j) result.axes[i][j] = static_cast<float>(axis[j]);
    result.center[i] = static_cast<float>(center[i]);
    result.half[i] = static_cast<float>(half[i] + float_rounding);
  }
  return result;
}

TurnedBox Surface::from_tree(const FloatBox& box) const {
  const ModelFrame& frame = model_.data.trees.whole.frame;
  const Placement& placement = model_.placement;
  TurnedBox result{placement.to_world(frame.origin + frame.scale * widened(box.center)) - origin_};
  for (int i = 0; i < 3; ++i) {
    result.axes[i] = times(placement.rotation, widened(box.axes[i]));
    result.half[i] = frame.scale * box.half[i] + rounding_;
  }
  return result;
}

std::array<float, lane_count> Surface::ranks_within(const FloatBox& region, const ObbNode& node) {
  return ranks_by_face_normals(region, node);
}

std::array<float, lane_count> Surface::ranks_within(const FloatBox& region, const AabbNode& node) {
  return ranks_by_face_normals(region, node);
}

std::array<int, lane_count> Surface::triangles_apart(const FloatBox& region, const Packet& packet,
                                                     const Float3& leaf_center) {
  std::array<int, lane_count> is_apart{};
  for (int i = 0; i < 3; ++i) {
    const Float3 axis = region.axes[i];
    float middle = 0;
    for (int j = 0; j < 3; ++j) middle += axis[j] * (region.center[j] - leaf_center[j]);
    const float low = middle - region.half[i], high = middle + region.half[i];
#pragma GCC unroll 1
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto along = [&](const float(&corner)[3][lane_count]) {
        return axis[0] * corner[0][lane] + axis[1] * corner[1][lane] + axis[2] * corner[2][lane];
      };
      const float a = along(packet.corners[0]), b = along(packet.corners[1]),
                  c = along(packet.corners[2]);
      is_apart[lane] |= (int{a < low} & int{b < low} & int{c < low}) |
                        (int{a > high} & int{b > high} & int{c > high});
    }
  }
  return is_apart;
}

}  // namespace graze::detail::clash
