#include "query/depth/cells.hpp"

#include <algorithm>

namespace graze::detail::depth {

CellSearch::CellSearch(MoveSpace& space, double clearance)
    : space_(space), clearance_(clearance), cells_{{0, 0, 0}} {
  queue_.push({0, 0});
}

double CellSearch::lower_bound() const {
  return queue_.empty() ? least_left_out_ : std::min(least_left_out_, queue_.top().bound);
}

std::optional<Opening> CellSearch::next(double limit, std::size_t work) {
  const std::size_t end = space_.work() + work;
  for (std::size_t own_work = 0;
       !queue_.empty() && queue_.top().bound < limit && space_.work() + own_work < end;
       ++own_work) {
    const auto [bound, cell] = queue_.top();
    queue_.pop();
    const std::optional<Point> move = shortest_in(cell);
    if (!move) continue;
    if (length(*move) > bound) {
      queue_.push({length(*move), cell});
      continue;
    }
    std::optional<Fork> fork = known_fork_at(*move);
    if (!fork) fork = new_fork_at(*move);
    if (!fork) {
      least_left_out_ = std::min(least_left_out_, length(*move));
      return opening_of(cell, *move);
    }
    split(cell, *move, *fork, limit);
  }
  return std::nullopt;
}

std::optional<Point> CellSearch::shortest_in(std::size_t cell) {
  // Neighbouring triangles share walls. A thin slab between the two sides of one keeps a cell from
  // being both in front of it and behind.
  const double turned = 2 * clearance_ - std::abs(clearance_) / 2;
  cell_walls_.clear();
  for (; cell != 0; cell = cells_[cell].parent) {
    cell_walls_.push_back(walls_[cells_[cell].wall]);
    for (std::size_t i = cells_[cell].first_wall; i < cells_[cell].wall; ++i)
      cell_walls_.push_back({-walls_[i].normal, -walls_[i].offset - turned});
  }
  return shortest_move(cell_walls_, clearance_);
}

Opening CellSearch::opening_of(std::size_t cell, const Point& move) const {
  Opening opening{move, {}};
  for (; cell != 0; cell = cells_[cell].parent) opening.walls.push_back(walls_[cells_[cell].wall]);
  return opening;
}

std::optional<CellSearch::Fork> CellSearch::known_fork_at(const Point& move) const {
  std::optional<Fork> found;
  double greatest = least_shortfall();
  for (const Fork& fork : forks_) {
    double depth = fork.is_complete ? infinity : -infinity;
    for (std::size_t i = fork.begin; i < fork.end && depth > greatest; ++i)
      depth = std::min(depth, walls_[i].shortfall(move));
    if (depth <= greatest) continue;
    greatest = depth;
    found = fork;
  }
  return found;
}

std::optional<CellSearch::Fork> CellSearch::new_fork_at(const Point& move) {
  const Hardest hardest = deepest(space_.obstacles_at(move), move);
  if (hardest.way.length <= least_shortfall()) return std::nullopt;
  const std::size_t begin = walls_.size();
  const bool is_complete = hardest.obstacle->list_walls(move, walls_);
  std::stable_sort(
      walls_.begin() + static_cast<std::ptrdiff_t>(begin), walls_.end(),
      [&](const Wall& p, const Wall& q) { return p.shortfall(move) < q.shortfall(move); });
  return forks_.emplace_back(Fork{begin, walls_.size(), is_complete});
}

void CellSearch::split(std::size_t cell, const Point& move, const Fork& fork, double limit) {
  for (std::size_t i = fork.begin; i < fork.end; ++i) {
    // The cell is convex and `move` is its shortest, so a step within it is at least sideways.
    const double step = walls_[i].shortfall(move) + clearance_;
    const double bound = std::sqrt(squared(move) + step * step);
    if (bound >= limit || !fork.is_complete) least_left_out_ = std::min(least_left_out_, bound);
    if (bound >= limit) continue;
    queue_.push({bound, cells_.size()});
    cells_.push_back({cell, fork.begin, i});
  }
}

}  // namespace graze::detail::depth
