#include "tree/proximity/feature_sieve.hpp"

#include <algorithm>

#include "tree/proximity/side_sieve.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

void run_feature_sieve(const SieveTask& task, std::vector<FeaturePair>& pairs) {
  const auto frames = task.listed.frames();
  SideSieve sieves[2] = {{task, 0, frames[0], pairs}, {task, 1, frames[1], pairs}};
  // No less than the hypotenuse of the two.
  const double farthest = std::max(task.most_gap, task.most_depth) + task.most_depth / 2;
  for (const NearLeaves& pair : task.listed.pairs) {
    if (pair.least_distance > farthest + task.listed.moved) continue;
    for (SideSieve& sieve : sieves) {
      sieve.take(pair);
      sieve.sift_corners();
    }
    sieves[pair.larger_side(frames[0])].sift_ridges();
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_feature_sieve);

void sift_features(const SieveTask& task, std::vector<FeaturePair>& pairs) {
  HWY_DYNAMIC_DISPATCH(run_feature_sieve)(task, pairs);
}

}  // namespace graze::detail
#endif
