#include "scene/broad/packed_tree.hpp"

#include <algorithm>
#include <vector>

#include "scene/broad/box_pack.hpp"

namespace graze::detail {
namespace {

struct Sited {
  Point center;
  std::uint32_t item;
};

int longest_axis(std::span<const Sited> sites) {
  Bounds all;
  for (const Sited& site : sites) all.include(site.center);
  return greatest_axis(all.size());
}

/// Cuts near the middle, but between whole subtrees.
void order_by_halves(std::span<Sited> sites) {
  if (sites.size() <= pack_size) return;
  std::size_t subtree = pack_size;
  while (subtree * pack_size < sites.size()) subtree *= pack_size;
  const std::size_t cut = (sites.size() + subtree - 1) / subtree / 2 * subtree;
  const int axis = longest_axis(sites);
  std::nth_element(
      sites.begin(), sites.begin() + cut, sites.end(),
      [axis](const Sited& a, const Sited& b) { return a.center[axis] < b.center[axis]; });
  order_by_halves(sites.first(cut));
  order_by_halves(sites.subspan(cut));
}

}  // namespace

void put_in_spatial_order(std::span<std::uint32_t> items, std::span<const Bounds> boxes) {
  std::vector<Sited> sites;
  sites.reserve(items.size());
  for (const std::uint32_t item : items) sites.push_back({boxes[item].min + boxes[item].max, item});
  order_by_halves(sites);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = sites[i].item;
}

}  // namespace graze::detail
