#include "dynamics/solver/problem.hpp"

namespace graze::detail {
namespace {

// Of a spring's rate times the substep, squared. Up to 4 is stable, for all springs on a body
// together.
constexpr double resolved_ratio = 0.5;

}  // namespace

// The spring is explicit where the substep resolves its period, and so keeps its energy. Where it
// does not, it is taken at the end of the substep, which is stable at any stiffness.
SpringRow::SpringRow(double stiffness, double damping, double error, double damped_rate,
                     double expected, double weight, double duration) {
  const double ratio = stiffness * duration * duration * weight;
  const double implicit =
      ratio > resolved_ratio ? stiffness * duration * (1 - resolved_ratio / ratio) : 0;
  // A spring with next to no implicit part is a plain force, which a tiny damping can stand for.
  const double whole = std::max(damping + implicit, 0x1p-60 * stiffness * duration);
  target = (stiffness * error + damping * damped_rate + implicit * expected) / whole;
  softness = 2 / (duration * whole);
}

void Problem::reset(std::span<SolverBody> bodies) {
  bodies_ = bodies;
  outcome_ = {};
  row_count_ = point_count_ = 0;
  blocks_.clear();
  couplings_.clear();
}

void Problem::begin_block(std::uint32_t a, std::uint32_t b, double tolerance, double speed,
                          bool is_kinematic) {
  if (!blocks_.empty()) end_block();
  a_ = &bodies_[a];
  b_ = &bodies_[b];
  blocks_.push_back({{a, b},
                     row_count(),
                     row_count(),
                     point_count_,
                     point_count_,
                     tolerance,
                     speed,
                     is_kinematic,
                     a_->is_jointed || b_->is_jointed});
}

void Problem::end_block() {
  Block& block = blocks_.back();
  if (block.first == block.end && block.first_point == block.end_point) return blocks_.pop_back();
  block.has_plain_rows = block.coupling == Block::uncoupled;
  for (std::uint32_t i = block.first; i < block.end; i += rows_[i].size) {
    const Row& row = rows_[i];
    block.has_equalities |= row.is_equality();
    block.has_plain_rows &= row.load == 0 && row.size == 1;
    block.last_impulse = std::max(block.last_impulse, row.impulse);
    if (row.softness > 0)
      block.spring_impulse = std::max(block.spring_impulse, std::abs(row.impulse));
    if (row.load != 0 || !(row.weight > 0)) continue;
    for (const Row& part : std::span(rows_).subspan(i, row.size)) {
      const double alone =
          row.softness == 0 ? part.target : part.target * row.weight / (row.weight + row.softness);
      block.asked_speed =
          std::max(block.asked_speed,
                   std::abs(std::clamp(alone, row.low * row.weight, row.high * row.weight)));
    }
  }
}

void Problem::bound_together(std::uint16_t size, double radius, std::uint16_t load) {
  detail::bound_together(std::span(rows_).subspan(row_count_ - size, size), radius, load);
}

void Problem::couple(std::uint32_t a, std::uint32_t b, const Axis& axis) {
  Block& block = blocks_.back();
  Row& row = rows_[row_count_ - 1];
  block.coupling = static_cast<std::uint32_t>(couplings_.size());
  const Coupling& more =
      couplings_.emplace_back(Coupling{{a, b}, jacobian_of(bodies_[a], bodies_[b], axis)});
  row.target -= axis.rate(bodies_[a].velocity, bodies_[b].velocity);
  for (std::size_t i = 0; i < 2; ++i) {
    row.weight += dot(more.jacobian[i], more.jacobian[i]);
    for (std::size_t j = 0; j < 2; ++j) {
      if (more.bodies[i] == block.bodies[j])
        row.weight += 2 * dot(more.jacobian[i], row.jacobian[j]);
    }
  }
}

/// Returns false if all is one island. `body_roots_` then lists its bodies.
bool Problem::sort_into_islands() {
  const auto count = static_cast<std::uint32_t>(bodies_.size());
  sets_.reset(count);
  std::uint32_t joins = 0;
  block_roots_.resize(blocks_.size());
  auto root = block_roots_.begin();
  for (const Block& block : blocks_) {
    // A block with no free body has nothing to solve, and is in no island.
    std::uint32_t first = count;
    const auto join = [&](std::uint32_t body) {
      if (masses_[body].linear == 0) return;
      if (first != count && sets_.join(first, body)) ++joins;
      first = body;
    };
    for (const std::uint32_t body : block.bodies) join(body);
    if (block.coupling != Block::uncoupled) {
      for (const std::uint32_t body : couplings_[block.coupling].bodies) join(body);
    }
    *root++ = first;
  }
  body_roots_.clear();
  for (std::uint32_t body = 0; body < count; ++body) {
    if (masses_[body].linear > 0) body_roots_.push_back(body);
  }
  if (joins + 1 == body_roots_.size() && std::ranges::max(block_roots_) < count) return false;
  for (std::uint32_t& body : block_roots_) body = body < count ? sets_.least(body) : body;
  blocks_by_island_.assign(block_roots_, count);
  body_roots_.resize(count);
  for (std::uint32_t body = 0; body < count; ++body) body_roots_[body] = sets_.least(body);
  bodies_by_island_.assign(body_roots_, count);
  return true;
}

void Problem::solve_island(std::span<const std::uint32_t> bodies, std::span<Block> blocks,
                           const SolverTerms& terms) {
  const Outcome own =
      solver_.solve({bodies, blocks, rows_, row_count_, points_, couplings_, x_, masses_}, terms);
  outcome_ = {std::max(outcome_.error, own.error), outcome_.is_strained || own.is_strained};
  for (const std::uint32_t index : bodies) {
    SolverBody& body = bodies_[index];
    const Six& x = x_[index];
    if (terms.may_leap) body.leaps = own.tumbles && (body.is_jointed || x != Six{});
    body.velocity = body.velocity + Velocity{body.roots.velocity(x), body.roots.spin(x)};
  }
}

void Problem::solve(const SolverTerms& terms) {
  if (row_count_ + point_count_ == 0) return;
  end_block();
  rows_.resize(std::max<std::size_t>(rows_.size(), 2 * row_count_ + 3 * point_count_));
  x_.assign(bodies_.size(), {});
  masses_.resize(bodies_.size());
  for (std::size_t i = 0; i < bodies_.size(); ++i) masses_[i] = bodies_[i].roots;
  if (!sort_into_islands()) return solve_island(body_roots_, blocks_, terms);
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    const std::span indices = blocks_by_island_[i];
    if (indices.empty()) continue;
    island_blocks_.clear();
    for (const std::uint32_t index : indices) island_blocks_.push_back(blocks_[index]);
    solve_island(bodies_by_island_[i], island_blocks_, terms);
  }
}

}  // namespace graze::detail
