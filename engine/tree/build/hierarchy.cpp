#include "tree/build/hierarchy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "base/parallel.hpp"

namespace graze::detail {
namespace {

Moments triangle_moments(const Triangle& corners, const ModelFrame& frame) {
  const Point u = frame.inverse_scale * (corners[1] - corners[0]);
  const Point v = frame.inverse_scale * (corners[2] - corners[0]);
  const Point mean = frame.normalised(corners[0]) + (1.0 / 3) * (u + v);
  Moments moments;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    moments.mean[i] = static_cast<float>(mean[i]);
    moments.covariance[i] = static_cast<float>((u[i] * (u[i] - v[i]) + v[i] * v[i]) * (1.0 / 18));
    moments.covariance[3 + i] =
        static_cast<float>((u[i] * (2 * u[j] - v[j]) + v[i] * (2 * v[j] - u[j])) * (1.0 / 36));
  }
  // The small terms give collapsed triangles a say where there are no others.
  const Point normal = cross(u, v);
  moments.weight = std::sqrt(static_cast<float>(dot(normal, normal))) +
                   0x1p-4F * moments.squared_radius() + 0x1p-80F;
  return moments;
}

/// Orders `items` down to the leaves, and appends each split's first size, depth first.
void split_down(std::span<SplitItem> items, const SplitRules& rules, int depth,
                std::vector<std::uint32_t>& first_sizes) {
  if (items.size() <= rules.leaf_size) return;
  const bool must_halve =
      depth + static_cast<int>(std::bit_width(items.size())) >= max_tree_depth - 1;
  const std::size_t size = must_halve ? items.size() / 2 : split(items, rules);
  first_sizes.push_back(static_cast<std::uint32_t>(size));

  const auto split_first = [&] { split_down(items.first(size), rules, depth + 1, first_sizes); };
  if (items.size() <= parallel_build_size) {
    split_first();
    split_down(items.subspan(size), rules, depth + 1, first_sizes);
    return;
  }
  std::vector<std::uint32_t> later_sizes;
  run_both(split_first, [&] { split_down(items.subspan(size), rules, depth + 1, later_sizes); });
  first_sizes.insert(first_sizes.end(), later_sizes.begin(), later_sizes.end());
}

void add_groups(std::uint32_t begin, std::uint32_t end, std::size_t leaf_size,
                const std::uint32_t*& first_size, std::vector<Hierarchy::Group>& groups) {
  const std::size_t index = groups.size();
  groups.push_back({begin, end, 0, {}});
  if (end - begin <= leaf_size) return;
  const std::uint32_t middle = begin + *first_size++;
  add_groups(begin, middle, leaf_size, first_size, groups);
  groups[index].second_child = static_cast<std::uint32_t>(groups.size());
  add_groups(middle, end, leaf_size, first_size, groups);
}

}  // namespace

Hierarchy::Hierarchy(const IndexedMesh& mesh, const ModelFrame& frame, std::size_t leaf_size,
                     bool oriented, BuildEffort effort) {
  const auto count = static_cast<std::uint32_t>(mesh.triangles.size());
  const std::size_t moment_count = effort == BuildEffort::full ? count : 0;
  const auto moments = std::make_unique_for_overwrite<Moments[]>(moment_count);
  const auto items = std::make_unique_for_overwrite<SplitItem[]>(count);
  for_each_index(count, parallel_build_size, [&](std::uint32_t i) {
    if (effort == BuildEffort::quick) {
      const auto& [a, b, c] = mesh.triangles[i];
      const Point mean =
          frame.normalised((1.0 / 3) * (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]));
      items[i] = {
          {static_cast<float>(mean.x), static_cast<float>(mean.y), static_cast<float>(mean.z), 0},
          i};
      return;
    }
    moments[i] = triangle_moments(mesh.triangle(i), frame);
    const Float3& mean = moments[i].mean;
    items[i] = {{mean[0], mean[1], mean[2], std::sqrt(std::abs(moments[i].squared_radius()))}, i};
  });

  std::vector<std::uint32_t> first_sizes;
  split_down({items.get(), count}, {{moments.get(), moment_count}, leaf_size, oriented}, 0,
             first_sizes);
  order.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) order[i] = items[i].triangle;

  groups.reserve(2 * first_sizes.size() + 1);
  const std::uint32_t* first_size = first_sizes.data();
  add_groups(0, count, leaf_size, first_size, groups);
  if (effort == BuildEffort::quick) return;
  for (Group& group : groups) {
    if (!group.is_leaf()) continue;
    // The order of the leaves is not that of the mesh.
    for (std::size_t i = group.begin + 32; i < std::min<std::size_t>(group.end + 32, count); ++i)
      __builtin_prefetch(&moments[order[i]].covariance);
    Moments sum = moments[order[group.begin]];
    for (const std::uint32_t triangle : triangles(group).subspan(1))
      sum = merged(sum, moments[triangle]);
    group.moments = sum;
  }
  merge_moments();
}

void Hierarchy::merge_moments() {
  for (std::size_t i = groups.size(); i-- > 0;) {
    Group& group = groups[i];
    if (!group.is_leaf())
      group.moments = merged(groups[i + 1].moments, groups[group.second_child].moments);
  }
}

}  // namespace graze::detail
