#pragma once

// Rules out the pairs of pieces that are surely free, in lanes of floats: first by one ball for
// each part, and then by the part's eight and its slabs.

#include "base/function_ref.hpp"
#include "robot/check/layout.hpp"

namespace graze::detail::robot {

/// The motion from one placement of the frames to another. Each point stays near its chord: at
/// every time it is within a stray of where it would be if it went evenly along that.
struct Stride {
  const Placement* start;
  const double* strays;                                             // By part, in the world.
  FunctionRef<double(const Part& a, const Part& b)> stray_between;  // Of `a` in the frame of `b`.
};

struct CullJob {
  const Layout& layout;
  const PairSet& pairs;
  const Placement* frames;  // At the end of the stride, if there is one.
  BallPack* scratch;        // Room for two packs for every eight parts.
  /// Gets each pair that may not be free, and returns true to stop.
  FunctionRef<bool(PiecePair)> take;
  const Stride* stride = nullptr;
  bool stops_at_hit = false;  // At a pair that is surely not free at `frames`.
  double margin = 0;          // Adds to the clearances.
  bool is_literal = false;    // See `Layout::pairs_with`.
  /// Two spheres may be left out if two others of the same owners are surely nearer.
  bool is_for_nearest = false;
};

/// Returns whether it stopped.
bool cull(const CullJob& job);

}  // namespace graze::detail::robot
