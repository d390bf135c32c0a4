#include "shape/hull_extent.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// A pass over all corners takes less time than six searches do, unless there are very many.
Bounds turned_hull_bounds_in_lanes(const Matrix& rotation, const HullData& hull) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::CappedTag<double, 8> tag;
  constexpr std::size_t width = hn::MaxLanes(tag), most_vectors = 32;
  const std::size_t count = hull.table.size();
  Bounds box;
  if (count < width || count > most_vectors * width) {
    for (int i = 0; i < 3; ++i) {
      box.max[i] = dot(rotation[i], hull.points[hull.table.farthest(rotation[i])]);
      box.min[i] = dot(rotation[i], hull.points[hull.table.farthest(-rotation[i])]);
    }
    return box;
  }
  static_assert(sizeof(Point) == 3 * sizeof(double));
  const auto* numbers = reinterpret_cast<const double*>(hull.points.data());
  auto low_x = hn::Set(tag, beyond_space), low_y = low_x, low_z = low_x;
  auto high_x = hn::Set(tag, -beyond_space), high_y = high_x, high_z = high_x;
  for (std::size_t first = 0; first < count; first += width) {
    hn::Vec<decltype(tag)> x, y, z;
    hn::LoadInterleaved3(tag, numbers + 3 * std::min(first, count - width), x, y, z);
    const auto widen = [&](const Point& row, auto& low, auto& high) HWY_ATTR {
      const auto along =
          hn::Set(tag, row.x) * x + hn::Set(tag, row.y) * y + hn::Set(tag, row.z) * z;
      low = hn::Min(low, along);
      high = hn::Max(high, along);
    };
    widen(rotation[0], low_x, high_x);
    widen(rotation[1], low_y, high_y);
    widen(rotation[2], low_z, high_z);
  }
  const auto least = [&](auto lanes) HWY_ATTR { return hn::GetLane(hn::MinOfLanes(tag, lanes)); };
  const auto most = [&](auto lanes) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(tag, lanes)); };
  return {{least(low_x), least(low_y), least(low_z)}, {most(high_x), most(high_y), most(high_z)}};
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(turned_hull_bounds_in_lanes);

Bounds turned_hull_bounds(const Matrix& rotation, const HullData& hull) {
  return HWY_DYNAMIC_DISPATCH(turned_hull_bounds_in_lanes)(rotation, hull);
}

}  // namespace graze::detail
#endif
