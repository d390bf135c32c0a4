#include "dynamics/solver/row_set.hpp"

#include "base/direction.hpp"

namespace graze::detail {

RowSet::Projection RowSet::project(double way) const {
  Projection found{trial - (way * stiffness) * rate};
  const Point& impulse = found.impulse;
  const Point friction = bound == Bound::cone ? Point{0, impulse.y, impulse.z} : impulse;
  const double size = length(friction);
  if (bound == Bound::cone ? high * size <= -impulse.x : !(high > 0)) return {};
  if (size <= (bound == Bound::cone ? high * impulse.x : high)) {
    found.stiffness = {stiffness, stiffness, rows.size() == 3 ? stiffness : 0};
    return found;
  }
  const Point away = found.away = friction / size;
  if (bound == Bound::ball) {
    const double across = stiffness * high / size;
    const auto [u, v] =
        rows.size() == 3 ? tangents(away) : std::array<Point, 2>{{{-away.y, away.x, 0}, {}}};
    return {high * away, {across, rows.size() == 3 ? across : 0, 0}, {u, v, away}, away};
  }
  const double cosine = 1 / std::sqrt(1 + high * high);
  const double load = (impulse.x + high * size) * cosine * cosine;
  const Point edge = Point{1, 0, 0} + high * away;
  return {load * edge,
          {stiffness * high * load / size, stiffness, 0},
          {{{0, -away.z, away.y}, cosine * edge, cosine * (away - Point{high, 0, 0})}},
          away};
}

// Where the last step foresaw friction in another direction, the point may be about to stick. It
// then keeps a stiffness along its slip, as in the primal-dual method of Chan, Golub and Mulet
// (1999).
RowSet::Projection RowSet::linearise() const {
  Projection found = project(0);
  if (found.away != Point{})
    found.stiffness.z = std::max(1 - dot(foreseen, found.away), 0.0) * found.stiffness.x;
  return found;
}

Point RowSet::friction_share(const Point& impulse) const {
  const Point friction = bound == Bound::cone ? Point{0, impulse.y, impulse.z} : impulse;
  const double most = std::max(length(friction), bound == Bound::cone ? high * impulse.x : high);
  return most > 0 ? friction / most : Point{};
}

void RowSet::foresee() {
  const Projection found = linearise();
  foreseen = friction_share(
      found.impulse -
      transposed_times(found.axes, product(found.stiffness, times(found.axes, rate))));
}

}  // namespace graze::detail
