#include "dynamics/solver/island_solver.hpp"

#include <optional>
#include <utility>

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A joint's locks are this much firmer than contacts, because a long arm magnifies what they give.
constexpr double lock_firmness = 256;
// In units of the impulse that would stop the whole island. Above the first, redundant joints may
// be straining against each other. Above the second, the bodies all but jam.
constexpr double plain_leverage = 4;
constexpr double strained_leverage = plain_leverage * tuning::heavy;
constexpr std::size_t lane_sweeps_of_newton = lane_count * tuning::sweeps_of_newton;

/// Gives every row a softness that is too small to see, so that rows which contradict each other
/// have bounded impulses.
void soften(const Island& island, const Block& block, const Goals& goals) {
  const double softness = goals.softness * block.tolerance;
  const Row* lead = &island.rows[block.first];
  for (Row& row : island.rows_of(block)) {
    const bool is_equality = &row == lead && row.is_equality();
    row.is_lock = is_equality && row.softness == 0;
    row.softness += is_equality ? softness / lock_firmness : softness;
    if (&row == lead) lead += row.size;
    if (block.is_kinematic && row.low >= 0) {
      row.high = row.low + goals.kinematic_impulse;
      row.impulse = std::min(row.impulse, row.high);
    }
  }
}

/// For the methods in doubles.
void set_steps(const Island& island, const Block& block) {
  for (Row& row : island.rows_of(block))
    row.step = row.weight > 0 ? 1 / (row.weight + row.softness) : 0;
}

/// Also applies the impulses that the rows start from.
void warm_start(const Island& island, const Goals& goals) {
  for (const Block& block : island.blocks) {
    soften(island, block, goals);
    set_steps(island, block);
    for (const Row& row : island.rows_of(block)) {
      if (row.impulse != 0) island.push(block, row, row.impulse, island.x);
    }
  }
}

bool has_impulse_above(const Island& island, double most) {
  const auto is_above = [&](const Row& row) { return std::abs(row.impulse) > most; };
  return std::ranges::any_of(island.blocks, [&](const Block& block) {
    return std::ranges::any_of(island.rows_of(block), is_above);
  });
}

/// Returns a precision, if Newton's method must finish.
template <class Sweeps>
std::optional<double> sweep_heap(const Sweeps& run, const Goals& goals, std::size_t body_count) {
  double error = infinity;
  if (goals.stands) {
    // Newton's method is quick only once it is known which points slide or lift.
    error = run(goals.precise, tuning::sweeps_of_newton);
    if (error > std::max(goals.rough, goals.precise))
      error = run(goals.rough / 4, lane_sweeps_of_newton);
    if (error <= goals.precise) return std::nullopt;
    if (error <= goals.rough && goals.may_rest) return goals.precise;
  } else {
    error = run(goals.rough, tuning::sweeps);
    if (error > goals.precise && goals.may_rest &&
        run(goals.precise, tuning::sweeps_of_newton) > goals.precise)
      return goals.precise;
  }
  // Newton's method takes over once the sweeps have cost about as much as it will.
  if (error > goals.harmless &&
      run(goals.harmless, 2 * tuning::sweeps_of_newton + body_count) > goals.harmless)
    return goals.harmless / tuning::sweeps;
  return std::nullopt;
}

}  // namespace

/// Whether some body is many others away from any that is not free. A broad heap may be higher than
/// a slender stack, before its errors add up.
bool IslandSolver::is_tall(const Island& island) {
  constexpr double low = tuning::few_bodies + 1;
  const auto count = static_cast<double>(island.bodies.size());
  if (count <= low) return false;
  // Sweeps carry a load up and down that many levels at most.
  const double most_levels = std::clamp(0.75 * std::sqrt(count), low, 2.0 * tuning::sweeps);
  constexpr std::uint8_t unreached = 255;
  levels_.resize(island.x.size());
  for (const Block& block : island.blocks) {
    for (const std::uint32_t body : block.bodies)
      levels_[body] = island.mass_roots[body] > 0 ? unreached : 0;
  }
  bool has_risen = true;
  for (std::uint8_t level = 0; level < most_levels && std::exchange(has_risen, false); ++level) {
    for (const Block& block : island.blocks) {
      auto [lower, higher] = std::minmax(levels_[block.bodies[0]], levels_[block.bodies[1]]);
      if (lower != level || higher != unreached) continue;
      has_risen = true;
      for (const std::uint32_t body : block.bodies)
        levels_[body] = std::min<std::uint8_t>(levels_[body], level + 1);
    }
  }
  return std::ranges::any_of(island.bodies,
                             [&](std::uint32_t body) { return levels_[body] == unreached; });
}

Outcome IslandSolver::solve(const Island& island, const SolverTerms& terms) {
  const Demand demand(island, terms.step);
  if (!(demand.mass * demand.speed > 0x1p-900)) {
    for (const Block& block : island.blocks) {
      for (Row& row : island.rows_of(block)) row.impulse = 0;
    }
    return {};
  }
  // A tall structure magnifies every error, also while a few of its parts move.
  const bool stands = 4 * demand.moving_blocks < island.blocks.size() && is_tall(island);
  const Goals goals(demand, terms, stands);
  const bool is_sparse = demand.count <= tuning::small_island ||
                         demand.links < demand.count + tuning::small_island / 4;
  // A heap's sweeps stop long before they could strain it.
  if (!is_sparse && !demand.is_top_heavy()) return {solve_heap(island, demand, goals)};
  const double error = solve_sparse(island, demand, goals);
  if (demand.is_driven) return {error};
  if (demand.has_equalities && has_impulse_above(island, plain_leverage * demand.momentum()))
    relieve(island, goals.precise);
  return {error, has_impulse_above(island, strained_leverage * demand.greatest_impulse())};
}

/// Redundant joints disagree by a hair, and strain against each other with impulses that move
/// nothing. So their locks are asked for just what they got, starting from no impulse. That answer
/// stands if the bodies move as before.
void IslandSolver::relieve(const Island& island, double precision) {
  saved_impulses_.clear();
  saved_x_.clear();
  for (const Block& block : island.blocks) {
    for (Row& row : island.rows_of(block)) {
      saved_impulses_.push_back(row.impulse);
      if (!row.is_lock) continue;
      row.target = island.rate(block, row, island.x);
      row.impulse = 0;
    }
  }
  for (const std::uint32_t body : island.bodies)
    saved_x_.push_back(std::exchange(island.x[body], {}));
  for (const Block& block : island.blocks) {
    for (const Row& row : island.rows_of(block)) island.push(block, row, row.impulse, island.x);
  }
  // Each of the two answers has its own error, which a long arm magnifies.
  const double allowed = 2 * plain_leverage * precision;
  bool is_same = newton_.solve(island, precision) <= allowed;
  const double small = allowed * island.blocks[0].tolerance;
  for (std::size_t i = 0; i < saved_x_.size(); ++i) {
    Six change = island.x[island.bodies[i]];
    add_times(change, -1, saved_x_[i]);
    is_same &= std::sqrt(dot(change, change)) * island.mass_roots[island.bodies[i]] <= small;
  }
  if (is_same) return;
  auto impulse = saved_impulses_.begin();
  for (const Block& block : island.blocks) {
    for (Row& row : island.rows_of(block)) row.impulse = *impulse++;
  }
  for (std::size_t i = 0; i < saved_x_.size(); ++i) island.x[island.bodies[i]] = saved_x_[i];
}

double IslandSolver::solve_sparse(const Island& island, const Demand& demand, const Goals& goals) {
  warm_start(island, goals);
  if (demand.has_equalities && active_set_.solve(island, goals.precise)) return 0;
  const double blow = demand.has_equalities ? residual(island) : sweep(island);
  if (blow <= goals.precise && !demand.has_equalities) return 0;
  const double goal =
      std::max(goals.precise, std::min(tuning::blow_precision * blow, goals.struck));
  // Sweeps find the rows that bear load, and often the answer. They would give a floor the load
  // that a hinge can bear, which only a blow makes harmless.
  double error = infinity;
  if (demand.suits_lanes() && (goal > goals.precise || !demand.has_equalities)) {
    lanes_.reset(island, goals.units);
    for (const Block& block : island.blocks) lanes_.add(island, block);
    error = lanes_.run(goal, lane_sweeps_of_newton);
    lanes_.store(island);
  } else if (!demand.has_equalities) {
    error = conjugate_.run(island, goal, tuning::sweeps_of_newton);
  }
  return error <= goal ? 0 : newton_.solve(island, goal);
}

double IslandSolver::solve_heap(const Island& island, const Demand& demand, const Goals& goals) {
  std::optional<double> finer;
  if (demand.suits_lanes()) {
    lanes_.reset(island, goals.units);
    for (const Block& block : island.blocks) {
      soften(island, block, goals);
      lanes_.add(island, block);
    }
    finer = sweep_heap([&](double goal, std::size_t most) { return lanes_.run(goal, most); }, goals,
                       demand.count);
    lanes_.store(island);
    if (!finer) return 0;
    for (const Block& block : island.blocks) set_steps(island, block);
  } else {
    warm_start(island, goals);
    finer = sweep_heap(
        [&](double goal, std::size_t most) { return conjugate_.run(island, goal, most); }, goals,
        demand.count);
  }
  return finer ? newton_.solve(island, *finer) : 0;
}

}  // namespace graze::detail
