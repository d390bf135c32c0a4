#include "tree/earliest/straight_sweep.hpp"

#include <algorithm>
#include <cmath>

namespace graze::detail {
namespace {

// In a normalised frame, where products of three lengths must stay clear of overflow and underflow.
constexpr double longest_sweep = 0x1p40;
constexpr double least_sweep_slack = 0x1p-40;

Point in_doubles(const Float3& v) { return {v[0], v[1], v[2]}; }

Float3 in_floats(const Point& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

}  // namespace

Extent extent_of(const FloatBox& box, const ModelFrame& frame) {
  return {frame.origin + frame.scale * in_doubles(box.center),
          frame.scale * in_doubles(box.half),
          {in_doubles(box.axes[0]), in_doubles(box.axes[1]), in_doubles(box.axes[2])}};
}

StraightSweep::Middle::Middle(const Trajectory& a, const Trajectory& b, const TimeSpan& span)
    : time(0.5 * (span.from + span.to)),
      half_duration(0.5 * (span.to - span.from)),
      paths{&a, &b},
      turns{Turn(a.spin, time), Turn(b.spin, time)},
      placements{a.at(time, turns[0]), b.at(time, turns[1])} {}

StraightSweep::StraightSweep(const Middle& middle, unsigned moving_side, const Extent& moving,
                             double clearance)
    : middle_(middle),
      side_(moving_side),
      clearance_(clearance),
      extent_(moving.placed(moving_placement())),
      motion_(*middle.paths[1 - side_], *middle.paths[side_], middle.time),
      acceleration_(motion_.acceleration(extent_, middle.half_duration)) {
  Point angles;
  for (int i = 0; i < 3; ++i)
    angles[i] = middle.half_duration * std::abs(dot(motion_.spin(), extent_.axes[i]));
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    growth_[i] = angles[j] * extent_.half[k] + angles[k] * extent_.half[j] +
                 stray_for(acceleration_.along(extent_.axes[i]));
  }
}

double StraightSweep::stray_for(double acceleration) const {
  return 0.5 * middle_.half_duration * middle_.half_duration * acceleration;
}

double StraightSweep::growth() const { return norm1(growth_); }

double StraightSweep::stray(const Wall& wall) const {
  return stray_for(acceleration_.along(middle_.turns[1 - side_](wall.normal)));
}

std::optional<SlidingBox> StraightSweep::box(const ModelFrame& still) const {
  const Placement& placement = still_placement();
  const double unit = still.inverse_scale;
  const Point center =
      unit * placement.unrotated(extent_.center - placement.to_world(still.origin));
  const Point half_travel =
      (unit * middle_.half_duration) * placement.unrotated(motion_.velocity_of(extent_.center));
  const Point half = unit * (extent_.half + growth_);
  const double clearance = unit * clearance_;
  const double turned = middle_.half_duration * acceleration_.spin_rate * unit * extent_.size();
  const double size = norm1(half) + 2 * norm1(half_travel) + turned + clearance;
  if (!(size + norm1(center) <= longest_sweep)) return std::nullopt;

  const double size_slack = 128 * float_epsilon + 32 * skew();
  const double slack =
      size_slack * size + (16 * float_epsilon + 8 * skew()) * norm1(center) + least_sweep_slack;
  SlidingBox result{{in_floats(center - half_travel), in_floats(half)},
                    in_floats(2 * half_travel),
                    static_cast<float>(clearance),
                    static_cast<float>(slack),
                    static_cast<float>(size_slack)};
  for (int i = 0; i < 3; ++i)
    result.start.axes[i] = in_floats(placement.unrotated(extent_.axes[i]));
  return result;
}

std::optional<SlidingLeaf> StraightSweep::leaf(const ModelFrame& moving, const ModelFrame& still,
                                               const FloatBox& still_box) const {
  const Placement& placement = still_placement();
  const double unit = still.inverse_scale;
  const Point origin = still.origin + still.scale * in_doubles(still_box.center);
  const Point offset = unit * (extent_.center - placement.to_world(origin));
  const Point half_travel = (unit * middle_.half_duration) * motion_.velocity_of(extent_.center);
  const double stretch = 1 + middle_.half_duration * acceleration_.spin_rate;
  const double margin = unit * (clearance_ + stray_for(acceleration_.overall()));
  const double reach = norm1(offset) + norm1(half_travel) + stretch * unit * extent_.size() +
                       norm1(in_doubles(still_box.half)) + margin;
  if (!(reach + unit * moving.scale <= longest_sweep)) return std::nullopt;

  SlidingLeaf result;
  result.slack =
      static_cast<float>(margin + (32 * float_epsilon + 8 * skew()) * reach + least_sweep_slack);
  for (int end = 0; end < 2; ++end) {
    const double sign = 2 * end - 1;
    result.ends[end].offset = in_floats(placement.unrotated(offset + sign * half_travel));
    for (int i = 0; i < 3; ++i) {
      const auto& [x, y, z] = placement.rotation;
      const Point axis = motion_.ahead({x[i], y[i], z[i]}, sign * middle_.half_duration);
      result.ends[end].rows[i] =
          in_floats((unit * moving.scale) * moving_placement().unrotated(axis));
    }
  }
  return result;
}

std::optional<WallHeights> StraightSweep::heights(const Wall& wall,
                                                  const ModelFrame& moving) const {
  const Point normal = middle_.turns[1 - side_](wall.normal);
  const Point origin = moving_placement().to_world(moving.origin);
  const double height = dot(normal, origin - middle_.paths[1 - side_]->pivot_at(middle_.time)) -
                        wall.offset - clearance_ - stray_for(acceleration_.along(normal));
  const double rate = dot(normal, motion_.velocity_of(origin));
  WallHeights result;
  for (int end = 0; end < 2; ++end) {
    const double delay = (2 * end - 1) * middle_.half_duration;
    const double at_end = moving.inverse_scale * (height + delay * rate);
    if (!(at_end >= -longest_sweep)) return std::nullopt;
    const double lowered = at_end - 8 * float_epsilon * std::abs(at_end) - least_sweep_slack;
    result.height[end] = static_cast<float>(std::min(lowered, longest_sweep));
    result.direction[end] =
        in_floats(-1.0 * moving_placement().unrotated(motion_.ahead(normal, delay)));
  }
  return result;
}

Enclosure enclose_triangle(const Leaf& leaf, int lane, const MovingTree& owner) {
  const ModelFrame& frame = owner.tree.frame;
  const Extent box = extent_of(leaf.box, frame);
  Triangle corners;
  for (int i = 0; i < 3; ++i) {
    const auto& [x, y, z] = leaf.packet->corners[i];
    const Point local = box.center + frame.scale * Point{x[lane], y[lane], z[lane]};
    corners[i] = owner.path.start.to_world(local) - owner.path.pivot;
  }

  Enclosure enclosure{owner.path, box};
  const double corner_rounding = 4 * float_epsilon * box.size();
  const auto add_wall = [&](const Point& direction) {
    const double size = length(direction);
    if (size < 0x1p-400) return;
    const Point normal = (1 / size) * direction;
    const double offset =
        std::max({dot(normal, corners[0]), dot(normal, corners[1]), dot(normal, corners[2])});
    enclosure.add({normal, offset + corner_rounding});
  };
  const auto edge = [&](int i) {
    return frame.inverse_scale * (corners[(i + 1) % 3] - corners[i]);
  };
  const Point normal = cross(edge(0), edge(1));
  add_wall(normal);
  add_wall(-1.0 * normal);
  for (int i = 0; i < 3; ++i) add_wall(cross(edge(i), normal));
  return enclosure;
}

}  // namespace graze::detail
