#include "dynamics/solver/island_solver.hpp"

#include <optional>
#include <utility>

#include "dynamics/solver/spelt_points.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// In units of the impulse that would stop the whole island. Above the first, redundant joints may
// be straining against each other. Above the second, the bodies all but jam.
constexpr double plain_leverage = 4;
constexpr double strained_leverage = plain_leverage * tuning::heavy;
// With fewer blocks in motion than one in so many, a heap is settling. Leaps would keep it astir.
constexpr std::size_t blocks_per_mover = 128;
constexpr std::size_t lane_sweeps_of_newton = lane_count * tuning::sweeps_of_newton;

/// Gives every row a softness that is too small to see, so that rows which contradict each other
/// have bounded impulses.
void soften(const Island& island, Block& block, const Goals& goals) {
  const double softness = block.softness = goals.softness * block.tolerance;
  if (block.is_kinematic) {
    block.most_load = goals.kinematic_impulse;
    for (PointRows& point : island.points_of(block))
      point.impulses.x = std::min(point.impulses.x, point.least_load + block.most_load);
  }
  const Row* lead = island.rows.data() + block.first;
  for (Row& row : island.rows_of(block)) {
    const bool is_equality = &row == lead && row.is_equality();
    row.is_lock = is_equality && row.softness == 0;
    row.softness += is_equality ? softness / Block::lock_firmness : softness;
    if (&row == lead) lead += row.size;
    if (block.is_kinematic && row.low >= 0) {
      row.high = row.low + goals.kinematic_impulse;
      row.impulse = std::min(row.impulse, row.high);
    }
  }
}

/// Sets `x` from the impulses. The points must be spelt out.
void apply_impulses(const Island& island) {
  for (const std::uint32_t body : island.bodies) island.x[body] = {};
  for (const Block& block : island.blocks) {
    for (const Row& row : island.rows_of(block)) {
      if (row.impulse != 0) island.push(block, row, row.impulse, island.x);
    }
  }
}

/// Whether the impulses are well beyond their best size. Sweeps are slow to take back those of a
/// blow that is over, and so seem to be through while what is left still adds energy.
bool overshoots(const Island& island) {
  double wanted = 0;
  double given = 0;
  for (const std::uint32_t body : island.bodies) given += dot(island.x[body], island.x[body]);
  for (const Block& block : island.blocks) {
    for (const Row& row : island.rows_of(block))
      wanted += row.impulse * (row.low > 0 ? island.rate(block, row, island.x) : row.target);
  }
  return tuning::leeway * wanted < given;
}

double greatest_impulse(const Island& island) {
  double most = 0;
  for (const Block& block : island.blocks) {
    for (const Row& row : island.rows_of(block)) most = std::max(most, std::abs(row.impulse));
    for (const PointRows& point : island.points_of(block))
      most = std::max(most, max_norm(point.impulses));
  }
  return most;
}

/// Returns a precision, if Newton's method must finish.
template <class Sweeps, class Finish>
std::optional<double> sweep_heap(const Sweeps& run, const Finish& finish, const Goals& goals,
                                 std::size_t body_count) {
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
      finish(goals.harmless, 2 * tuning::sweeps_of_newton + body_count) > goals.harmless)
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
  constexpr std::uint8_t unreached = 254;
  levels_.resize(island.x.size());
  for (const Block& block : island.blocks) levels_[block.bodies[0]] = levels_[block.bodies[1]] = 0;
  for (const std::uint32_t body : island.bodies) levels_[body] = unreached;
  const auto is_high = [&](std::uint32_t body) { return levels_[body] >= most_levels + 1; };
  // Each pass finds at least one more level.
  for (int pass = 0; pass < most_levels; ++pass) {
    for (const Block& block : island.blocks) {
      const int a = levels_[block.bodies[0]];
      const int b = levels_[block.bodies[1]];
      levels_[block.bodies[0]] = static_cast<std::uint8_t>(std::min(a, b + 1));
      levels_[block.bodies[1]] = static_cast<std::uint8_t>(std::min(b, a + 1));
    }
    if (std::ranges::none_of(island.bodies, is_high)) return false;
  }
  return true;
}

Outcome IslandSolver::solve(const Island& island, const SolverTerms& terms) {
  const Demand demand(island, terms.step);
  if (!(demand.mass * demand.speed > 0x1p-900)) {
    for (const Block& block : island.blocks) {
      for (Row& row : island.rows_of(block)) row.impulse = 0;
      for (PointRows& point : island.points_of(block)) point.impulses = {};
    }
    return {};
  }
  // A tall structure magnifies every error, also while a few of its parts move.
  const bool stands = 4 * demand.moving_blocks < island.blocks.size() && is_tall(island);
  const Goals goals(demand, terms, stands);
  const bool is_sparse = demand.count <= tuning::small_island ||
                         demand.links < demand.count + tuning::small_island / 4;
  // A heap's sweeps stop long before they could strain it.
  if (!is_sparse && !demand.is_top_heavy()) {
    const bool tumbles = !stands && !goals.may_rest &&
                         blocks_per_mover * demand.moving_blocks > island.blocks.size();
    return {.error = solve_heap(island, demand, goals), .tumbles = tumbles};
  }
  for (Block& block : island.blocks) soften(island, block, goals);
  const bool is_direct =
      demand.has_equalities && !demand.has_loaded_point && active_set_.solve(island, goals.precise);
  const double error = is_direct ? 0 : solve_sparse(island, demand, goals);
  if (demand.is_driven) return {error};
  if (!is_direct && demand.has_equalities &&
      greatest_impulse(island) > plain_leverage * demand.momentum())
    relieve(island, goals.precise);
  return {error, greatest_impulse(island) > strained_leverage * demand.greatest_impulse()};
}

/// Redundant joints disagree by a hair, and strain against each other with impulses that move
/// nothing. So their locks are asked for just what they got, starting from no impulse. That answer
/// stands if the bodies move as before.
void IslandSolver::relieve(const Island& island, double precision) {
  const SpeltPoints spelt(island);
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
  for (const std::uint32_t body : island.bodies) saved_x_.push_back(island.x[body]);
  apply_impulses(island);
  // Each of the two answers has its own error, which a long arm magnifies.
  const double allowed = 2 * plain_leverage * precision;
  bool is_same = newton_.solve(island, precision) <= allowed;
  const double small = allowed * island.blocks[0].tolerance;
  for (std::size_t i = 0; i < saved_x_.size(); ++i) {
    Six change = island.x[island.bodies[i]];
    add_times(change, -1, saved_x_[i]);
    is_same &= std::sqrt(dot(change, change)) * island.masses[island.bodies[i]].linear <= small;
  }
  if (is_same) return;
  auto impulse = saved_impulses_.begin();
  for (const Block& block : island.blocks) {
    for (Row& row : island.rows_of(block)) row.impulse = *impulse++;
  }
  for (std::size_t i = 0; i < saved_x_.size(); ++i) island.x[island.bodies[i]] = saved_x_[i];
}

double IslandSolver::solve_sparse(const Island& island, const Demand& demand, const Goals& goals) {
  std::optional<SpeltPoints> spelt(island);
  apply_impulses(island);
  const double blow = demand.has_equalities ? residual(island) : sweep(island);
  if (blow <= goals.precise && !demand.has_equalities) return 0;
  const double goal =
      std::max(goals.precise, std::min(tuning::blow_precision * blow, goals.struck));
  // Sweeps find the rows that bear load, and often the answer. They would give a floor the load
  // that a hinge can bear, which only a blow makes harmless.
  double error = infinity;
  if (demand.suits_lanes() && (goal > goals.precise || !demand.has_equalities)) {
    spelt.reset();
    lanes_.reset(island, goals.units);
    for (const Block& block : island.blocks) lanes_.add(island, block);
    error = lanes_.run(goal, lane_sweeps_of_newton);
    lanes_.store(island);
    if (error <= goals.precise) return 0;
    spelt.emplace(island);
  } else if (!demand.has_equalities) {
    error = conjugate_.run(island, goal, tuning::sweeps_of_newton);
  }
  if (error <= goals.precise || (error <= goal && !overshoots(island))) return 0;
  return newton_.solve(island, goal);
}

double IslandSolver::solve_heap(const Island& island, const Demand& demand, const Goals& goals) {
  std::optional<double> finer;
  std::optional<SpeltPoints> spelt;
  if (demand.suits_lanes()) {
    lanes_.reset(island, goals.units);
    for (Block& block : island.blocks) {
      soften(island, block, goals);
      lanes_.add(island, block);
    }
    finer = sweep_heap([&](double goal, std::size_t most) { return lanes_.run(goal, most); },
                       [&](double goal, std::size_t most) { return lanes_.finish(goal, most); },
                       goals, demand.count);
    lanes_.store(island);
    if (finer) spelt.emplace(island);
  } else {
    for (Block& block : island.blocks) soften(island, block, goals);
    spelt.emplace(island);
    apply_impulses(island);
    const auto run = [&](double goal, std::size_t most) {
      return conjugate_.run(island, goal, most);
    };
    finer = sweep_heap(run, run, goals, demand.count);
  }
  return finer ? newton_.solve(island, *finer) : 0;
}

}  // namespace graze::detail
