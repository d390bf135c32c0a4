#include "convex/hull/hull.hpp"

#include <numeric>

#include "convex/hull/hull_surface.hpp"

namespace graze::detail {
namespace convex {
namespace {

// Beyond this the corners alone would not give distances their accuracy, and all points are used.
constexpr double max_excess = 1e-11;
// What the support table loses to rounding over its levels, as a fraction of the reach.
constexpr double table_error = 128 * epsilon;

double round_middle(double low, double high) {
  if (low == high) return low;
  const double steps_per_unit = 64 * unit_scale(high - low);
  return std::round(std::midpoint(low, high) * steps_per_unit) / steps_per_unit;
}

/// Fills in the points, corners first, and the triangles.
void adopt_surface(HullData& hull, const std::vector<Point>& given, const HullSurface& surface) {
  constexpr std::uint32_t unplaced = ~std::uint32_t{0};
  std::vector<std::uint32_t> places(given.size(), unplaced);
  hull.points.reserve(given.size());
  for (const std::uint32_t corner : surface.corners) {
    places[corner] = static_cast<std::uint32_t>(hull.points.size());
    hull.points.push_back(given[corner]);
  }
  hull.corner_count = hull.points.size();
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (places[i] == unplaced) hull.points.push_back(given[i]);
  }
  for (const auto& [a, b, c] : surface.triangles) {
    hull.triangles.push_back({places[a], places[b], places[c]});
  }
}

}  // namespace

}  // namespace convex

HullData::HullData(std::vector<Point> given) : bounds(bounds_of(given)) {
  using namespace convex;
  std::ranges::sort(given);
  given.erase(std::unique(given.begin(), given.end()), given.end());
  const HullSurface surface = hull_surface(given);
  adopt_surface(*this, given, surface);

  const auto middle = [&](int i) { return round_middle(bounds.min[i], bounds.max[i]); };
  centre = {middle(0), middle(1), middle(2)};
  const bool corners_suffice = surface.excess <= max_excess;
  std::vector<Point> offsets(corners_suffice ? corner_count : points.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = points[i] - centre;
  reach = norm1(*std::ranges::max_element(offsets, {}, norm1));
  slack = (table_error + (corners_suffice ? 2 * surface.excess : 0)) * reach;
  table = SupportTable(std::move(offsets));
}

}  // namespace graze::detail
