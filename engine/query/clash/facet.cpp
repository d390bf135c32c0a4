#include "query/clash/facet.hpp"

#include <algorithm>

namespace graze::detail::clash {
namespace {

Point offset_from_segment(const Point& start, const Point& end, const Point& point) {
  const Point edge = end - start;
  const double square = dot(edge, edge);
  const double share = square > 0 ? std::clamp(dot(point - start, edge) / square, 0.0, 1.0) : 0;
  return point - start - share * edge;
}

}  // namespace

Facet::Facet(const Triangle& triangle) {
  const auto squared_edge = [&](int i) {
    const Point edge = triangle[(i + 1) % 3] - triangle[i];
    return dot(edge, edge);
  };
  int first = squared_edge(1) > squared_edge(0) ? 1 : 0;
  if (squared_edge(2) > squared_edge(first)) first = 2;
  origin_ = triangle[first];
  const Point base = triangle[(first + 1) % 3] - origin_;
  const Point side = triangle[(first + 2) % 3] - origin_;
  axes_ = frame_spanning(base, side);
  base_ = length(base);
  apex_ = {std::clamp(dot(axes_[0], side), 0.0, base_), std::max(dot(axes_[1], side), 0.0), 0};
  const auto slope = [&](double sign, double run) {
    const double size = length({run, apex_[1], 0});
    return size > 0 ? (1 / size) * Point{sign * apex_[1], run, 0} : Point{sign, 0, 0};
  };
  slopes_ = {slope(-1, apex_[0]), slope(1, base_ - apex_[0])};
}

Point Facet::own_point(const Point& point) const { return times(axes_, point - origin_); }

double Facet::overhang(const Point& own) const {
  return std::max({-own[1], dot(slopes_[0], own - apex_), dot(slopes_[1], own - apex_)});
}

Point Facet::own_offset(const Point& own) const {
  if (own[1] <= 0) return {own[0] - std::clamp(own[0], 0.0, base_), own[1], own[2]};
  if (overhang(own) < 0) return {0, 0, own[2]};
  const Point left = offset_from_segment({}, apex_, own);
  const Point right = offset_from_segment({base_, 0, 0}, apex_, own);
  return dot(left, left) < dot(right, right) ? left : right;
}

Point Facet::offset_to(const Point& point) const {
  const Point offset = own_offset(own_point(point));
  return offset[0] * axes_[0] + offset[1] * axes_[1] + offset[2] * axes_[2];
}

double Facet::distance_to(const Point& point, double limit) const {
  const Point own = own_point(point);
  return std::max(std::abs(own[2]), overhang(own)) >= limit ? limit : length(own_offset(own));
}

bool Facet::may_come_within(const Polygon& polygon, double reach) const {
  unsigned beyond_for_all = ~0U;
  for (const Point& corner : polygon) {
    const Point own = own_point(corner);
    beyond_for_all &= unsigned{own[2] > reach} | unsigned{own[2] < -reach} << 1 |
                      unsigned{own[1] < -reach} << 2 |
                      unsigned{dot(slopes_[0], own - apex_) > reach} << 3 |
                      unsigned{dot(slopes_[1], own - apex_) > reach} << 4;
    if (beyond_for_all == 0) return true;
  }
  return false;
}

Facet::Prism Facet::prism(double height, double margin) const {
  const auto plane = [&](const Point& normal, double offset) {
    return Plane{normal, dot(normal, origin_) + offset};
  };
  const auto side = [&](const Point& slope) {
    return plane(slope[0] * axes_[0] + slope[1] * axes_[1], dot(slope, apex_) + margin);
  };
  return {plane(axes_[2], height),
          plane(-1.0 * axes_[2], height),
          plane(-1.0 * axes_[1], margin),
          side(slopes_[0]),
          side(slopes_[1]),
          plane(-1.0 * axes_[0], margin),
          plane(axes_[0], base_ + margin)};
}

}  // namespace graze::detail::clash
