#include "dynamics/solver/newton.hpp"

#include "dynamics/solver/sweep.hpp"

namespace graze::detail {
namespace {

// A row's firmness is its weight over its slack. Rows that are firm from the start make the search
// for those that bear load long, and above the last value rounding would show in the factor.
constexpr double first_firmness = 100;
constexpr double firmness_growth = 16;
constexpr double last_firmness = 1e9;
// Below this, a slip may be mere slack, and counts only as far as the bodies were already moving.
constexpr double slipping_firmness = 1e6;
// A round ends once the gradient has shrunk by this factor.
constexpr double round_precision = 0.01;
// Coulomb's law can have no solution, and so the rounds may never agree.
constexpr int most_rounds = 20;
constexpr int most_descents = 96;
// They also end after so many in a row have failed to shrink the error by this factor.
constexpr int most_stalls = 3;
constexpr double progress = 0.8;
constexpr int most_line_steps = 32;

/// Whether a row is a rigid point's normal, and the next two are its friction.
bool starts_cone(std::span<const Row> rows) {
  return rows.size() >= 3 && rows[1].load == 1 && rows[1].size == 2 && rows[0].low == 0 &&
         rows[0].high == infinity && rows[0].softness == rows[1].softness;
}

}  // namespace

double Newton::solve(const Island& island, double precision) {
  island_ = &island;
  const double error = run(precision, false);
  // Friction that lags behind its load never settles in a wedge, or in a belt round a drum.
  const auto lags = [&](const RowSet& set) {
    return set.block->has_joint && set.rows[0].load != 0;
  };
  return error > precision && std::ranges::any_of(sets_, lags) ? run(precision, true) : error;
}

double Newton::run(double precision, bool are_all_cones) {
  const Island& island = *island_;
  lay_out(are_all_cones);
  double tolerance = infinity;
  for (const Block& block : island.blocks) tolerance = std::min(tolerance, block.tolerance);
  const double small = precision * tolerance;
  double firmness = first_firmness;
  int descents = 0;
  int stalls = 0;
  bool is_last = false;  // The rows are met, and only the impulses are not yet exact.
  double least = bounded_sets().empty() ? infinity : residual(island);
  double least_violation = least;
  keep_as_best();
  for (int round = 1; round <= most_rounds && stalls < most_stalls && descents < most_descents;
       ++round) {
    // A round that stops early has impulses that are far from exact, and so is seldom the best.
    is_last |= round == most_rounds || stalls + 1 == most_stalls || 2 * descents > most_descents;
    begin_round(firmness);
    double error = measure();
    for (const double enough = is_last ? small : std::max(small, round_precision * error);
         error > enough && descents < 2 * most_descents; ++descents) {
      const double change = descend();
      error = measure();
      // The gradient of firm rows is mostly rounding, once the steps are this short.
      if (change * firmness <= small) break;
    }
    const double violation = residual(island);
    const double worst = std::max(violation, error / (4 * tolerance));
    if (worst <= precision) return worst;
    if (worst < least) keep_as_best();
    const bool gains = worst < progress * least ||
                       (violation > precision && violation < progress * least_violation);
    stalls = firmness < slipping_firmness || gains ? 0 : stalls + 1;
    least = std::min(least, worst);
    least_violation = std::min(least_violation, violation);
    is_last = violation <= precision;
    if (!is_last) firmness = std::min(firmness * firmness_growth, last_firmness);
  }
  auto impulse = best_impulses_.begin();
  for (const RowSet& set : sets_) {
    for (Row& row : set.rows) row.impulse = *impulse++;
  }
  for (const std::uint32_t body : island.bodies) island.x[body] = best_x_[node_of_[body]];
  return residual(island);
}

void Newton::keep_as_best() {
  best_impulses_.clear();
  best_x_.clear();
  for (const RowSet& set : sets_) {
    for (const Row& row : set.rows) best_impulses_.push_back(row.impulse);
  }
  for (const std::uint32_t body : island_->bodies) best_x_.push_back(island_->x[body]);
}

void Newton::lay_out(bool are_all_cones) {
  const Island& island = *island_;
  if (node_of_.size() < island.x.size()) {
    node_of_.resize(island.x.size());
    descent_.resize(island.x.size());
  }
  for (std::uint32_t node = 0; node < island.bodies.size(); ++node)
    node_of_[island.bodies[node]] = node;
  edges_.clear();
  sets_.clear();
  for (const Block& block : island.blocks) {
    const std::span rows = island.rows_of(block);
    island.for_each_side(block, rows[0], [&](std::uint32_t a, const Six& /*of_a*/) {
      island.for_each_side(block, rows[0], [&](std::uint32_t b, const Six& /*of_b*/) {
        if (a < b && island.is_free(a) && island.is_free(b))
          edges_.emplace_back(node_of_[a], node_of_[b]);
      });
    });
    for (std::size_t i = 0; i < rows.size(); i += rows[i].size) {
      if (rows[i].is_equality())
        sets_.push_back({&block, rows.subspan(i, 1), RowSet::Bound::interval});
    }
  }
  equality_count_ = sets_.size();
  for (const Block& block : island.blocks) {
    for (std::span rows = island.rows_of(block); !rows.empty();) {
      using enum RowSet::Bound;
      const bool is_cone = (are_all_cones || !block.has_joint) && starts_cone(rows);
      const std::span own = rows.first(is_cone ? 3 : rows[0].size);
      if (!own[0].is_equality())
        sets_.push_back({&block, own, is_cone ? cone : own.size() == 1 ? interval : ball});
      rows = rows.subspan(own.size());
    }
  }
  is_first_factor_ = true;
  hessian_.analyse(island.bodies.size(), edges_);
  by_node_.resize(island.bodies.size());
}

void Newton::begin_round(double firmness) {
  for (RowSet& set : sets_) {
    const Row& lead = set.rows[0];
    const double weight = std::max(lead.weight, set.rows.back().weight);
    const double slack = weight / (lead.is_equality() ? last_firmness : firmness);
    set.stiffness = weight > 0 ? 1 / (lead.softness + slack) : 0;
    Point error{};
    Point impulse{};
    for (std::size_t i = 0; i < set.rows.size(); ++i) {
      error[i] = set.rows[i].target - island_->rate(*set.block, set.rows[i], island_->x);
      impulse[i] = set.rows[i].impulse;
    }
    set.high = set.bound == RowSet::Bound::cone ? set.rows[1].high : radius_of(&lead);
    set.low = lead.load == 0 ? lead.low : -set.high;
    if (set.bound == RowSet::Bound::cone) {
      const Point slip = error - lead.softness * impulse;
      const double most = firmness < slipping_firmness ? set.block->speed : infinity;
      error.x -= set.high * std::min(length({0, slip.y, slip.z}), most);
    }
    set.trial = set.stiffness * (error + slack * impulse);
    if (set.bound != RowSet::Bound::interval) set.foreseen = set.friction_share(impulse);
  }
}

double Newton::greatest_speed(std::span<const Six> scaled) const {
  double most = 0;
  for (const std::uint32_t body : island_->bodies) {
    const double root = island_->masses[body].linear;
    most = std::max(most, dot(scaled[body], scaled[body]) * root * root);
  }
  return std::sqrt(most);
}

double Newton::measure() {
  const Island& island = *island_;
  for (const std::uint32_t body : island.bodies) {
    descent_[body] = {};
    add_times(descent_[body], -1, island.x[body]);
  }
  for (const RowSet& set : sets_) {
    const Point impulse = set.bound == RowSet::Bound::interval
                              ? Point{set.clamped(set.trial.x), 0, 0}
                              : set.project(0).impulse;
    for (std::size_t i = 0; i < set.rows.size(); ++i) {
      set.rows[i].impulse = impulse[i];
      if (impulse[i] != 0) island.push(*set.block, set.rows[i], impulse[i], descent_);
    }
  }
  return greatest_speed(descent_);
}

/// Adds the curvature of some sets, which are in the order of their blocks.
void Newton::add_squares(std::span<const RowSet> sets) {
  const Island& island = *island_;
  while (!sets.empty()) {
    const Block& block = *sets[0].block;
    const Coupling* more =
        block.coupling == Block::uncoupled ? nullptr : &island.couplings[block.coupling];
    const auto add_term = [&](const Jacobian& of, double weight) {
      terms_.push_back({{of.data(), &of[1], more ? more->jacobian.data() : nullptr,
                         more ? &more->jacobian[1] : nullptr},
                        weight});
    };
    terms_.clear();
    slanted_.resize(std::max<std::size_t>(slanted_.size(), 3 * (block.end - block.first)));
    auto slanted = slanted_.begin();
    for (; !sets.empty() && sets[0].block == &block; sets = sets.subspan(1)) {
      const RowSet& set = sets[0];
      if (set.bound == RowSet::Bound::interval) {
        if (set.is_within(set.trial.x)) add_term(set.rows[0].jacobian, set.stiffness);
        continue;
      }
      const RowSet::Projection found = set.linearise();
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (found.stiffness[axis] == 0) continue;
        if (found.away == Point{}) {
          add_term(set.rows[axis].jacobian, found.stiffness[axis]);
          continue;
        }
        Jacobian& along = *slanted++ = {};
        for (std::size_t i = 0; i < set.rows.size(); ++i) {
          for (std::size_t side = 0; side < 2; ++side)
            add_times(along[side], found.axes[axis][i], set.rows[i].jacobian[side]);
        }
        add_term(along, found.stiffness[axis]);
      }
    }
    const auto body_at = [&](std::size_t side) {
      return side < 2 ? block.bodies[side] : more->bodies[side - 2];
    };
    const std::size_t sides = terms_.empty() ? 0 : more == nullptr ? 2 : 4;
    for (std::size_t i = 0; i < sides; ++i) {
      for (std::size_t j = 0; j < sides; ++j) {
        const std::uint32_t a = body_at(i);
        const std::uint32_t b = body_at(j);
        if (a <= b && island.is_free(a) && island.is_free(b))
          hessian_.add(terms_, node_of_[a], i, node_of_[b], j);
      }
    }
  }
}

/// The equalities add the same in every round.
void Newton::factor() {
  if (std::exchange(is_first_factor_, false) || equality_count_ == 0) {
    hessian_.set_identity();
    add_squares(std::span(sets_).first(equality_count_));
    if (equality_count_ > 0) hessian_.keep();
  } else {
    hessian_.restore();
  }
  add_squares(bounded_sets());
  hessian_.factor();
}

/// The share of the direction at which the cost is least, up to the whole of it.
double Newton::search_line() const {
  double start = 0;
  double square = 0;
  for (const std::uint32_t body : island_->bodies) {
    start += dot(island_->x[body], descent_[body]);
    square += dot(descent_[body], descent_[body]);
  }
  for (const RowSet& set : std::span(sets_).first(equality_count_)) {
    start -= set.trial.x * set.rate.x;
    square += set.stiffness * set.rate.x * set.rate.x;
  }
  double short_of = 0;
  double beyond = 1;
  double way = 1;
  for (int i = 0; i < most_line_steps; ++i) {
    double slope = start + way * square;
    double curvature = square;
    for (const RowSet& set : bounded_sets()) {
      if (set.bound == RowSet::Bound::interval) {
        const double impulse = set.trial.x - way * set.stiffness * set.rate.x;
        slope -= set.clamped(impulse) * set.rate.x;
        curvature += set.is_within(impulse) ? set.stiffness * set.rate.x * set.rate.x : 0;
        continue;
      }
      const RowSet::Projection found = set.project(way);
      const Point rates = times(found.axes, set.rate);
      slope -= dot(found.impulse, set.rate);
      curvature += dot(found.stiffness, product(rates, rates));
    }
    (slope > 0 ? beyond : short_of) = way;
    if (short_of == 1 || !(curvature > 0)) break;
    const double next = way - slope / curvature;
    if (std::abs(next - way) <= 1e-6 * way) return next;
    way = next > short_of && next < beyond ? next : (short_of + beyond) / 2;
  }
  return way;
}

double Newton::descend() {
  const Island& island = *island_;
  factor();
  for (const std::uint32_t body : island.bodies) by_node_[node_of_[body]] = descent_[body];
  hessian_.solve(by_node_);
  for (const std::uint32_t body : island.bodies) descent_[body] = by_node_[node_of_[body]];
  for (RowSet& set : sets_) {
    for (std::size_t i = 0; i < set.rows.size(); ++i)
      set.rate[i] = island.rate(*set.block, set.rows[i], descent_);
    if (set.bound != RowSet::Bound::interval) set.foresee();
  }
  const double way = bounded_sets().empty() ? 1 : search_line();
  for (const std::uint32_t body : island.bodies) add_times(island.x[body], way, descent_[body]);
  for (RowSet& set : sets_) set.trial = set.trial - (way * set.stiffness) * set.rate;
  return way * greatest_speed(descent_);
}

}  // namespace graze::detail
