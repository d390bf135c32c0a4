#include "dynamics/solver/rows.hpp"

namespace graze::detail {

inline void ContactRows::solve(ContactRow& row, double accuracy, Round& round) {
  const double change = row.solve();
  if (change <= accuracy / 2) {
    row.trend = {};
    return;
  }
  for (SolverBody* solver_body : {row.a, row.b})
    solver_body->stirred = solver_body->inverse_mass > 0 ? round.number : 0;
  changed_.push_back(&row);
  round.most = std::max(round.most, change);
  round.square += row.significance * dot(row.change, row.change);
}

void ContactRows::list_runs() {
  listed_.clear();
  runs_.clear();
  for (ContactRow& row : rows) {
    if (row.is_let_go()) continue;
    const auto place = static_cast<std::uint32_t>(listed_.size());
    if (runs_.empty() || runs_.back().a != row.a || runs_.back().b != row.b)
      runs_.push_back({row.a, row.b, place, place});
    ++runs_.back().end;
    listed_.push_back(&row);
  }
}

// Gauss-Seidel rounds, sped up as nonlinear conjugate gradients. After the first, they keep to the
// bodies that still change, so a blow in one corner of a pile costs little elsewhere.
int ContactRows::iterate(double accuracy, int most_rounds) {
  for (SolverBody& solver_body : solver_bodies) solver_body.stirred = 0;
  changed_.clear();
  Round round;
  for (ContactRow& row : rows) {
    if (!row.is_let_go()) solve(row, accuracy, round);
  }
  for (double last_square = 0; round.most > accuracy && round.number < most_rounds;) {
    if (round.number == 1) list_runs();
    const double share = round.square < last_square ? round.square / last_square : 0;
    for (ContactRow* row : changed_) row->extrapolate(share);
    changed_.clear();
    last_square = round.square;
    round = {round.number + 1};
    for (const auto& [a, b, begin, end] : runs_) {
      if (std::max(a->stirred, b->stirred) + 1 < round.number) continue;
      for (std::uint32_t i = begin; i < end; ++i) solve(*listed_[i], accuracy, round);
    }
  }
  return round.number;
}

void ContactRows::forbid_gain() {
  double before = 0;
  double after = 0;
  for (const ContactRow& row : rows) {
    if (row.impulse == 0) continue;
    before += dot(row.whole(), row.b->free.at(row.arm_b) - row.a->free.at(row.arm_a) + row.carried);
    after += dot(row.whole(), row.relative());
  }
  if (before + after <= 0) return;
  const double share = before < 0 ? -2 * before / (after - before) : 0;
  for (ContactRow& row : rows) {
    row.push((share - 1) * row.whole());
    row.impulse *= share;
    row.friction_impulse = share * row.friction_impulse;
  }
}

}  // namespace graze::detail
