#include "dynamics/solver/goals.hpp"

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// Floats hold the squares of the rows' entries up to this ratio of masses.
constexpr double widest_masses_in_lanes = 1e12;

// A factor of so many bodies is never affordable, and one of a quarter as many only where sweeps
// fail.
constexpr std::size_t large_island = tuning::small_island * tuning::small_island;

// A thread of this lead, squared, would lock under any friction.
constexpr double most_leverage = 1e4;

}  // namespace

Demand::Demand(const Island& island, double step)
    : count(island.bodies.size()), tolerance(island.blocks[0].tolerance) {
  for (const std::uint32_t body : island.bodies) {
    const double own = 1 / (island.masses[body].linear * island.masses[body].linear);
    mass += own;
    heaviest = std::max(heaviest, own);
    lightest = std::min(lightest, own);
  }
  for (const Block& block : island.blocks) {
    has_equalities |= block.has_equalities;
    has_plain_rows &= block.has_plain_rows;
    has_loaded_point |= block.has_loaded_point;
    is_driven |= block.is_kinematic;
    last_impulse = std::max(last_impulse, block.last_impulse);
    spring_impulse = std::max(spring_impulse, block.spring_impulse);
    const double per_tolerance = 1 / block.tolerance;
    motion = std::max(motion, block.speed * per_tolerance);
    if (block.speed * step > block.tolerance) ++moving_blocks;
    speed = std::max(speed, block.asked_speed);
    error = std::max(error, block.asked_speed * per_tolerance);
    if (island.is_free(block.bodies[0]) && island.is_free(block.bodies[1])) ++links;
  }
}

double Demand::greatest_impulse() const {
  if (has_equalities || is_driven) return momentum();
  return std::clamp(last_impulse, momentum(), most_leverage * momentum());
}

bool Demand::is_top_heavy() const {
  return count <= large_island / 4 &&
         heaviest * static_cast<double>(count) > tuning::heavy * (mass - heaviest);
}

bool Demand::suits_lanes() const {
  return has_plain_rows && !is_top_heavy() && count > tuning::few_bodies &&
         heaviest < widest_masses_in_lanes * lightest;
}

// Errors are measured against what was to be corrected, and against the allowed overlap.
Goals::Goals(const Demand& demand, const SolverTerms& terms, bool is_standing)
    : stands(is_standing),
      units{demand.mass / static_cast<double>(demand.count),
            demand.tolerance * std::max(demand.error, 1 / terms.substep), demand.tolerance} {
  // A worse error at the start does not widen those that are left.
  const double scale = std::min(demand.error, tuning::stride / terms.step);
  const double exact = std::max(tuning::exact_precision * scale, 0x1p-44 * demand.error);
  rough = std::max(tuning::rough_precision * (terms.is_easing ? demand.error : scale), exact);
  // A bounce magnifies what is left, until a cube that lands flat tumbles.
  const bool is_exact = stands || (terms.is_bounce && demand.count <= tuning::few_bodies);
  precise = terms.is_easing ? rough
            : is_exact      ? exact
                            : std::clamp(tuning::rough_precision * demand.motion, exact, rough);
  // A wrong velocity outlasts its substep.
  harmless = std::max(tuning::harmless / std::max(terms.substep, terms.step / 16), rough);
  const bool is_delicate =
      demand.count <= tuning::few_bodies || demand.is_top_heavy() || stands || terms.is_bounce;
  struck = is_delicate ? 0 : harmless / 4;
  if (!terms.is_easing) struck = std::min(struck, tuning::blow_precision * demand.motion);
  softness = exact / demand.greatest_impulse();
  kinematic_impulse = tuning::heavy * demand.momentum();
  may_rest = stands ? demand.moving_blocks == 0 && demand.count <= large_island
                    : !terms.is_easing && demand.count <= large_island / 4 &&
                          demand.motion * terms.step < tuning::near;
}

}  // namespace graze::detail
