#pragma once

// Branch and bound. A free move is in front of some wall of every obstacle, so an obstacle that
// holds the shortest move of a cell splits the rest of the cell in one part for each wall. Taken
// shortest first, the cells lead to the shortest move of all. That is quick where the overlap is no
// deeper than a few triangles.

#include <cstddef>
#include <optional>
#include <queue>
#include <vector>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

class CellSearch {
 public:
  /// With a negative clearance, moves may enter obstacles by that much.
  CellSearch(MoveSpace& space, double clearance);

  /// The next move that no obstacle holds, if there is one below `limit` within this much work.
  /// It may still leave one solid inside another.
  std::optional<Opening> next(double limit, std::size_t work);

  /// No shorter move is free.
  double lower_bound() const;

 private:
  /// The walls of one obstacle, in `walls_`, nearest first.
  struct Fork {
    std::size_t begin, end;
    bool is_complete;
  };
  /// The part of the parent that is in front of one wall of a fork and behind those before it.
  struct Cell {
    std::size_t parent, first_wall, wall;
  };
  struct Waiting {
    bool operator<(const Waiting& other) const {
      return bound != other.bound ? bound > other.bound : cell < other.cell;
    }
    double bound;
    std::size_t cell;
  };

  std::optional<Point> shortest_in(std::size_t cell);
  Opening opening_of(std::size_t cell, const Point& move) const;
  std::optional<Fork> known_fork_at(const Point& move) const;
  std::optional<Fork> new_fork_at(const Point& move);
  void split(std::size_t cell, const Point& move, const Fork& fork, double limit);
  double least_shortfall() const { return std::abs(clearance_) / 4 - clearance_; }

  MoveSpace& space_;
  double clearance_;
  std::vector<Wall> walls_, cell_walls_;
  std::vector<Fork> forks_;
  std::vector<Cell> cells_;
  std::priority_queue<Waiting> queue_;
  double least_left_out_ = infinity;  // Bounds the moves that are in no waiting cell.
};

}  // namespace graze::detail::depth
