#include "dynamics/solver/lane_sweeps.hpp"

#include <bit>

namespace graze::detail {
namespace {

bool starts_point(std::span<const Row> rows) { return rows.size() > 1 && rows[1].load != 0; }

/// How many of the rows go in one lane: a point with its friction, or up to three that are alone.
std::size_t lane_size(std::span<const Row> rows) {
  if (starts_point(rows)) return 3;
  std::size_t count = 1;
  while (count < 3 && count < rows.size() && !starts_point(rows.subspan(count))) ++count;
  return count;
}

}  // namespace

void LaneSweeps::close(int colour) {
  const RowBundle& bundle = bundles_[(std::exchange(open_[colour], 0) - 1) / lane_count];
  for (const auto& side : bundle.bodies) {
    for (const std::uint32_t node : side) colours_[node] &= ~(std::uint64_t{1} << colour);
  }
}

/// In the first open bundle that has neither node. The rows so keep about their order, in which a
/// load passes through many bodies in one sweep.
std::uint32_t LaneSweeps::seat_for(const std::array<std::uint32_t, 2>& nodes) {
  int colour = std::countr_one(colours_[nodes[0]] | colours_[nodes[1]]);
  if (colour == colour_count) close(--colour);
  if (open_[colour] == 0) {
    if (bundle_count_ == bundles_.size()) bundles_.emplace_back();
    bundles_[bundle_count_] = {};
    open_[colour] = static_cast<std::uint32_t>(lane_count * bundle_count_++);
  }
  const std::uint32_t place = open_[colour]++;
  for (std::size_t side = 0; side < 2; ++side) {
    bundles_[place / lane_count].bodies[side][place % lane_count] = nodes[side];
    colours_[nodes[side]] |= std::uint64_t{1} << colour;
  }
  colours_[0] = 0;
  if (open_[colour] % lane_count == 0) close(colour);
  return place;
}

void LaneSweeps::reset(const Island& island, const Units& units) {
  units_ = units;
  node_of_.resize(std::max(node_of_.size(), island.x.size()));
  for (std::uint32_t i = 0; i < island.bodies.size(); ++i) node_of_[island.bodies[i]] = i + 1;
  x_.assign(island.bodies.size() + 1, {});
  colours_.assign(x_.size(), 0);
  open_ = {};
  bundle_count_ = 0;
  seats_.clear();
  root_ = std::sqrt(units.mass);
  per_speed_ = 1 / units.speed;
  per_impulse_ = per_speed_ / units.mass;
  is_prepared_ = false;
}

void LaneSweeps::add(const Island& island, const Block& block) {
  const auto put = [&](const Row& row, RowBundle::Rows& to, unsigned lane) {
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t i = 0; i < 6; ++i)
        to.jacobian[side][i][lane] = static_cast<float>(root_ * row.jacobian[side][i]);
    }
    to.target[lane] = static_cast<float>(per_speed_ * row.target);
    to.softness[lane] = static_cast<float>(units_.mass * row.softness);
    to.weight[lane] = static_cast<float>(units_.mass * row.weight);
    to.low[lane] = static_cast<float>(per_impulse_ * row.low);
    to.high[lane] = static_cast<float>(per_impulse_ * row.high);
    to.impulse[lane] = static_cast<float>(per_impulse_ * row.impulse);
  };
  const auto node_at = [&](std::size_t side) {
    return island.mass_roots[block.bodies[side]] > 0 ? node_of_[block.bodies[side]] : 0;
  };
  const std::array nodes{node_at(0), node_at(1)};
  const auto per_tolerance = static_cast<float>(units_.speed / block.tolerance);
  for (auto rows = island.rows_of(block); !rows.empty(); rows = rows.subspan(seats_.back().count)) {
    const Seat seat = {seat_for(nodes), static_cast<std::uint32_t>(lane_size(rows))};
    seats_.push_back(seat);
    RowBundle& bundle = bundles_[seat.place / lane_count];
    const unsigned lane = seat.place % lane_count;
    for (std::size_t i = 0; i < seat.count; ++i) put(rows[i], bundle.rows[i], lane);
    bundle.per_tolerance[lane] = per_tolerance;
    constexpr float no_bound = std::numeric_limits<float>::infinity();
    if (starts_point(rows)) {
      bundle.friction[lane] = static_cast<float>(rows[1].high);
      bundle.rows[1].low[lane] = -no_bound;
      bundle.rows[1].high[lane] = no_bound;
    } else {
      bundle.room[lane] = no_bound;
    }
  }
}

double LaneSweeps::run(double precision, std::size_t most) {
  const std::span bundles = std::span(bundles_).first(bundle_count_);
  if (!std::exchange(is_prepared_, true)) prepare_bundles(bundles, x_);
  double last_square = 0;
  float share = 0;
  for (std::size_t count = 1;; ++count) {
    const SweepChange change = sweep_bundles(bundles, x_, share);
    if (change.greatest <= precision || count >= most) return change.greatest;
    share = change.square < last_square ? static_cast<float>(change.square / last_square) : 0;
    last_square = count == 1 ? 0 : change.square;
    // The direction is the way from the end of one sweep to the end of the next.
    if (share == 0) {
      last_x_ = x_;
      continue;
    }
    for (std::size_t node = 0; node < x_.size(); ++node) {
      const BundledBody body = x_[node];
      const BundledBody last = std::exchange(last_x_[node], body);
      for (std::size_t half = 0; half < 2; ++half) {
        for (std::size_t i = 0; i < 4; ++i)
          x_[node].parts[half][i] += share * (body.parts[half][i] - last.parts[half][i]);
      }
    }
  }
}

void LaneSweeps::store(const Island& island) const {
  const double unit = units_.mass * units_.speed;
  for (const std::uint32_t body : island.bodies) island.x[body] = {};
  auto seat = seats_.begin();
  for (const Block& block : island.blocks) {
    Six a = island.x[block.bodies[0]];
    Six b = island.x[block.bodies[1]];
    for (auto rows = island.rows_of(block); !rows.empty(); rows = rows.subspan(seat++->count)) {
      const RowBundle& bundle = bundles_[seat->place / lane_count];
      for (std::size_t i = 0; i < seat->count; ++i) {
        Row& row = rows[i];
        row.impulse = unit * bundle.rows[i].impulse[seat->place % lane_count];
        add_times(a, row.impulse, row.jacobian[0]);
        add_times(b, row.impulse, row.jacobian[1]);
      }
    }
    island.x[block.bodies[0]] = a;
    island.x[block.bodies[1]] = b;
  }
}

}  // namespace graze::detail
