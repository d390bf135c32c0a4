#include "dynamics/solver/active_set.hpp"

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// Of blocks, for each triple. With more than this, Newton's factor of the bodies is the cheaper.
constexpr std::size_t most_products = 48;
constexpr std::uint32_t no_triple = ~std::uint32_t{0};

/// `sum + u v'`.
Matrix plus_products(const Matrix& sum, const Matrix& u, const Matrix& v) {
  return {sum[0] + times(v, u[0]), sum[1] + times(v, u[1]), sum[2] + times(v, u[2])};
}

/// Whether a contact's point that bears no load would close by more than the precision.
bool closes_point(const Island& island, double precision) {
  for (const Block& block : island.blocks) {
    if (block.is_pinned) continue;
    const auto velocity_of = [&](std::size_t side, const Point& arm) {
      const MassRoots& roots = island.masses[block.bodies[side]];
      const Six& x = island.x[block.bodies[side]];
      return roots.velocity(x) + cross(roots.spin(x), arm);
    };
    for (PointRows& point : island.points_of(block)) {
      point.impulses = {};
      const Point parting = velocity_of(1, point.arm_b) - velocity_of(0, point.arm_a);
      if (point.targets.x - dot(point.axes[0], parting) > precision * block.tolerance) return true;
    }
  }
  return false;
}

}  // namespace

ActiveSet::Triple& ActiveSet::add_triple(const Island& island, const Block& block) {
  std::uint32_t first = count_;
  for (const std::uint32_t body : block.bodies) {
    if (!island.is_free(body)) continue;
    first_of_[body] = std::min(first_of_[body], count_);
    first = std::min(first, first_of_[body]);
  }
  if (count_ == triples_.size()) triples_.emplace_back();
  Triple& added = triples_[count_];
  added.block = &block;
  added.first = first;
  added.start = entry_count_ - first;
  const std::size_t width = count_++ - first;
  entry_count_ += width;
  products_ += width * width / 2;
  return added;
}

void ActiveSet::add_pin(const Island& island, const Block& block) {
  Triple& added = add_triple(island, block);
  added.pin = &island.points[block.first_point];
  double diagonal = block.point_softness();
  for (std::size_t side = 0; side < 2; ++side) {
    const MassRoots& roots = island.masses[block.bodies[side]];
    const Point arm = side == 0 ? -added.pin->arm_a : added.pin->arm_b;
    const Point x = cross(roots.angular[0], arm);
    const Point y = cross(roots.angular[1], arm);
    const Point z = cross(roots.angular[2], arm);
    added.angular[side] = {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
    diagonal += roots.linear * roots.linear;
  }
  added.diagonal = {diagonal, diagonal, diagonal};
  added.impulses = added.pin->targets;
}

void ActiveSet::set_row(Triple& triple, std::size_t i, Row& row) {
  triple.rows[i] = &row;
  for (std::size_t side = 0; side < 2; ++side) {
    const Six& part = row.jacobian[side];
    triple.linear[side][i] = {part[0], part[1], part[2]};
    triple.angular[side][i] = {part[3], part[4], part[5]};
  }
  triple.diagonal[i] = row.softness;
  triple.impulses[i] = row.target;
}

/// Sets `x` from the held rows' impulses. Returns false if friction bears load, or the factor would
/// be too wide.
bool ActiveSet::choose(const Island& island) {
  first_of_.resize(std::max(first_of_.size(), island.x.size()));
  for (const std::uint32_t body : island.bodies) {
    first_of_[body] = no_triple;
    island.x[body] = {};
  }
  held_.clear();
  entry_count_ = products_ = count_ = 0;
  has_bounds_ = is_pushed_ = has_contact_points_ = false;
  for (const Block& block : island.blocks) {
    if (block.coupling != Block::uncoupled) return false;
    if (block.is_pinned) add_pin(island, block);
    has_contact_points_ |= !block.is_pinned && block.first_point != block.end_point;
    std::size_t filled = 0;
    for (std::uint32_t i = block.first; i < block.end; i += island.rows[i].size) {
      Row& row = island.rows[i];
      if (row.size > 1 || row.load != 0) {
        if (radius_of(&row) > 0) return false;
        for (Row& part : island.rows.subspan(i, row.size)) part.impulse = 0;
      } else if (row.impulse > row.low && row.impulse < row.high && row.weight > 0) {
        has_bounds_ |= !row.is_equality();
        if (filled % 3 == 0) {
          Triple& added = add_triple(island, block);
          added.pin = nullptr;
          added.rows = {};
          added.linear = added.angular = {};
          added.diagonal = {1, 1, 1};
          added.impulses = {};
        }
        set_row(triples_[count_ - 1], filled++ % 3, row);
      } else {
        held_.push_back({&row, &block});
        if (row.impulse == 0) continue;
        is_pushed_ = true;
        island.push(block, row, row.impulse, island.x);
      }
    }
  }
  if (products_ > most_products * count_) return false;
  entries_.resize(std::max(entries_.size(), entry_count_));
  return true;
}

/// The block of J J' that has the rows of `u` and the columns of `v`.
Matrix ActiveSet::coupling(const Island& island, const Triple& u, const Triple& v) {
  Matrix sum{};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::uint32_t body = u.block->bodies[side];
    if (body != v.block->bodies[0] && body != v.block->bodies[1]) continue;
    const std::size_t other = body == v.block->bodies[0] ? 0 : 1;
    sum = plus_products(sum, u.angular[side], v.angular[other]);
    const double root = island.masses[body].linear;
    if (u.pin != nullptr && v.pin != nullptr) {
      for (std::size_t i = 0; i < 3; ++i) sum[i][i] += (side == other ? root : -root) * root;
      continue;
    }
    const auto linear_of = [&](const Triple& triple, std::size_t own) -> Matrix {
      if (triple.pin == nullptr) return triple.linear[own];
      const double along = own == 0 ? -root : root;
      return {{{along, 0, 0}, {0, along, 0}, {0, 0, along}}};
    };
    sum = plus_products(sum, linear_of(u, side), linear_of(v, other));
  }
  return sum;
}

/// Takes from the targets what `x` already gives.
void ActiveSet::discount(const Island& island) {
  for (Triple& own : triples()) {
    for (std::size_t side = 0; side < 2; ++side) {
      const std::uint32_t body = own.block->bodies[side];
      const Six& x = island.x[body];
      const Point linear = own.pin == nullptr
                               ? times(own.linear[side], {x[0], x[1], x[2]})
                               : (side == 0 ? -1 : 1) * island.masses[body].velocity(x);
      own.impulses = own.impulses - (linear + times(own.angular[side], {x[3], x[4], x[5]}));
    }
  }
}

/// Also substitutes forward. Returns false for rows that depend on each other.
bool ActiveSet::factor(const Island& island) {
  if (is_pushed_) discount(island);
  for (std::uint32_t i = 0; i < count_; ++i) {
    Triple& own = triples_[i];
    for (std::uint32_t j = own.first; j < i; ++j) {
      const Triple& other = triples_[j];
      Matrix sum = coupling(island, own, other);
      for (std::uint32_t k = std::max(own.first, other.first); k < j; ++k) {
        for (std::size_t row = 0; row < 3; ++row)
          sum[row] = sum[row] - times(entries_[other.start + k], entries_[own.start + k][row]);
      }
      entries_[own.start + j] = {other.factor.forward(sum[0]), other.factor.forward(sum[1]),
                                 other.factor.forward(sum[2])};
    }
    Symmetric sum{own.diagonal, {}};
    const auto products = [](const Matrix& u, const Matrix& v) {
      return Symmetric::of([&](int row, int column) { return dot(u[row], v[column]); });
    };
    for (const Matrix& part : own.angular) sum = sum + products(part, part);
    for (std::size_t side = 0; side < 2 && own.pin == nullptr; ++side)
      sum = sum + products(own.linear[side], own.linear[side]);
    const Point weights = sum.diagonal;
    Point targets = own.impulses;
    for (std::uint32_t j = own.first; j < i; ++j) {
      Matrix& entry = entries_[own.start + j];
      const Point& per_pivots = triples_[j].factor.per_pivots;
      const Matrix shares{product(entry[0], per_pivots), product(entry[1], per_pivots),
                          product(entry[2], per_pivots)};
      sum = sum - products(shares, entry);
      targets = targets - times(shares, triples_[j].impulses);
      entry = shares;
    }
    if (!own.factor.factor(sum, weights)) return false;
    own.impulses = own.factor.forward(targets);
  }
  return true;
}

void ActiveSet::substitute_back() {
  for (Triple& own : triples()) own.impulses = product(own.impulses, own.factor.per_pivots);
  for (std::uint32_t i = count_; i-- > 0;) {
    Triple& own = triples_[i];
    own.impulses = own.factor.backward(own.impulses);
    for (std::uint32_t j = own.first; j < i; ++j) {
      Point& impulses = triples_[j].impulses;
      impulses = impulses - transposed_times(entries_[own.start + j], own.impulses);
    }
  }
}

/// Goes as far as the first bound, where the cost is still lower than it was. Returns whether that
/// is the whole way.
bool ActiveSet::take_impulses() {
  double way = 1;
  Row* stopped = nullptr;
  double bound = 0;
  for (const Triple& own : triples().first(has_bounds_ ? count_ : 0)) {
    for (std::size_t i = 0; i < 3 && own.pin == nullptr && own.rows[i] != nullptr; ++i) {
      Row& row = *own.rows[i];
      const double change = own.impulses[i] - row.impulse;
      const double end = change < 0 ? row.low : row.high;
      if (!(std::abs(end - row.impulse) < way * std::abs(change))) continue;
      way = (end - row.impulse) / change;
      stopped = &row;
      bound = end;
    }
  }
  for (const Triple& own : triples()) {
    if (own.pin != nullptr) {
      own.pin->impulses = own.impulses + (1 - way) * (own.pin->impulses - own.impulses);
      continue;
    }
    for (std::size_t i = 0; i < 3 && own.rows[i] != nullptr; ++i)
      own.rows[i]->impulse = own.impulses[i] + (1 - way) * (own.rows[i]->impulse - own.impulses[i]);
  }
  if (stopped != nullptr) stopped->impulse = bound;
  return stopped == nullptr;
}

/// Adds the impulses that were solved for to `x`.
void ActiveSet::apply(const Island& island) {
  for (const Triple& own : triples()) {
    for (std::size_t side = 0; side < 2; ++side) {
      const std::uint32_t body = own.block->bodies[side];
      const double root = island.masses[body].linear;
      const Point along = own.pin != nullptr ? (side == 0 ? -root : root) * own.impulses
                                             : transposed_times(own.linear[side], own.impulses);
      const Point about = transposed_times(own.angular[side], own.impulses);
      add_times(island.x[body], 1, {along.x, along.y, along.z, about.x, about.y, about.z});
    }
  }
}

/// Gives each held row that is not met the impulse that would be right for it alone. Returns
/// whether there was any.
bool ActiveSet::free_held_rows(const Island& island, double precision) {
  bool has_freed = false;
  for (const auto& [row, block] : held_) {
    if (!(row->weight > 0)) continue;
    const double error =
        (row->target - row->softness * row->impulse) - island.rate(*block, *row, island.x);
    const double wanted =
        std::clamp(row->impulse + error / (row->weight + row->softness), row->low, row->high);
    if (std::abs(wanted - row->impulse) * row->weight <= precision * block->tolerance) continue;
    row->impulse = wanted;
    has_freed = true;
  }
  return has_freed;
}

bool ActiveSet::solve(const Island& island, double precision) {
  for (int guess = 0; guess < 2 * tuning::attempts && choose(island) && factor(island); ++guess) {
    substitute_back();
    if (!take_impulses()) continue;
    apply(island);
    if (has_contact_points_ && closes_point(island, precision)) break;
    if (!free_held_rows(island, precision)) return true;
  }
  return false;
}

}  // namespace graze::detail
