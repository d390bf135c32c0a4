#pragma once

// A search asks about many moves that lie close together, and the triangles that block one often
// block the next. Trying those first spares a walk, and changes no answer.

#include <vector>

#include "query/depth/body.hpp"

namespace graze::detail::depth {

/// Always for the same two models.
class Blockers {
 public:
  /// Whether any two triangles meet, with b after the move.
  bool do_surfaces_meet(const Member& a, const Member& b, const Point& move);

 private:
  struct Blocker {
    Triangle a;
    Triangle b;  // Turned, but not yet translated.
  };

  class Collector;

  std::vector<Bounds> bounds_;  // About those of the moves that each blocks.
  std::vector<Blocker> blockers_;
};

}  // namespace graze::detail::depth
