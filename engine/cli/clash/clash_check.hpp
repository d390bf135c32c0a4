#pragma once

#include <cstddef>
#include <vector>

#include "clash/clash_parts.hpp"
#include "graze/assembly.hpp"
#include "graze/clash_file.hpp"

namespace graze::cli {

struct ListedPair : ClashReport::Pair {
  /// Whether it makes the check fail.
  bool is_new_clash() const { return clash.verdict != Verdict::touching && !is_accepted; }

  bool is_accepted = false;
  bool is_outgrown = false;  ///< It was accepted, and has become worse.
};

/// The verdicts on all the pairs of an assembly.
struct ClashCheck {
  /// Runs on TBB's threads.
  ClashCheck(std::vector<AssemblyPart> assembly_parts, AssemblyOptions options);

  /// Marks the clashes that the list covers, and moves them behind the others.
  void accept(const std::vector<AcceptedClash>& list);

  /// Neither of these counts accepted pairs.
  std::size_t count_of(Verdict verdict) const;
  std::size_t clash_count() const { return pairs.size() - count_of(Verdict::touching) - accepted; }

  std::vector<AssemblyPart> parts;
  Aabb<3> bounds;
  double tolerance, clearance;
  std::vector<ListedPair> pairs;  ///< Worst first.
  bool has_accepted_list = false;
  std::size_t accepted = 0;  ///< The clashes that the list covers.
  std::size_t outgrown = 0;  ///< Those that it names, but that have become worse.
  std::size_t stale = 0;     ///< Its entries that name no clash.
};

}  // namespace graze::cli
