#include "query/motion/turns.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace graze::detail {

namespace {

constexpr double full_turn = 2 * std::numbers::pi;

// A trial takes a period, so fewer than this are not worth skipping.
constexpr double fewest_periods = 4;

// In a period of two pieces that spin.
constexpr int most_turns_of_a_period = 64;

/// For a bounded piece.
double reach_from_pivot(const MovingPiece& piece) {
  const Extent now = piece.extent.placed(piece.path.start);
  return (1 + 0x1p-10) * (length(now.center - piece.path.pivot) + now.size() + piece.rounding);
}

/// A whole number of turns of `exact`, in which `other` makes a whole number but for rounding.
Recurrence common_period(const MovingPiece& exact, const MovingPiece& other, double closing_speed) {
  const double rate = length(exact.path.spin), other_rate = length(other.path.spin);
  for (int turns = 1; turns <= most_turns_of_a_period; ++turns) {
    const double other_turns = turns * (other_rate / rate);
    if (std::abs(other_turns - std::round(other_turns)) > 0x1p-48 * other_turns) continue;
    return {turns * full_turn / rate,
            closing_speed + 0x1p-47 * other_rate * reach_from_pivot(other)};
  }
  return {};
}

}  // namespace

Recurrence recurrence_of(const MovingPiece& a, const MovingPiece& b, double closing_speed) {
  const double rate_a = length(a.path.spin), rate_b = length(b.path.spin);
  if (std::max(rate_a, rate_b) <= fewest_periods * full_turn) return {};
  if (!a.path.turns() || !b.path.turns()) return {full_turn / (rate_a + rate_b), closing_speed};
  const Recurrence common = a.outward || rate_a > rate_b ? common_period(a, b, closing_speed)
                                                         : common_period(b, a, closing_speed);
  if (fewest_periods * common.period < 1) return common;
  const double wobble_a = a.wobble(), wobble_b = b.wobble();
  if (std::min(wobble_a, wobble_b) == infinity) return {};
  return {full_turn / (wobble_a < wobble_b ? rate_b : rate_a), closing_speed,
          std::min(wobble_a, wobble_b)};
}

FirstHit first_over_turns(const Recurrence& recurrence, const MeshHitRequest& request,
                          FunctionRef<FirstHit(const MeshHitRequest&)> search) {
  const double period = (1 + 0x1p-31) * recurrence.period;
  const double least_skip = fewest_periods * period;
  MeshHitRequest left = request;
  TimeSpan& span = left.span;

  const auto is_clear_for = [&](double duration) {
    MeshHitRequest turn{{span.from, span.from + period}, request.tolerance, true};
    // The noise is that of two times, one in each of the turns that are compared.
    turn.tolerance.clearance +=
        (1 + 0x1p-40) * (recurrence.play + recurrence.drift * duration) + 4 * turn.tolerance.noise;
    turn.tolerance.noise += 0x1p-51 * turn.tolerance.clearance;
    return !search(turn).contact;
  };

  // Each doubles with success, so that trials which fail cost only a share of the whole.
  double skip = infinity, stretch = least_skip;
  while (span.to - span.from > least_skip) {
    skip = std::min(skip, span.to - span.from);
    while (skip >= least_skip && !is_clear_for(skip)) skip = recurrence.drift > 0 ? skip / 4 : 0;
    if (skip >= span.to - span.from) return {};
    if (skip >= least_skip) {
      span.from += skip;
      skip *= 2;
      continue;
    }
    MeshHitRequest part = left;
    part.span.to = std::min(span.from + stretch, span.to);
    if (const FirstHit hit = search(part); hit.contact) return hit;
    span.from = part.span.to;
    skip = stretch *= 2;
  }
  return search(left);
}

}  // namespace graze::detail
