#include "dynamics/solver/problem.hpp"

#include "base/disjoint_sets.hpp"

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
  rows_.clear();
  blocks_.clear();
  couplings_.clear();
}

void Problem::begin_block(std::uint32_t a, std::uint32_t b, double tolerance, double speed,
                          bool is_kinematic) {
  if (!blocks_.empty()) end_block();
  blocks_.push_back({{a, b},
                     row_count(),
                     row_count(),
                     tolerance,
                     speed,
                     is_kinematic,
                     bodies_[a].is_jointed || bodies_[b].is_jointed});
}

void Problem::end_block() {
  Block& block = blocks_.back();
  if (block.first == block.end) return blocks_.pop_back();
  block.has_plain_rows = block.coupling == Block::uncoupled;
  for (std::uint32_t i = block.first; i < block.end; i += rows_[i].size) {
    const Row& row = rows_[i];
    block.has_equalities |= row.is_equality();
    block.has_plain_rows &= row.load <= 1 && row.size == row.load + 1;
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

Jacobian Problem::jacobian_of(std::uint32_t a, std::uint32_t b, const Axis& axis) const {
  const auto scaled_for = [&](const SolverBody& body, double sign, const Point& angular) -> Six {
    if (!body.is_free) return {};
    const Point along = (sign * body.mass_root) * axis.linear;
    const Point about = sign * times(body.inertia_root, angular);
    return {along.x, along.y, along.z, about.x, about.y, about.z};
  };
  return {scaled_for(bodies_[a], -1, axis.angular_a), scaled_for(bodies_[b], 1, axis.angular_b)};
}

Row& Problem::add_row(const Axis& axis, double target, double impulse) {
  Block& block = blocks_.back();
  ++block.end;
  const auto [a, b] = block.bodies;
  Row& row =
      rows_.emplace_back(target - axis.rate(bodies_[a].velocity, bodies_[b].velocity), impulse);
  row.jacobian = jacobian_of(a, b, axis);
  row.weight = dot(row.jacobian[0], row.jacobian[0]) + dot(row.jacobian[1], row.jacobian[1]);
  return row;
}

void Problem::bound_together(std::uint16_t size, double radius, std::uint16_t load) {
  const std::span rows = std::span(rows_).last(size);
  // Gershgorin's bound on the greatest eigenvalue. One weight for all keeps friction isotropic.
  double weight = 0;
  for (const Row& row : rows) {
    double sum = row.weight;
    for (const Row& other : rows) {
      if (&other == &row) continue;
      sum += std::abs(dot(row.jacobian[0], other.jacobian[0]) +
                      dot(row.jacobian[1], other.jacobian[1]));
    }
    weight = std::max(weight, sum);
  }
  for (Row& row : rows) row.weight = weight;
  rows[0].size = size;
  rows[0].load = load;
  rows[0].low = -radius;
  rows[0].high = radius;
}

void Problem::couple(std::uint32_t a, std::uint32_t b, const Axis& axis) {
  Block& block = blocks_.back();
  Row& row = rows_.back();
  block.coupling = static_cast<std::uint32_t>(couplings_.size());
  const Coupling& more = couplings_.emplace_back(Coupling{{a, b}, jacobian_of(a, b, axis)});
  row.target -= axis.rate(bodies_[a].velocity, bodies_[b].velocity);
  for (std::size_t i = 0; i < 2; ++i) {
    row.weight += dot(more.jacobian[i], more.jacobian[i]);
    for (std::size_t j = 0; j < 2; ++j) {
      if (more.bodies[i] == block.bodies[j])
        row.weight += 2 * dot(more.jacobian[i], row.jacobian[j]);
    }
  }
}

void Problem::sort_into_islands() {
  const auto count = static_cast<std::uint32_t>(bodies_.size());
  DisjointSets sets(count + 1);
  const Island all{{}, {}, rows_, couplings_, {}, {}};
  // A block with no free body has nothing to solve, and is in no island.
  const auto join_bodies_of = [&](const Block& block) {
    std::uint32_t first = count;
    all.for_each_side(block, rows_[block.first], [&](std::uint32_t body, const Six& /*part*/) {
      if (mass_roots_[body] == 0) return;
      if (first != count) sets.join(first, body);
      first = body;
    });
    return first;
  };
  block_roots_.clear();
  for (const Block& block : blocks_) block_roots_.push_back(join_bodies_of(block));
  for (std::uint32_t& root : block_roots_) root = sets.least(root);
  blocks_by_island_.assign(block_roots_, count);
  body_roots_.resize(count);
  for (std::uint32_t body = 0; body < count; ++body) body_roots_[body] = sets.least(body);
  bodies_by_island_.assign(body_roots_, count);
}

void Problem::solve(const SolverTerms& terms) {
  if (rows_.empty()) return;
  end_block();
  x_.assign(bodies_.size(), {});
  mass_roots_.resize(bodies_.size());
  for (std::size_t i = 0; i < bodies_.size(); ++i) mass_roots_[i] = bodies_[i].mass_root;
  sort_into_islands();
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    const std::span indices = blocks_by_island_[i];
    if (indices.empty()) continue;
    std::span<const Block> blocks = blocks_;
    if (indices.size() < blocks_.size()) {
      island_blocks_.clear();
      for (const std::uint32_t index : indices) island_blocks_.push_back(blocks_[index]);
      blocks = island_blocks_;
    }
    const Island island{bodies_by_island_[i], blocks, rows_, couplings_, x_, mass_roots_};
    const Outcome own = solver_.solve(island, terms);
    outcome_ = {std::max(outcome_.error, own.error), outcome_.is_strained || own.is_strained};
    for (const std::uint32_t index : island.bodies) {
      SolverBody& body = bodies_[index];
      const Six& x = x_[index];
      body.velocity = {
          body.velocity.linear + body.mass_root * Point{x[0], x[1], x[2]},
          body.velocity.angular + transposed_times(body.inertia_root, {x[3], x[4], x[5]})};
    }
  }
}

}  // namespace graze::detail
