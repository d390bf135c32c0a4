#pragma once

// The libraries take turns on each workload, round after round, so that a busy spell of the
// machine falls on all of them alike.

#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// The arguments of a library's program: `WORKLOADS RESULTS FILTER WORKLOAD_NUMBER ROUND`.
struct Turn {
  Turn(int argc, char** argv)
      : workloads(argc == 6
                      ? argv[1]
                      : throw std::runtime_error("expected WORKLOADS RESULTS FILTER NUMBER ROUND")),
        results(argv[2]),
        filter(argv[3]),
        entry(workloads.entries().at(std::stoul(argv[4]))),
        is_first(std::stoul(argv[5]) == 1) {}

  bool selects(WorkloadKind kind, const std::string& measure) const {
    return kind == entry.kind && is_selected(filter, measure, entry.name);
  }

  WorkloadStore workloads;
  ResultStore results;
  std::string filter;
  WorkloadEntry entry;
  bool is_first;  ///< The first round replaces what an earlier run left.
};

/// The processor time of this thread, which leaves out any time in which others had the core.
inline double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The best figure so far of one contender, in one setting.
struct Standing {
  std::string contender;
  double figure = 0;
};

/// Whether a peer's setting is too far behind to decide its row's ratio, and so needs no further
/// turn. That is twice behind another peer, or a tenth behind another setting of its own. Graze is
/// not among `peers`, and never sits out.
inline bool sits_out(const Standing& one, const std::vector<Standing>& peers) {
  if (std::ranges::count(peers, one.contender, &Standing::contender) == 0) return false;
  return std::ranges::any_of(peers, [&](const Standing& other) {
    return one.figure > (other.contender == one.contender ? 1.1 : 2) * other.figure;
  });
}

}  // namespace graze::bench
