#pragma once

// A shaft that spins in a close bore passes every triangle of the wall with every one of its own,
// and so does a ball in its socket, or a block on a floor. But such motion keeps the distance from
// an axis, a pivot or a plane, so what lies in different shells about that cannot meet until the
// bodies drift.

#include <cstdint>
#include <optional>
#include <vector>

#include "query/motion/mesh_hit.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// A range of distances from a line or a point, or of heights over a plane.
struct Shell {
  double inner, outer;
};

struct MeshShells {
  std::vector<Shell> of_triangle, of_box;
};

/// A line, a point or a plane that two bodies share at time 0, and that each then takes along.
class Hub {
 public:
  enum class Kind { plane, axis, pivot };

  /// `normal` is a plane's, at time 0. Empty if the bodies drift too fast for shells to help.
  static std::optional<Hub> between(const Trajectory& a, const MovingMesh& b, Kind kind,
                                    const Point& normal, const ImpactTolerance& tolerance);

  MeshShells shells_of(const MovingMesh& mesh) const;
  Shell shell_of(const MovingPiece& piece) const;

  /// What lies in these shells stays clear until this time.
  double clear_until(const Shell& a, const Shell& b) const;

 private:
  /// From a line or a point.
  Point away(const Point& point) const;
  Shell shell_of(const Triangle& triangle) const;

  bool is_plane_ = false;
  Point center_{};
  Point axis_{};  // A unit vector along the line or across the plane, or zero for a point.
  double drift_speed_ = 0;
  double drift_acceleration_ = 0;
  double margin_ = 0;
};

}  // namespace graze::detail
