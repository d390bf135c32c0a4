#include "query/motion/turns.hpp"

#include <algorithm>
#include <numbers>

namespace graze::detail {

FirstHit first_over_turns(const Trajectory& a, const Trajectory& b, double closing_speed,
                          const MeshHitRequest& request,
                          FunctionRef<FirstHit(const MeshHitRequest&)> search) {
  if (a.turns() == b.turns()) return search(request);
  const double period = (2 + 0x1p-30) * std::numbers::pi / length(a.spin + b.spin);
  const double least_skip = 4 * period;
  MeshHitRequest left = request;
  TimeSpan& span = left.span;

  const auto is_clear_for = [&](double duration) {
    MeshHitRequest turn{{span.from, span.from + period}, request.tolerance, true};
    // The noise is that of two times, one in each of the turns that are compared.
    turn.tolerance.clearance += (1 + 0x1p-40) * closing_speed * duration + 4 * turn.tolerance.noise;
    turn.tolerance.noise += 0x1p-51 * turn.tolerance.clearance;
    return !search(turn).contact;
  };

  // Each doubles with success, so that trials which fail cost only a share of the whole.
  double skip = infinity, stretch = least_skip;
  while (span.to - span.from > least_skip) {
    skip = std::min(skip, span.to - span.from);
    while (skip >= least_skip && !is_clear_for(skip)) skip = closing_speed > 0 ? skip / 4 : 0;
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
