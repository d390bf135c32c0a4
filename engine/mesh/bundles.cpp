#include "mesh/bundles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "mesh/sample.hpp"

namespace graze::detail {
namespace {

double least_altitude(const Triangle& t) {
  const double longest =
      std::max({squared(t[1] - t[0]), squared(t[2] - t[1]), squared(t[0] - t[2])});
  return longest > 0 ? std::sqrt(squared(cross(t[1] - t[0], t[2] - t[0])) / longest) : 0;
}

/// Names the cell that holds the centroid, in a grid about as fine as the triangle is wide. Its
/// walls avoid round numbers, on which bundles tend to lie. 0 for a collapsed triangle.
std::uint64_t bundle_cell(const Triangle& triangle) {
  const double width = least_altitude(triangle);
  if (width < 0x1p-400) return 0;
  constexpr std::uint64_t exponent_bits = 0x7ff0000000000000;
  std::uint64_t hash = std::bit_cast<std::uint64_t>(1.37 * width) & exponent_bits;
  const Point place = (triangle[0] + triangle[1] + triangle[2]) / (3 * std::bit_cast<double>(hash));
  for (const double x : {place.x, place.y, place.z})
    hash = scrambled(scrambled(hash) ^ std::bit_cast<std::uint64_t>(std::floor(x + 0.381966)));
  return hash | 1;
}

}  // namespace

std::optional<Triangle> aligned_with(const Triangle& leader, Triangle triangle, double leeway) {
  const double reach = leeway * least_altitude(leader) / 4;
  for (int k = 0; k < 3; ++k) {
    int match = k;
    while (match < 3 && squared(triangle[match] - leader[k]) >= reach * reach) ++match;
    if (match == 3) return std::nullopt;
    std::swap(triangle[k], triangle[match]);
  }
  return triangle;
}

/// Three in one cell, since every face of a two-sided mesh may come twice.
bool may_have_bundles(const IndexedMesh& mesh) {
  // Copying first lets the loads, which all miss the cache, overlap.
  std::vector<Triangle> sample;
  sample.reserve(mesh.triangles.size() / sample_stride);
  for_each_sample(mesh.triangles.size(),
                  [&](std::uint32_t i) { sample.push_back(mesh.triangle(i)); });
  std::vector<std::uint64_t> cells(sample.size());
  std::ranges::transform(sample, cells.begin(), bundle_cell);
  std::erase(cells, 0);
  std::ranges::sort(cells);
  for (std::size_t i = 2; i < cells.size(); ++i) {
    if (cells[i] == cells[i - 2]) return true;
  }
  return false;
}

std::vector<std::vector<std::uint32_t>> take_bundles(const IndexedMesh& mesh,
                                                     std::vector<std::uint32_t>& triangles,
                                                     std::size_t fewest) {
  // This keeps the time linear where a cell is crowded with triangles that are not alike.
  constexpr std::size_t most_leaders = 32;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_cell;
  by_cell.reserve(triangles.size());
  for (const std::uint32_t t : triangles) by_cell.emplace_back(bundle_cell(mesh.triangle(t)), t);
  std::ranges::sort(by_cell);

  std::vector<std::vector<std::uint32_t>> bundles;
  std::vector<bool> is_taken(mesh.triangles.size());
  for (std::size_t begin = 0, end = 0; begin < by_cell.size(); begin = end) {
    while (end < by_cell.size() && by_cell[end].first == by_cell[begin].first) ++end;
    if (end - begin < fewest || by_cell[begin].first == 0) continue;
    std::vector<std::vector<std::uint32_t>> groups;
    for (std::size_t i = begin; i < end; ++i) {
      const std::uint32_t t = by_cell[i].second;
      const auto group = std::ranges::find_if(groups, [&](const auto& members) {
        return aligned_with(mesh.triangle(members[0]), mesh.triangle(t)).has_value();
      });
      if (group != groups.end()) {
        group->push_back(t);
      } else if (groups.size() < most_leaders) {
        groups.push_back({t});
      }
    }
    for (std::vector<std::uint32_t>& members : groups) {
      if (members.size() < fewest) continue;
      for (const std::uint32_t t : members) is_taken[t] = true;
      bundles.push_back(std::move(members));
    }
  }
  std::erase_if(triangles, [&](std::uint32_t t) { return is_taken[t]; });
  return bundles;
}

}  // namespace graze::detail
