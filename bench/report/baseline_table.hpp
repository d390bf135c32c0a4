#pragma once

#include <string>

#include "harness/records.hpp"

namespace graze::bench {

/// For each measure that `filter` selects, this build of Graze beside another, as Markdown.
std::string baseline_table(const WorkloadStore& workloads, const ResultStore& ours,
                           const ResultStore& baseline, const std::string& filter);

}  // namespace graze::bench
