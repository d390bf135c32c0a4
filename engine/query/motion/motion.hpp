#pragma once

#include "geometry/trajectory.hpp"
#include "graze/motion.hpp"

namespace graze::detail {

Trajectory trajectory_of(const Motion& motion);

void check_impact_options(const ImpactOptions& options);

}  // namespace graze::detail
