#pragma once

// A shaft that spins in a close bore passes every triangle of the wall with every one of its own,
// and a ball in its socket likewise. But turning keeps the distance from the axis and from the
// pivot, so whatever lies in different shells about those cannot meet until the bodies drift.

#include <cstdint>
#include <optional>
#include <vector>

#include "hierarchy/tree.hpp"
#include "query/motion/mesh_hit.hpp"

namespace graze::detail {

/// A range of distances from a line or a point.
struct Shell {
  double inner, outer;
};

struct MeshShells {
  std::vector<Shell> of_triangle, of_box;
};

/// A line or a point that two bodies share at time 0, and that each then takes along.
class Hub {
 public:
  enum class Kind { axis, pivot };

  /// Empty if
  /// the bodies drift too fast beside their turning for shells to help.
  static std::optional<Hub> between(const Trajectory& a, const MovingMesh& b, Kind kind,
                                    const ImpactTolerance& tolerance);

  MeshShells shells_of(const MovingMesh& mesh) const;
  Shell shell_of(const MovingPiece& piece) const;

  /// What lies in these shells stays clear until this time.
  double clear_until(const Shell& a, const Shell& b) const;

 private:
  Point away(const Point& point) const;

  Point center_{};
  Point axis_{};  // A unit vector, or zero for a point.
  double drift_speed_ = 0;
  double drift_acceleration_ = 0;
  double margin_ = 0;
};

}  // namespace graze::detail
