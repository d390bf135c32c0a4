#include "robot/check/float_bounds.hpp"

#include "robot/model/rigid.hpp"

namespace graze::detail::robot {

void BoxLanes::set(int lane, const FloatBox& box) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) rotation[i][j][lane] = box.rotation[i][j];
    shift[i][lane] = box.shift[i];
    low[i][lane] = box.low[i];
    high[i][lane] = box.high[i];
  }
  rounding[lane] = box.rounding;
}

FloatBox FloatScale::box(const OrientedBounds& bounds, double side) const {
  const Placement inverse = inverted(bounds.frame);
  FloatBox box{};
  double finite_sides = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) box.rotation[i][j] = static_cast<float>(inverse.rotation[i][j]);
    box.shift[i] = (*this)(inverse.translation[i]);
    box.low[i] = (*this)(bounds.box.min[i]);
    box.high[i] = (*this)(bounds.box.max[i]);
    for (const double end : {bounds.box.min[i], bounds.box.max[i]})
      finite_sides += std::isfinite(end) ? std::abs(end) : 0;
  }
  // The transpose of a skewed rotation is not quite its inverse.
  const double skewed =
      bounds.frame.skew > 0x1p-40 ? 8 * bounds.frame.skew * bounds.box.reach() : 0;
  const double slack = place_slack * (norm1(inverse.translation) + finite_sides) + skewed +
                       length_slack * std::abs(bounds.rounding);
  box.rounding = (*this)(bounds.rounding + side * slack);
  return box;
}

BallPack FloatScale::balls(std::span<const BoundingBall> balls, double side) const {
  BallPack pack;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const auto& [center, radius] = balls[lane < balls.size() ? lane : 0];
    pack.x[lane] = (*this)(center.x);
    pack.y[lane] = (*this)(center.y);
    pack.z[lane] = (*this)(center.z);
    pack.radius[lane] = (*this)(radius + side * length_slack * (radius + norm1(center)));
  }
  return pack;
}

Slabs FloatScale::slabs(FunctionRef<double(const Point&)> height, const BoundingBall& ball,
                        const Placement& frame) const {
  const double slack = length_slack * (ball.radius + norm1(ball.center));
  Slabs packs;
  for (std::size_t i = 0; i < packs.size() * lane_count; ++i) {
    // From the middle of a cube of 3 x 3 x 3 cells to the last 13, which are opposite the first.
    const int cell = 14 + static_cast<int>(i % 13);
    const int x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
    const Point normal = unit_or_x(frame.rotated(Point(x, y, z)));
    const double high = height(normal), low = -height(-normal);
    SlabPack& pack = packs[i / lane_count];
    for (int axis = 0; axis < 3; ++axis)
      pack.normal[axis][i % lane_count] = static_cast<float>(normal[axis]);
    pack.middle[i % lane_count] = (*this)((high + low) / 2);
    pack.half[i % lane_count] = (*this)((high - low) / 2 + slack);
  }
  return packs;
}

}  // namespace graze::detail::robot
