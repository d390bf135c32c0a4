#include "clash/clash_check.hpp"

#include <algorithm>
#include <tuple>

#include "common/parallel_map.hpp"
#include "common/progress.hpp"
#include "graze/scene.hpp"

namespace graze::cli {
namespace {

std::vector<Scene::Pair> pairs_near(const std::vector<AssemblyPart>& parts, double reach) {
  Scene scene;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    scene.add(parts[i].shape, parts[i].pose, {.id = i, .padding = reach / 2});
  }
  return scene.overlapping_pairs();
}

/// Clashes come first, and within a verdict the deepest or nearest.
auto severity(const ListedPair& pair) {
  const Clash& clash = pair.clash;
  return std::tuple(clash.verdict == Verdict::touching, clash.verdict, clash.distance, pair.a,
                    pair.b);
}

}  // namespace

ClashCheck::ClashCheck(const std::vector<AssemblyPart>& assembly_parts, const ClashOptions& options)
    : parts(assembly_parts), clearance(options.clearance) {
  DefaultTolerance rounding;
  double coarsest_text = 0;
  for (const AssemblyPart& part : parts) {
    rounding.add(part.shape, part.pose);
    coarsest_text = std::max(coarsest_text, part.text_rounding);
  }
  bounds = rounding.bounds();
  tolerance = options.tolerance.value_or(rounding.value() + 2 * coarsest_text);

  const std::vector<Scene::Pair> near = pairs_near(parts, std::max(tolerance, clearance));
  Progress progress("Checking pairs", near.size());
  const auto clashes = parallel_map(near.size(), [&](std::size_t i) {
    const AssemblyPart &a = parts[near[i].a.id], &b = parts[near[i].b.id];
    auto clash = check_clash(a.shape, a.pose, b.shape, b.pose,
                             {tolerance, clearance, a.text_rounding + b.text_rounding});
    progress.advance();
    return clash;
  });
  for (std::size_t i = 0; i < near.size(); ++i) {
    if (!clashes[i]) continue;
    ListedPair& pair = pairs.emplace_back(ListedPair{near[i].a.id, near[i].b.id, *clashes[i]});
    if (pair.clash.verdict == Verdict::contained && !pair.clash.a_is_inner) {
      std::swap(pair.a, pair.b);
      pair.clash.a_is_inner = true;
    }
  }
  std::ranges::sort(pairs, {}, severity);
}

std::size_t ClashCheck::count_of(Verdict verdict) const {
  return std::ranges::count(pairs, verdict,
                            [](const ListedPair& pair) { return pair.clash.verdict; });
}

}  // namespace graze::cli
