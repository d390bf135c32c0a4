#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "mesh/seal/rim.hpp"
#include "mesh/sides.hpp"

namespace graze::detail {
namespace {

double length_of(std::span<const Point> vertices, const RimEdge& edge) {
  return length(vertices[edge.to] - vertices[edge.from]);
}

/// Joins the patches that meet two at a seam, those with the longest agreement first, so that a few
/// edges that were zipped by chance are outvoted.
WoundGroups join_neighbours(std::span<const Point> vertices, std::span<const RimEdge> rim,
                            std::span<const double> areas) {
  using PatchPair = std::pair<std::uint32_t, std::uint32_t>;
  std::map<PatchPair, double> agreement;
  for_each_seam(rim, [&](std::span<const RimEdge> seam) {
    if (seam.size() != 2) return;
    agreement[{seam[0].patch, seam[1].patch}] -=
        seam[0].direction() * seam[1].direction() * length_of(vertices, seam[0]);
  });
  std::vector<std::pair<PatchPair, double>> votes(agreement.begin(), agreement.end());
  std::ranges::stable_sort(votes, {}, [](const auto& vote) { return -std::abs(vote.second); });

  WindingJoiner joiner(areas.size());
  for (const auto& [patches, vote] : votes) {
    if (!joiner.are_joined(patches.first, patches.second))
      joiner.join(patches.first, patches.second, vote < 0);
  }
  return joiner.by_majority(areas);
}

/// The seams at which three or more groups meet, and what turning or dropping one does to them.
class Junctions {
 public:
  Junctions(std::span<const Point> vertices, std::vector<RimEdge> group_rim) {
    cancel_opposite_edges(group_rim);
    for_each_seam(group_rim, [&](std::span<const RimEdge> seam) {
      // A group does not part itself, so such a seam is only an accident of zipping.
      if (seam.size() < 3 || seam.front().patch == seam.back().patch) return;
      Junction& junction = junctions_.emplace_back(Junction{length_of(vertices, seam[0]), 0});
      for (const RimEdge& edge : seam) {
        junction.imbalance += edge.direction();
        runs[edge.patch][junctions_.size() - 1] += edge.direction();
      }
    });
  }

  /// How much of the group's junctions, by length, is mended if its sign changes by `step`.
  /// Junctions that are short beside its area say nothing about a whole group.
  double share_mended(std::uint32_t group, double area, int step) const {
    double mended = 0, whole = 0;
    for (const auto& [index, run] : runs.at(group)) {
      const auto& [size, imbalance] = junctions_[index];
      mended += size * (std::abs(imbalance) - std::abs(imbalance + step * run));
      whole += size * std::abs(run);
    }
    return whole > std::sqrt(area) / 8 ? mended / whole : 0;
  }

  void change(std::uint32_t group, int step) {
    for (const auto& [index, run] : runs.at(group)) junctions_[index].imbalance += step * run;
  }

  /// By group and junction: how often it runs one way, less the other.
  std::map<std::uint32_t, std::map<std::size_t, int>> runs;

 private:
  struct Junction {
    double length;
    int imbalance;
  };
  std::vector<Junction> junctions_;
};

}  // namespace

std::vector<std::int8_t> orient_patches(std::span<const Point> vertices,
                                        std::span<const RimEdge> rim,
                                        std::span<const double> patch_areas) {
  auto [group_of, sides] = join_neighbours(vertices, rim, patch_areas);
  std::vector<double> group_areas(sides.size());
  for (std::size_t patch = 0; patch < sides.size(); ++patch)
    group_areas[group_of[patch]] += patch_areas[patch];
  std::vector<RimEdge> group_rim;
  group_rim.reserve(rim.size());
  for (const auto& [from, to, patch] : rim) {
    group_rim.push_back(sides[patch] > 0 ? RimEdge{from, to, group_of[patch]}
                                         : RimEdge{to, from, group_of[patch]});
  }

  // A partition is smaller than the walls that it joins, so small groups get the first chance.
  Junctions junctions(vertices, std::move(group_rim));
  std::vector<std::uint32_t> order;
  order.reserve(junctions.runs.size());
  for (const auto& entry : junctions.runs) order.push_back(entry.first);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t group) { return group_areas[group]; });
  std::vector<std::int8_t> signs(sides.size(), 1);
  for (const std::uint32_t group : order) {
    const double by_turning = junctions.share_mended(group, group_areas[group], -2);
    const double by_dropping = junctions.share_mended(group, group_areas[group], -1);
    if (std::max(by_turning, by_dropping) <= 0.5) continue;
    signs[group] = by_turning > by_dropping ? -1 : 0;
    junctions.change(group, signs[group] - 1);
  }
  for (std::size_t patch = 0; patch < sides.size(); ++patch)
    sides[patch] = static_cast<std::int8_t>(sides[patch] * signs[group_of[patch]]);
  return std::move(sides);
}

}  // namespace graze::detail
