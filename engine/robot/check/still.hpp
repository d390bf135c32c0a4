#pragma once

// The queries on one configuration. Each takes its frames.

#include <optional>
#include <span>
#include <vector>

#include "robot/check/workspace.hpp"

namespace graze::detail::robot {

bool are_frames_free(const Layout& layout, Workspace& space, const Placement* frames);

/// The first pair of the layout's standing ones that is not free.
std::optional<PiecePair> find_standing_block(const Layout& layout);

std::vector<RobotPair> blocked_pairs(const Layout& layout, Workspace& space,
                                     const Placement* frames);

std::vector<RobotDistance> near_pairs(const Layout& layout, Workspace& space,
                                      const Placement* frames, double limit,
                                      const DepthOptions& depth);

/// Adds the derivatives of a separation of two pieces, one for each variable.
void add_gradient(const Chain& chain, const Placement* frames, const Piece& a, const Piece& b,
                  const ConvexSeparation& separation, std::span<double> gradient);

std::vector<bool> covered_points(const Layout& layout, const Placement* frames,
                                 std::span<const Vec3> points, double margin);

}  // namespace graze::detail::robot
