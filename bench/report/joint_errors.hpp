#pragma once

#include "harness/records.hpp"

namespace graze::bench {

/// The worst of any joint after any step. They come from the bodies' poses alone, so that every
/// engine is judged alike.
struct JointErrors {
  double gap = 0;         ///< Between a joint's anchors on its two bodies.
  double past_limit = 0;  ///< In radians.
};

JointErrors joint_errors(const Pile& pile, const Trajectory& trajectory);

}  // namespace graze::bench
