#pragma once

#include <cstddef>
#include <vector>

#include "clash/clash_parts.hpp"
#include "graze/clash.hpp"

namespace graze::cli {

struct ListedPair {
  std::size_t a, b;  ///< In the parts. Of a `contained` pair, `a` is the inner one.
  Clash clash;
};

/// The verdicts on all the pairs of an assembly.
struct ClashCheck {
  /// Runs on TBB's threads. The parts must outlive the check.
  ClashCheck(const std::vector<AssemblyPart>& assembly_parts, const ClashOptions& options);

  std::size_t count_of(Verdict verdict) const;
  std::size_t clash_count() const { return pairs.size() - count_of(Verdict::touching); }

  const std::vector<AssemblyPart>& parts;
  Aabb<3> bounds;
  double tolerance, clearance;
  std::vector<ListedPair> pairs;  ///< Worst first.
};

}  // namespace graze::cli
