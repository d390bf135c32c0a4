// A patch is a set of triangles joined by edges that just two of them use, which fixes how they
// face relative to each other. Each patch follows its majority. Where more than two triangles share
// an edge and do not balance, whole patches are then turned over.

#include "mesh/sides.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "mesh/cavities.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {
namespace {

using Sides = std::vector<std::int8_t>;

int imbalance_of(std::span<const EdgeUse> edge, const Sides& sides) {
  int sum = 0;
  for (const EdgeUse& use : edge) sum += use.direction * sides[use.triangle];
  return sum;
}

/// Turns patches while that lowers the total imbalance of the edges between them: first the patch
/// that mends the largest share of its rim, and of equals the smallest.
class Balancer {
 public:
  Balancer(std::span<const EdgeUse> uses, const WoundGroups& patches)
      : sizes_(patches.sides.size()) {
    for (const std::uint32_t patch : patches.group_of) ++sizes_[patch];
    for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
      if (edge.size() == 2) return;
      std::map<std::uint32_t, int> runs;
      for (const EdgeUse& use : edge)
        runs[patches.group_of[use.triangle]] += use.direction * patches.sides[use.triangle];
      Seam& seam = seams_.emplace_back(Seam{imbalance_of(edge, patches.sides), 0, {}});
      for (const auto& [patch, run] : runs) {
        if (run == 0) continue;
        seam.patches.push_back(patch);
        seam.longest_run = std::max(seam.longest_run, std::abs(run));
        rims_[patch].runs.push_back({seams_.size() - 1, run});
      }
    });
    for (const auto& rim : rims_) consider(rim.first);
    while (!queue_.empty()) {
      const Rank rank = queue_.extract(queue_.begin()).value();
      const std::uint32_t patch = std::get<2>(rank);
      if (rank == rank_of(patch)) turn(patch);
    }
  }

  bool is_turned(std::uint32_t patch) const {
    const auto rim = rims_.find(patch);
    return rim != rims_.end() && rim->second.is_turned;
  }

 private:
  struct Seam {
    /// An imbalance beyond what one turn can mend ranks the patches as any larger one does.
    int felt_imbalance() const { return std::clamp(imbalance, -2 * longest_run, 2 * longest_run); }

    int imbalance;
    int longest_run;
    std::vector<std::uint32_t> patches;
  };
  struct Run {
    std::size_t seam;
    int count;  // Signed by direction.
  };
  struct Rim {
    std::vector<Run> runs;
    bool is_turned = false;
  };
  using Rank = std::tuple<double, std::uint32_t, std::uint32_t>;  // Change, size, patch.

  Rank rank_of(std::uint32_t patch) const {
    double change = 0;
    double length = 0;
    for (const auto& [seam, count] : rims_.at(patch).runs) {
      const int imbalance = seams_[seam].imbalance;
      change += std::abs(imbalance - 2 * count) - std::abs(imbalance);
      length += std::abs(count);
    }
    return {change / length, sizes_[patch], patch};
  }

  void consider(std::uint32_t patch) {
    if (const Rank rank = rank_of(patch); std::get<0>(rank) < 0) queue_.insert(rank);
  }

  void turn(std::uint32_t patch) {
    Rim& rim = rims_.at(patch);
    rim.is_turned = !rim.is_turned;
    std::set<std::uint32_t> neighbours{patch};
    for (auto& [index, count] : rim.runs) {
      Seam& seam = seams_[index];
      const int before = seam.felt_imbalance();
      seam.imbalance -= 2 * count;
      count = -count;
      if (seam.felt_imbalance() != before)
        neighbours.insert(seam.patches.begin(), seam.patches.end());
    }
    for (const std::uint32_t neighbour : neighbours) consider(neighbour);
  }

  std::vector<std::uint32_t> sizes_;
  std::vector<Seam> seams_;
  std::map<std::uint32_t, Rim> rims_;
  std::set<Rank> queue_;  // A rank that has changed since it was added is passed over.
};

std::vector<std::uint32_t> unbalanced_triangles(std::span<const EdgeUse> uses, const Sides& sides) {
  std::vector<std::uint32_t> triangles;
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    if (imbalance_of(edge, sides) != 0) triangles.push_back(edge.front().triangle);
  });
  return triangles;
}

void clear_unbalanced_shells(std::span<const EdgeUse> uses, Sides& sides) {
  DisjointSets shells(sides.size());
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    for (const EdgeUse& use : edge) shells.join(use.triangle, edge.front().triangle);
  });
  for (const std::uint32_t t : unbalanced_triangles(uses, sides)) sides[shells.least(t)] = 0;
  for (std::uint32_t t = 0; t < sides.size(); ++t) {
    if (sides[shells.least(t)] == 0) sides[t] = 0;
  }
}

}  // namespace

WoundGroups WindingJoiner::by_majority(std::span<const double> weights) {
  WoundGroups groups{std::vector<std::uint32_t>(weights.size()), Sides(weights.size())};
  std::vector<double> votes(weights.size());
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    const std::uint32_t face = faces_.least(2 * i);
    groups.group_of[i] = face / 2;
    groups.sides[i] = face % 2 == 0 ? 1 : -1;
    votes[face / 2] += groups.sides[i] * weights[i];
  }
  for (std::uint32_t i = 0; i < weights.size(); ++i)
    groups.sides[i] *= votes[groups.group_of[i]] < 0 ? -1 : 1;
  return groups;
}

WoundGroups patches_of(std::span<const EdgeUse> uses, std::size_t triangles) {
  WindingJoiner joiner(triangles);
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    if (edge.size() == 2)
      joiner.join(edge[0].triangle, edge[1].triangle, edge[0].direction == edge[1].direction);
  });
  return joiner.by_majority(std::vector<double>(triangles, 1));
}

std::vector<std::int8_t> triangle_sides(const IndexedMesh& mesh) {
  const TriangleMesh merged = welded(mesh.published());
  const std::vector<EdgeUse> uses = edge_uses(merged);
  Sides sides(mesh.triangles.size(), 1);
  if (!unbalanced_triangles(uses, sides).empty()) {
    const WoundGroups patches = patches_of(uses, sides.size());
    const Balancer balancer(uses, patches);
    for (std::size_t t = 0; t < sides.size(); ++t)
      sides[t] = balancer.is_turned(patches.group_of[t]) ? -patches.sides[t] : patches.sides[t];
    clear_unbalanced_shells(uses, sides);
  }
  turn_false_cavities(merged, uses, sides);
  return sides;
}

}  // namespace graze::detail
