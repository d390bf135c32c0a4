#pragma once

#include <vector>

#include "dynamics/engine.hpp"
#include "graze/model.hpp"

namespace graze::bench {

/// The bundled scene `bowl` for 100 rings. For more, its bowl and its lattice grow in proportion.
Pile make_pile(int rings);

/// Judges any engine's state in the same way, on the true meshes.
class PileJudge {
 public:
  explicit PileJudge(const Pile& pile);

  /// The greatest depth between two bodies.
  double overlap(const std::vector<RingState>& rings) const;

 private:
  Model ring_, bowl_;
};

}  // namespace graze::bench
