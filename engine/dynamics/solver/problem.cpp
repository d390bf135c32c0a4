#include "dynamics/solver/problem.hpp"

#include <numeric>

#include "base/disjoint_sets.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A joint's locks are this much firmer than contacts, because a long arm magnifies what they give.
constexpr double lock_firmness = 256;
// Of a spring's rate times the substep, squared. Up to 4 is stable, for all springs on a body
// together.
constexpr double resolved_ratio = 0.5;

/// What an island's rows ask for, before any impulse.
struct Demand {
  Demand(const Island& island, double step) {
    for (const std::uint32_t body : island.bodies) {
      const double own = 1 / (island.mass_roots[body] * island.mass_roots[body]);
      mass += own;
      heaviest = std::max(heaviest, own);
    }
    for (const Block& block : island.blocks) {
      double most = 0;
      for (std::uint32_t i = block.first; i < block.end; i += island.rows[i].size) {
        const Row& row = island.rows[i];
        has_equalities |= row.is_equality();
        if (row.softness > 0) spring_impulse = std::max(spring_impulse, std::abs(row.impulse));
        if (row.load != 0 || !(row.weight > 0)) continue;
        for (const Row& part : island.rows.subspan(i, row.size)) {
          const double alone = row.softness == 0
                                   ? part.target
                                   : part.target * row.weight / (row.weight + row.softness);
          most = std::max(most,
                          std::abs(std::clamp(alone, row.low * row.weight, row.high * row.weight)));
        }
      }
      motion = std::max(motion, block.speed / block.tolerance);
      if (block.speed * step > block.tolerance) ++moving_blocks;
      speed = std::max(speed, most);
      error = std::max(error, most / block.tolerance);
      if (island.mass_roots[block.bodies[0]] > 0 && island.mass_roots[block.bodies[1]] > 0) ++links;
    }
  }

  /// About the greatest impulse that any row will need.
  double momentum() const { return std::max(mass * speed, spring_impulse); }

  double mass = 0, heaviest = 0;
  double spring_impulse = 0;  // The greatest of the last substep.
  double speed = 0;           // The greatest that any row alone would correct,
  double error = 0;           // and the same in tolerances.
  double motion = 0;          // The greatest speed of one body past another, in tolerances.
  std::size_t links = 0;      // Blocks between two free bodies.
  std::size_t moving_blocks = 0;
  bool has_equalities = false;
};

/// Gives every row a softness that is too small to see, so that rows which contradict each other
/// have bounded impulses. Then applies the impulses that the rows start from.
void warm_start(const Island& island, const Demand& demand, double precision) {
  const double momentum = demand.momentum();
  for (const Block& block : island.blocks) {
    const double softness = precision * block.tolerance / momentum;
    const Row* lead = &island.rows[block.first];
    for (Row& row : island.rows.subspan(block.first, block.end - block.first)) {
      row.softness += &row == lead && row.is_equality() ? softness / lock_firmness : softness;
      if (&row == lead) lead += row.size;
      row.step = row.weight > 0 ? 1 / (row.weight + row.softness) : 0;
      if (block.is_kinematic && row.low >= 0) {
        row.high = row.low + tuning::kinematic_strength * momentum;
        row.impulse = std::min(row.impulse, row.high);
      }
      if (row.impulse != 0) island.push(block, row, row.impulse, island.x);
    }
  }
}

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
  error_ = 0;
  rows_.clear();
  blocks_.clear();
  couplings_.clear();
}

void Problem::begin_block(std::uint32_t a, std::uint32_t b, double tolerance, double speed,
                          bool is_kinematic) {
  if (!blocks_.empty() && blocks_.back().first == blocks_.back().end) blocks_.pop_back();
  blocks_.push_back({{a, b},
                     row_count(),
                     row_count(),
                     tolerance,
                     speed,
                     is_kinematic,
                     bodies_[a].is_jointed || bodies_[b].is_jointed});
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
  Row& row = rows_.emplace_back(Row{jacobian_of(a, b, axis),
                                    target - axis.rate(bodies_[a].velocity, bodies_[b].velocity),
                                    impulse});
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
  DisjointSets sets(count);
  const Island all{{}, {}, rows_, couplings_, {}, {}};
  // A block with no free body has nothing to solve, and is left at the end.
  const auto join_bodies_of = [&](const Block& block) {
    std::uint32_t first = count;
    all.for_each_side(block, rows_[block.first], [&](std::uint32_t body, const Six& /*part*/) {
      if (!bodies_[body].is_free) return;
      if (first == count) first = body;
      sets.join(first, body);
    });
    return first == count ? count : sets.least(first);
  };
  for (const Block& block : blocks_) join_bodies_of(block);

  body_ends_.assign(count + 1, 0);
  block_ends_.assign(count + 1, 0);
  for (std::uint32_t body = 0; body < count; ++body) ++body_ends_[sets.least(body)];
  for (const Block& block : blocks_) ++block_ends_[join_bodies_of(block)];
  std::exclusive_scan(body_ends_.begin(), body_ends_.end(), body_ends_.begin(), 0U);
  std::exclusive_scan(block_ends_.begin(), block_ends_.end(), block_ends_.begin(), 0U);
  sorted_bodies_.resize(count);
  sorted_blocks_.resize(blocks_.size());
  for (std::uint32_t body = 0; body < count; ++body)
    sorted_bodies_[body_ends_[sets.least(body)]++] = body;
  for (const Block& block : blocks_) sorted_blocks_[block_ends_[join_bodies_of(block)]++] = block;
}

void Problem::solve(const Terms& terms) {
  if (rows_.empty()) return;
  if (blocks_.back().first == blocks_.back().end) blocks_.pop_back();
  x_.assign(bodies_.size(), {});
  mass_roots_.resize(bodies_.size());
  for (std::size_t i = 0; i < bodies_.size(); ++i) mass_roots_[i] = bodies_[i].mass_root;
  sort_into_islands();
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    const auto run_of = [i]<class T>(const std::vector<T>& all,
                                     const std::vector<std::uint32_t>& ends) {
      const std::uint32_t first = i == 0 ? 0 : ends[i - 1];
      return std::span(all).subspan(first, ends[i] - first);
    };
    const Island island{run_of(sorted_bodies_, body_ends_),
                        run_of(sorted_blocks_, block_ends_),
                        rows_,
                        couplings_,
                        x_,
                        mass_roots_};
    if (island.blocks.empty()) continue;
    solve_island(island, terms);
    for (const std::uint32_t index : island.bodies) {
      SolverBody& body = bodies_[index];
      const Six& x = x_[index];
      body.velocity = {
          body.velocity.linear + body.mass_root * Point{x[0], x[1], x[2]},
          body.velocity.angular + transposed_times(body.inertia_root, {x[3], x[4], x[5]})};
    }
  }
}

/// Whether some body is many others away from any that is not free. A broad heap may be higher than
/// a slender stack, before its errors add up.
bool Problem::is_tall(const Island& island) {
  if (island.bodies.size() <= tuning::low_island) return false;
  const double most_levels = std::clamp(0.75 * std::sqrt(static_cast<double>(island.bodies.size())),
                                        double{tuning::low_island}, double{tuning::high_island});
  constexpr std::uint8_t unreached = 255;
  levels_.resize(bodies_.size());
  for (const Block& block : island.blocks) {
    for (const std::uint32_t body : block.bodies)
      levels_[body] = mass_roots_[body] > 0 ? unreached : 0;
  }
  for (std::uint8_t level = 0; level < most_levels; ++level) {
    for (const Block& block : island.blocks) {
      auto [lower, higher] = std::minmax(levels_[block.bodies[0]], levels_[block.bodies[1]]);
      if (lower != level || higher != unreached) continue;
      for (const std::uint32_t body : block.bodies)
        levels_[body] = std::min<std::uint8_t>(levels_[body], level + 1);
    }
  }
  return std::ranges::any_of(island.bodies,
                             [&](std::uint32_t body) { return levels_[body] == unreached; });
}

void Problem::solve_island(const Island& island, const Terms& terms) {
  const Demand demand(island, terms.step);
  const double momentum = demand.mass * demand.speed;
  if (!(momentum > 0x1p-900)) {
    for (const Block& block : island.blocks) {
      for (std::uint32_t i = block.first; i < block.end; ++i) rows_[i].impulse = 0;
    }
    return;
  }
  // Errors are measured against what was to be corrected, and against the allowed overlap.
  const double scale = std::min(demand.error, tuning::widest_error / terms.step);
  const double exact = std::max(tuning::exact_precision * scale, 0x1p-44 * demand.error);
  const double rough =
      std::max(tuning::rough_precision * (terms.is_easing ? demand.error : scale), exact);
  warm_start(island, demand, exact);

  const std::size_t count = island.bodies.size();
  const bool is_sparse =
      count <= tuning::small_island || demand.links < count + tuning::small_island / 4;
  // A tall structure magnifies every error, also while a few of its parts move.
  const bool stands = 4 * demand.moving_blocks < island.blocks.size() && is_tall(island);
  const double precision = terms.is_easing ? rough
                           : stands
                               ? exact
                               : std::clamp(tuning::rough_precision * demand.motion, exact, rough);
  // Sweeps pass a heavy body's weight through light ones as slowly as their masses differ.
  const bool is_top_heavy =
      count <= tuning::large_island / 4 && demand.heaviest * static_cast<double>(count) >
                                               tuning::heavy_body * (demand.mass - demand.heaviest);
  if (is_sparse || is_top_heavy) {
    // Sweeps find the rows that bear load, and often the answer. They do little for joints, and
    // would give a floor the load that a hinge can bear.
    if (demand.has_equalities ||
        conjugate_.run(island, precision, tuning::sweeps_before_newton) > precision)
      finish(island, precision);
    return;
  }
  const double harmless = std::max(tuning::harmless / terms.substep, rough);
  double error = infinity;
  if (stands) {
    // Newton's method is quick only once it is known which points slide or lift.
    error = conjugate_.run(island, precision, tuning::sweeps_before_newton);
    if (error > std::max(rough, precision))
      error = conjugate_.run(island, rough / 4, tuning::sweeps_when_tall);
    if (error <= precision) return;
    if (error <= rough && demand.moving_blocks == 0 && count <= tuning::large_island)
      return finish(island, precision);
  } else {
    error = conjugate_.run(island, rough, tuning::sweeps);
    // What sweeps leave would let a heap at rest creep, and never sleep.
    if (error > precision && !terms.is_easing && demand.motion * terms.step < tuning::resting_way &&
        count <= tuning::large_island / 4 &&
        conjugate_.run(island, precision, tuning::sweeps_before_newton) > precision)
      return finish(island, precision);
  }
  // Newton's method takes over once the sweeps have cost about as much as it will.
  if (error > harmless &&
      conjugate_.run(island, harmless, 2 * tuning::sweeps_before_newton + count) > harmless)
    finish(island, harmless / tuning::sweeps);
}

}  // namespace graze::detail
