#pragma once

#include <hwy/targets.h>

#include <cstdlib>

namespace graze::bench {

/// Carries out `scripts/bench --avx2`.
inline void apply_vector_limit() {
  // Highway gives better targets lower bits.
  if (std::getenv("GRAZE_BENCH_AVX2") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);
}

}  // namespace graze::bench
