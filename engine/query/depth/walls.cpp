// Seidel's method: where the best move so far breaks a wall, the next best lies on that wall.

#include "query/depth/walls.hpp"

namespace graze::detail::depth {
namespace {

// Walls that meet at a smaller angle are parallel but for rounding.
constexpr double least_sine = 0x1p-44;

class WallSolver {
 public:
  WallSolver(std::span<const Wall> walls, double clearance)
      : walls_(walls), clearance_(clearance), slack_(std::abs(clearance) / 8) {}

  std::optional<Point> in_space() const {
    std::optional<Point> move = Point{0, 0, 0};
    for (std::size_t i = 0; i < walls_.size() && move; ++i) {
      if (lack(i, *move) > slack_) move = on_wall(i);
    }
    return move;
  }

 private:
  double lack(std::size_t wall, const Point& move) const {
    return walls_[wall].shortfall(move) + clearance_;
  }

  std::optional<Point> on_wall(std::size_t wall) const {
    const Point& normal = walls_[wall].normal;
    const Point foot = (walls_[wall].offset + clearance_) * normal;
    std::optional<Point> move = foot;
    for (std::size_t i = 0; i < wall && move; ++i) {
      if (lack(i, *move) <= slack_) continue;
      const Point crease = convex::stable_cross(normal, walls_[i].normal);
      const double sine = length(crease);
      if (sine < least_sine) return std::nullopt;
      const Point along = crease / sine;
      move = on_line(foot + (lack(i, foot) / sine) * cross(along, normal), along, i);
    }
    return move;
  }

  /// `foot` is the line's nearest point to the origin. The first `count` walls apply.
  std::optional<Point> on_line(const Point& foot, const Point& along, std::size_t count) const {
    Point move = foot;
    double heading = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double missing = lack(i, move);
      if (missing <= slack_) continue;
      const double rate = dot(walls_[i].normal, along);
      if (std::abs(rate) < least_sine || rate * heading < 0) return std::nullopt;
      heading = rate;
      move = move + (missing / rate) * along;
    }
    for (std::size_t i = 0; i < count && heading != 0; ++i) {
      if (lack(i, move) > slack_) return std::nullopt;
    }
    return move;
  }

  std::span<const Wall> walls_;
  double clearance_, slack_;
};

}  // namespace

std::optional<Point> shortest_move(std::span<const Wall> walls, double clearance) {
  return WallSolver(walls, clearance).in_space();
}

}  // namespace graze::detail::depth
