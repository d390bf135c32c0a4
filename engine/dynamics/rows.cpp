#include "dynamics/rows.hpp"

namespace graze::detail {

// Gauss-Seidel rounds, sped up as nonlinear conjugate gradients. After the first, they keep to the
// bodies that still change, so a blow in one corner of a pile costs little elsewhere.
int ContactRows::iterate(double accuracy, int most_rounds) {
  for (Mover& mover : movers) mover.stirred = 0;
  double last_square = 0;
  for (int round = 1;; ++round) {
    double most = 0;
    double square = 0;
    changed_.clear();
    for (ContactRow& row : rows) {
      if (std::max(row.a->stirred, row.b->stirred) + 1 < round) continue;
      const double change = row.solve();
      if (change <= accuracy / 2) {
        row.trend = {};
        continue;
      }
      for (Mover* mover : {row.a, row.b}) mover->stirred = mover->inverse_mass > 0 ? round : 0;
      changed_.push_back(&row);
      most = std::max(most, change);
      square += row.significance * dot(row.change, row.change);
    }
    if (most <= accuracy || round == most_rounds) return round;
    for (ContactRow* row : changed_)
      row->extrapolate(square < last_square ? square / last_square : 0);
    last_square = square;
  }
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
    row.drag = share * row.drag;
  }
}

}  // namespace graze::detail
