#include "tree/build/forest.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "mesh/bundles.hpp"
#include "mesh/sample.hpp"
#include "tree/build/build.hpp"

namespace graze::detail {
namespace {

using TriangleGroup = std::vector<std::uint32_t>;

// Clusters are sought in a grid over the normalised frame, with the origin amid a cell.
constexpr int cells_per_unit = 256;

/// So few trees result that a query may try every pair of them.
std::size_t least_cluster(std::size_t triangles) {
  return std::max<std::size_t>(64, static_cast<std::size_t>(std::sqrt(triangles)));
}

/// A triangle in a normalised frame.
struct Footprint {
  Footprint(const Triangle& corners, const ModelFrame& frame)
      : place(frame.normalised(corners[0])),
        size(frame.inverse_scale *
             std::max(norm1(corners[1] - corners[0]), norm1(corners[2] - corners[0]))) {}

  /// Whether it is no larger than the padding of a box there, or than the least model that a query
  /// tells from a point: docs/methods/exactness.md.
  bool is_blurred() const { return size < 0x1p-18 * norm1(place) + 0x1p-22; }

  int cell() const {
    int key = 0;
    for (const double x : {place.x, place.y, place.z})
      key = 4 * cells_per_unit * key + static_cast<int>(std::lround((x + 1) * cells_per_unit));
    return key;
  }

  Point place;
  double size;
};

bool sample_is_blurred(const IndexedMesh& mesh, const ModelFrame& frame) {
  std::size_t blurred = 0;
  for_each_sample(mesh.triangles.size(), [&](std::uint32_t i) {
    blurred += Footprint(mesh.triangle(i), frame).is_blurred() ? sample_stride : 0;
  });
  return 2 * blurred >= least_cluster(mesh.triangles.size());
}

/// Takes out of `group` the small triangles of each cell that has a cluster of blurred ones.
std::vector<TriangleGroup> take_clusters(const IndexedMesh& mesh, TriangleGroup& group) {
  const std::size_t least = least_cluster(group.size());
  if (group.size() <= least) return {};
  const ModelFrame frame(IndexedMesh(mesh, group));
  std::unordered_map<int, std::size_t> blurred;
  for (const std::uint32_t triangle : group) {
    const Footprint print(mesh.triangle(triangle), frame);
    if (print.is_blurred()) ++blurred[print.cell()];
  }
  std::erase_if(blurred, [&](const auto& cell) { return cell.second < least; });

  std::vector<TriangleGroup> clusters;
  std::unordered_map<int, std::size_t> cluster_of;
  TriangleGroup rest;
  for (const std::uint32_t triangle : group) {
    const Footprint print(mesh.triangle(triangle), frame);
    if (print.size * cells_per_unit > 1 || !blurred.contains(print.cell())) {
      rest.push_back(triangle);
      continue;
    }
    const auto [entry, is_new] = cluster_of.try_emplace(print.cell(), clusters.size());
    if (is_new) clusters.emplace_back();
    clusters[entry->second].push_back(triangle);
  }
  // No frame resolves a mesh that is one point.
  if (rest.empty() && clusters.size() == 1) return {};
  group = std::move(rest);
  return clusters;
}

std::vector<TriangleGroup> parted_by_scale(const IndexedMesh& mesh, TriangleGroup triangles) {
  std::vector<TriangleGroup> groups;
  groups.push_back(std::move(triangles));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (TriangleGroup& cluster : take_clusters(mesh, groups[i]))
      groups.push_back(std::move(cluster));
  }
  std::erase(groups, TriangleGroup{});
  std::ranges::reverse(groups);
  return groups;
}

std::vector<Tree> trees_of(const IndexedMesh& mesh, const std::vector<TriangleGroup>& groups,
                           bool oriented) {
  std::vector<Tree> trees;
  trees.reserve(groups.size());
  for (const TriangleGroup& group : groups) {
    trees.push_back(build_tree(IndexedMesh(mesh, group), oriented));
    for (Packet& packet : trees.back().packets) {
      for (std::uint32_t& triangle : packet.triangle) triangle = group[triangle];
    }
  }
  return trees;
}

}  // namespace

std::vector<Tree> build_forest(const IndexedMesh& mesh, std::vector<std::uint32_t> triangles,
                               bool oriented) {
  return trees_of(mesh, parted_by_scale(mesh, std::move(triangles)), oriented);
}

std::vector<Tree> forest_if_needed(const IndexedMesh& mesh, const Copies& copies,
                                   const Tree& whole) {
  const bool has_bundles = may_have_bundles(mesh);
  if (copies.empty() && !has_bundles && !sample_is_blurred(mesh, whole.frame)) return {};
  TriangleGroup rest = copies.originals(mesh.triangles.size());
  std::vector<TriangleGroup> groups;
  if (has_bundles) groups = take_bundles(mesh, rest, least_cluster(rest.size()));
  const bool is_plain = copies.empty() && groups.empty();
  for (TriangleGroup& group : parted_by_scale(mesh, std::move(rest)))
    groups.push_back(std::move(group));
  if (is_plain && groups.size() == 1) return {};
  return trees_of(mesh, groups, whole.is_oriented());
}

}  // namespace graze::detail
