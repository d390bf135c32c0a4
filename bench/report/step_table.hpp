#pragma once

#include <string>

#include "harness/records.hpp"

namespace graze::bench {

/// The piles that `filter` selects, as Markdown under a heading. Empty if none was run.
std::string step_table(const WorkloadStore& workloads, const ResultStore& results,
                       const std::string& filter);

}  // namespace graze::bench
