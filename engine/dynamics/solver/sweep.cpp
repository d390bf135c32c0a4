#include "dynamics/solver/sweep.hpp"

namespace graze::detail {
namespace {

double wanted_impulse(const Row& row, double rate, double step) {
  return row.impulse + step * ((row.target - row.softness * row.impulse) - rate);
}

/// Relaxes the `Size` rows that start at `rows`, and returns the speed that it corrected.
template <std::size_t Size, bool Applies, class Rate, class Push>
double relax(Row* rows, const Rate& rate, const Push& push) {
  std::array<double, Size> impulses{};
  if constexpr (Size == 1) {
    const double high = radius_of(rows);
    const double low = rows->load == 0 ? rows->low : -high;
    impulses[0] = std::min(std::max(wanted_impulse(*rows, rate(*rows), rows->step), low), high);
  } else {
    const double radius = radius_of(rows);
    if (radius > 0) {
      double square = 0;
      for (std::size_t i = 0; i < Size; ++i) {
        impulses[i] = wanted_impulse(rows[i], rate(rows[i]), rows->step);
        square += impulses[i] * impulses[i];
      }
      if (square > radius * radius) {
        const double share = radius / std::sqrt(square);
        for (double& impulse : impulses) impulse *= share;
      }
    }
  }
  double most = 0;
  for (std::size_t i = 0; i < Size; ++i) {
    const double change = impulses[i] - rows[i].impulse;
    most = std::max(most, std::abs(change));
    if (!Applies || change == 0) continue;
    rows[i].impulse = impulses[i];
    push(rows[i], change);
  }
  return most * rows->weight;
}

template <bool Applies>
double relax_block(const Island& island, const Block& block) {
  Row* row = &island.rows[block.first];
  if (block.coupling != Block::uncoupled) {
    return relax<1, Applies>(
        row, [&](const Row& r) { return island.rate(block, r, island.x); },
        [&](const Row& r, double change) { island.push(block, r, change, island.x); });
  }
  Six a = island.x[block.bodies[0]];
  Six b = island.x[block.bodies[1]];
  const auto rate = [&](const Row& r) { return dot(r.jacobian[0], a) + dot(r.jacobian[1], b); };
  const auto push = [&](const Row& r, double change) {
    add_times(a, change, r.jacobian[0]);
    add_times(b, change, r.jacobian[1]);
  };
  double most = 0;
  for (const Row* end = row + (block.end - block.first); row != end; row += row->size) {
    most = std::max(most, row->size == 1   ? relax<1, Applies>(row, rate, push)
                          : row->size == 2 ? relax<2, Applies>(row, rate, push)
                                           : relax<3, Applies>(row, rate, push));
  }
  island.x[block.bodies[0]] = a;
  island.x[block.bodies[1]] = b;
  return most;
}

template <bool Applies>
double relax_island(const Island& island) {
  double most = 0;
  for (const Block& block : island.blocks)
    most = std::max(most, relax_block<Applies>(island, block) / block.tolerance);
  return most;
}

}  // namespace

double sweep(const Island& island) { return relax_island<true>(island); }

template <class Visit>
void ConjugateSweeps::for_each_track(const Island& island, const Visit& visit) {
  auto track = tracks_.begin();
  for (const Block& block : island.blocks) {
    for (Row& row : island.rows_of(block)) visit(row.impulse, *track++, row.weight);
  }
  for (const std::uint32_t body : island.bodies) {
    for (double& coordinate : island.x[body]) visit(coordinate, *track++, 0.0);
  }
}

double ConjugateSweeps::run(const Island& island, double precision, std::size_t most) {
  double error = sweep(island);
  if (error <= precision) return error;
  tracks_.resize(std::max(tracks_.size(), island.rows.size() + 6 * island.bodies.size()));
  for_each_track(island, [](double& value, Track& track, double /*weight*/) {
    track = {value, 0};
  });
  double last_square = 0;
  for (std::size_t count = 2;; ++count) {
    error = sweep(island);
    if (error <= precision || count >= most) return error;
    double square = 0;
    for_each_track(island, [&](double& value, Track& track, double weight) {
      square += weight * (value - track.last) * (value - track.last);
    });
    const double share = square < last_square ? square / last_square : 0;
    last_square = square;
    for_each_track(island, [&](double& value, Track& track, double /*weight*/) {
      const double change = value - track.last;
      value += share * track.direction;
      track = {value, share * track.direction + change};
    });
  }
}

double residual(const Island& island) { return relax_island<false>(island); }

}  // namespace graze::detail
