#include "convex/hull/support_table.hpp"

#include <numeric>
#include <utility>

namespace graze::detail::convex {
namespace {

// A face of the map reaches a little past the cube's, so that no direction rounds off its edge.
constexpr double face_reach = 1 + 0x1p-20;
constexpr unsigned max_resolution = 128;
constexpr std::size_t cells_per_point = 3;
// The lists of a prism of many sides hardly shrink with their cells, so their total is bounded.
constexpr std::size_t entries_per_point = 64;
constexpr std::size_t max_entries = std::size_t{1} << 28;

/// The list of cell `i` is `indices[starts[i]]` up to `indices[starts[i + 1]]`.
struct CubeMap {
  unsigned resolution;
  std::vector<std::uint32_t> starts{0}, indices{};

  std::size_t cell_count() const { return std::size_t{6} * resolution * resolution; }
  std::span<const std::uint32_t> list(std::size_t cell) const {
    return {indices.data() + starts[cell], indices.data() + starts[cell + 1]};
  }
};

/// A point's heights along the four corner directions of a cell.
struct Contender {
  std::array<double, 4> heights;
  std::uint32_t index;

  bool covers(const Contender& other) const {
    int corners = 0;
    for (int i = 0; i < 4; ++i) corners += int{heights[i] >= other.heights[i]};
    return corners == 4;
  }
  double total() const { return heights[0] + heights[1] + heights[2] + heights[3]; }
};

/// Drops each point that another matches at all four corners, and so throughout the cell.
void keep_uncovered(std::vector<Contender>& contenders) {
  constexpr std::size_t max_rivals = 12;
  for (std::size_t i = 0; i < std::min(contenders.size(), max_rivals); ++i) {
    const auto rest = contenders.begin() + static_cast<std::ptrdiff_t>(i);
    std::iter_swap(rest, std::ranges::max_element(rest, contenders.end(), {}, &Contender::total));
    const auto is_covered = [&](const Contender& other) { return rest->covers(other); };
    contenders.erase(std::remove_if(rest + 1, contenders.end(), is_covered), contenders.end());
  }
}

/// Splits each cell in four.
CubeMap subdivided(const CubeMap& coarse, const std::vector<Point>& points) {
  const unsigned side = 2 * coarse.resolution;
  const auto border = [side](unsigned i) { return face_reach * (2.0 * i / side - 1); };
  CubeMap fine{side};
  std::vector<Contender> contenders;
  for (unsigned cell = 0; cell < fine.cell_count(); ++cell) {
    const unsigned column = cell % side, row = cell / side % side, face = cell / side / side;
    const unsigned axis = face / 2;
    const double left = border(column), right = border(column + 1);
    const double bottom = border(row), top = border(row + 1);
    contenders.clear();
    for (const std::uint32_t index : coarse.list((face * side + row) / 2 * side / 2 + column / 2)) {
      const Point& p = points[index];
      const double major = face % 2 == 0 ? p[axis] : -p[axis];
      const double u = p[(axis + 1) % 3], v = p[(axis + 2) % 3];
      const auto height = [&](double x, double y) { return major + x * u + y * v; };
      contenders.push_back(
          {{height(left, bottom), height(right, bottom), height(left, top), height(right, top)},
           index});
    }
    keep_uncovered(contenders);
    for (const Contender& contender : contenders) fine.indices.push_back(contender.index);
    fine.starts.push_back(static_cast<std::uint32_t>(fine.indices.size()));
  }
  return fine;
}

CubeMap build_cube_map(const std::vector<Point>& points) {
  CubeMap map{1};
  for (std::size_t face = 0; face < map.cell_count(); ++face) {
    map.indices.resize(map.indices.size() + points.size());
    std::iota(map.indices.begin() + map.starts.back(), map.indices.end(), 0U);
    map.starts.push_back(static_cast<std::uint32_t>(map.indices.size()));
  }
  while (map.resolution < max_resolution && map.cell_count() < cells_per_point * points.size() &&
         map.indices.size() < std::min(entries_per_point * points.size(), max_entries)) {
    map = subdivided(map, points);
  }
  return map;
}

}  // namespace

SupportTable::SupportTable(std::vector<Point> points) : points_(std::move(points)) {
  Point half{};
  for (const Point& p : points_) {
    const Point size = magnitudes(p);
    half = {std::max(half.x, size.x), std::max(half.y, size.y), std::max(half.z, size.z)};
  }
  const auto fraction = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  const double longest = max_norm(half);
  aspect_ = {fraction(half.x, longest), fraction(half.y, longest), fraction(half.z, longest)};

  std::vector<Point> in_cube;
  in_cube.reserve(points_.size());
  for (const Point& p : points_) {
    in_cube.emplace_back(fraction(p.x, half.x), fraction(p.y, half.y), fraction(p.z, half.z));
  }
  const CubeMap map = build_cube_map(in_cube);
  resolution_ = map.resolution;
  cells_per_unit_ = 0.5 * resolution_ / face_reach;

  tail_starts_.push_back(0);
  for (std::size_t cell = 0; cell < map.cell_count(); ++cell) {
    const std::span<const std::uint32_t> list = map.list(cell);
    const auto at = [&](std::size_t i) { return list[std::min(i, list.size() - 1)]; };
    for (std::size_t i = 0; i < list.size(); i += 4) {
      (i == 0 ? heads_ : tails_).push_back({at(i), at(i + 1), at(i + 2), at(i + 3)});
    }
    tail_starts_.push_back(static_cast<std::uint32_t>(tails_.size()));
  }
}

}  // namespace graze::detail::convex
