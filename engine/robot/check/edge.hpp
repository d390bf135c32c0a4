#pragma once

// Proves a straight edge in joint space free. docs/methods/robots.md derives the bounds.

#include <optional>
#include <span>

#include "robot/check/workspace.hpp"

namespace graze::detail::robot {

struct BlockedPair {
  double time;
  PiecePair pair;
};

// Both take configurations that have been checked, and throw `Error` if a joint turns too far.

bool is_edge_free(const Layout& layout, Workspace& space, std::span<const double> from,
                  std::span<const double> to);
std::optional<BlockedPair> first_blocked_pair(const Layout& layout, Workspace& space,
                                              std::span<const double> from,
                                              std::span<const double> to);

}  // namespace graze::detail::robot
