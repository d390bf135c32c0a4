#include "clash/clash_check.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "common/progress.hpp"

namespace graze::cli {
namespace {

/// The same for either order of the names. A name's key holds no line end.
std::string pair_key(const std::string& a, const std::string& b) {
  const std::string first = name_key(a), second = name_key(b);
  return first < second ? first + '\n' + second : second + '\n' + first;
}

}  // namespace

ClashCheck::ClashCheck(std::vector<AssemblyPart> assembly_parts, AssemblyOptions options)
    : parts(std::move(assembly_parts)), clearance(options.clearance) {
  const bool has_two_sets = std::any_of(parts.begin(), parts.end(),
                                        [](const AssemblyPart& part) { return part.is_against; });
  std::vector<ClashPart> placed;
  placed.reserve(parts.size());
  for (const AssemblyPart& part : parts) {
    const std::uint32_t checked = part.is_checked ? 1 : 0, against = part.is_against ? 1 : 0;
    placed.push_back({part.shape, part.pose, checked + 2 * against,
                      has_two_sets ? 2 * checked + against : all_groups});
  }
  std::optional<Progress> progress;
  options.on_start = [&](std::size_t count) { progress.emplace("Checking pairs", count); };
  options.on_pair = [&] { progress->advance(); };

  const ClashReport report = check_assembly(placed, options);
  bounds = report.bounds;
  tolerance = report.tolerance;
  for (const std::size_t surface : report.surfaces) parts[surface].has_inside = false;
  for (const ClashReport::Pair& pair : report.pairs) pairs.push_back({pair});
}

void ClashCheck::accept(const std::vector<AcceptedClash>& list) {
  std::map<std::string, std::vector<ClashAllowance>> allowances;
  for (const AcceptedClash& entry : list) {
    allowances[pair_key(entry.a, entry.b)].push_back(entry.allowance);
  }
  has_accepted_list = true;
  stale = list.size();
  std::vector<ListedPair> front, behind;
  for (ListedPair& pair : pairs) {
    if (pair.is_new_clash()) {
      const auto& named = allowances[pair_key(parts[pair.a].name, parts[pair.b].name)];
      for (const ClashAllowance& allowance : named) {
        pair.is_accepted = pair.is_accepted || allowance.covers(pair.clash, tolerance);
      }
      stale -= named.size();
      pair.is_outgrown = !named.empty() && !pair.is_accepted;
      if (!named.empty()) ++(pair.is_accepted ? accepted : outgrown);
    }
    (pair.is_new_clash() ? front : behind).push_back(pair);
  }
  pairs = std::move(front);
  for (const ListedPair& pair : behind) pairs.push_back(pair);
}

std::size_t ClashCheck::count_of(Verdict verdict) const {
  return std::count_if(pairs.begin(), pairs.end(), [&](const ListedPair& pair) {
    return pair.clash.verdict == verdict && !pair.is_accepted;
  });
}

}  // namespace graze::cli
