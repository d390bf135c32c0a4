#include "tree/relative_frames.hpp"

#include <algorithm>
#include <cmath>

#include "tree/tree.hpp"

namespace graze::detail {
namespace {

// A model smaller than this share of the other, of the way to it or of the rounding of world
// coordinates is treated as enlarged to it. That keeps every float of a query far from overflow.
constexpr double least_scale_ratio = 0x1p-24;

// Covers the doubles' rounding within a normalised frame, and keeps the filters' error bounds,
// which go as its cube, clear of float underflow.
constexpr double least_slack = 0x1p-40;

struct PlacedFrame {
  const Placement& placement;
  Point world_origin;
  double scale;
};

// Inlined, so that the divisions of two frames overlap.
[[gnu::always_inline]] inline RelativeFrame relative_frame(const PlacedFrame& from,
                                                           const PlacedFrame& to,
                                                           double world_slack) {
  const std::array<Point, 3> to_local = true_inverse(to.placement.rotation);
  const std::array<Point, 3>& to_world = from.placement.rotation;
  const double inverse_scale = 1 / to.scale;
  RelativeFrame frame;
  for (int i = 0; i < 3; ++i) {
    const Point& row = to_local[i];
    for (int j = 0; j < 3; ++j) {
      frame.rotation[i][j] = dot(row, {to_world[0][j], to_world[1][j], to_world[2][j]});
    }
    frame.translation[i] = dot(row, from.world_origin - to.world_origin) * inverse_scale;
  }
  frame.scale = from.scale * inverse_scale;
  frame.unit = to.scale;

  const double point_slack = world_slack * inverse_scale;
  frame.point_slack = static_cast<float>(point_slack);
  frame.box_slack = static_cast<float>(point_slack + 16 * float_epsilon * norm1(frame.translation));
  frame.size_slack =
      static_cast<float>(128 * float_epsilon + 16 * (from.placement.skew + to.placement.skew));
  return frame;
}

struct PlacedFrames {
  PlacedFrame a, b;
  double world_slack;
};

[[gnu::always_inline]] inline PlacedFrames placed_together(const ModelFrame& a,
                                                           const Placement& place_a,
                                                           const ModelFrame& b,
                                                           const Placement& place_b) {
  PlacedFrame placed_a{place_a, place_a.to_world(a.origin), a.scale};
  PlacedFrame placed_b{place_b, place_b.to_world(b.origin), b.scale};
  double slack = world_rounding(a, place_a) + world_rounding(b, place_b);
  const double unit =
      std::max({a.scale, b.scale, slack, norm1(placed_b.world_origin - placed_a.world_origin) / 8});
  slack += least_slack * unit;
  for (PlacedFrame* placed : {&placed_a, &placed_b}) {
    if (placed->scale >= least_scale_ratio * unit) continue;
    placed->scale = least_scale_ratio * power_of_two_above(unit);
    slack += 2 * placed->scale;
  }
  return {placed_a, placed_b, slack};
}

}  // namespace

std::array<Point, 3> true_inverse(const std::array<Point, 3>& rows) {
  const std::array<Point, 3> columns{cross(rows[1], rows[2]), cross(rows[2], rows[0]),
                                     cross(rows[0], rows[1])};
  const double factor = 1 / dot(rows[0], columns[0]);
  std::array<Point, 3> result;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result[i][j] = factor * columns[j][i];
  }
  return result;
}

bool world_bounds_apart(const ModelFrame& a, const Placement& place_a, const ModelFrame& b,
                        const Placement& place_b) {
  const auto radius = [](const Point& row, const Point& half) {
    return dot({std::abs(row[0]), std::abs(row[1]), std::abs(row[2])}, half);
  };
  const Point offset =
      place_b.to_world(b.origin + b.bounds_center) - place_a.to_world(a.origin + a.bounds_center);
  const double slack = 2 * (world_rounding(a, place_a) + world_rounding(b, place_b));
  bool apart = false;
  for (int i = 0; i < 3; ++i) {
    apart |= std::abs(offset[i]) > radius(place_a.rotation[i], a.bounds_half) +
                                       radius(place_b.rotation[i], b.bounds_half) + slack;
  }
  return apart;
}

std::array<RelativeFrame, 2> relative_frames(const ModelFrame& a, const Placement& place_a,
                                             const ModelFrame& b, const Placement& place_b) {
  const auto [placed_a, placed_b, slack] = placed_together(a, place_a, b, place_b);
  return {relative_frame(placed_a, placed_b, slack), relative_frame(placed_b, placed_a, slack)};
}

RelativeFrame first_relative_frame(const ModelFrame& a, const Placement& place_a,
                                   const ModelFrame& b, const Placement& place_b) {
  const auto [placed_a, placed_b, slack] = placed_together(a, place_a, b, place_b);
  return relative_frame(placed_a, placed_b, slack);
}

}  // namespace graze::detail
