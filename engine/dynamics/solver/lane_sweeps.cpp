#include "dynamics/solver/lane_sweeps.hpp"

#include <utility>

#include "dynamics/tuning.hpp"

namespace graze::detail {

void LaneSweeps::reset(const Island& island, const Units& units) {
  units_ = units;
  root_ = std::sqrt(units.mass);
  per_speed_ = 1 / units.speed;
  per_impulse_ = per_speed_ / units.mass;
  per_length_ = 1 / units.length;
  const std::size_t count = island.bodies.size() + 1;
  node_of_.resize(std::max(node_of_.size(), island.x.size()));
  for (const Block& block : island.blocks)
    node_of_[block.bodies[0]] = node_of_[block.bodies[1]] = 0;
  masses_.resize(count);
  nodes_.resize(count - 1);
  for (std::uint32_t node = 1; node < count; ++node) {
    node_of_[island.bodies[node - 1]] = nodes_[node - 1] = node;
    const MassRoots& roots = island.masses[island.bodies[node - 1]];
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t j = 0; j < 3; ++j)
        masses_[node].rows[i][j] = static_cast<float>(root_ * units.length * roots.angular[i][j]);
    }
    masses_[node].rows[0][3] = static_cast<float>(root_ * roots.linear);
  }
  x_.assign(count, {});
  last_x_.resize(count);
  all_.reset(count);
  seats_.clear();
  is_prepared_ = false;
}

RowBundle& LaneSweeps::seat(const Block& block, unsigned& lane) {
  const std::uint32_t place = all_.seat(node_of_[block.bodies[0]], node_of_[block.bodies[1]]);
  seats_.push_back(place);
  lane = place % lane_count;
  RowBundle& bundle = all_.bundle_of(place);
  bundle.per_tolerance[lane] = static_cast<float>(units_.speed / block.tolerance);
  return bundle;
}

void LaneSweeps::add_point(const Block& block, const PointRows& point) {
  unsigned lane = 0;
  RowBundle& bundle = seat(block, lane);
  // That of a body which is not free may be too long for a float.
  const double per_length[2] = {node_of_[block.bodies[0]] == 0 ? 0 : per_length_,
                                node_of_[block.bodies[1]] == 0 ? 0 : per_length_};
  for (std::size_t i = 0; i < 3; ++i) {
    RowBundle::Rows& row = bundle.rows[i];
    for (std::size_t j = 0; j < 3; ++j)
      bundle.point_axis(i, j)[lane] = static_cast<float>(point.axes[i][j]);
    bundle.point_arm(0, i)[lane] = static_cast<float>(per_length[0] * point.arm_a[i]);
    bundle.point_arm(1, i)[lane] = static_cast<float>(per_length[1] * point.arm_b[i]);
    row.target[lane] = static_cast<float>(per_speed_ * point.targets[i]);
    row.impulse[lane] = static_cast<float>(per_impulse_ * point.impulses[i]);
  }
  const double softness = block.point_softness();
  RowBundle::Rows& first = bundle.rows[0];
  first.softness[lane] = static_cast<float>(units_.mass * (softness + point.softness));
  bundle.rows[1].softness[lane] = static_cast<float>(units_.mass * softness);
  first.low[lane] = static_cast<float>(per_impulse_ * point.least_load);
  first.high[lane] = static_cast<float>(per_impulse_ * (point.least_load + block.most_load));
  bundle.is_point[lane] = 1;
  if (block.is_pinned) {
    first.low[lane] = -no_bound;
    bundle.room[lane] = no_bound;
  } else {
    bundle.friction[lane] = static_cast<float>(point.friction);
  }
}

void LaneSweeps::add(const Island& island, const Block& block) {
  for (const PointRows& point : island.points_of(block)) add_point(block, point);
  for (std::uint32_t first = block.first; first < block.end; first += 3) {
    unsigned lane = 0;
    RowBundle& bundle = seat(block, lane);
    bundle.room[lane] = no_bound;
    for (std::uint32_t index = first; index < std::min(first + 3, block.end); ++index) {
      const Row& row = island.rows[index];
      RowBundle::Rows& to = bundle.rows[index - first];
      for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t i = 0; i < 6; ++i)
          to.jacobian[side][i][lane] = static_cast<float>(root_ * row.jacobian[side][i]);
      }
      to.target[lane] = static_cast<float>(per_speed_ * row.target);
      to.softness[lane] = static_cast<float>(units_.mass * row.softness);
      to.low[lane] = static_cast<float>(per_impulse_ * row.low);
      to.high[lane] = static_cast<float>(per_impulse_ * row.high);
      to.impulse[lane] = static_cast<float>(per_impulse_ * row.impulse);
    }
  }
}

double LaneSweeps::run(double precision, std::size_t most) {
  if (!std::exchange(is_prepared_, true)) prepare_bundles(all_.bundles(), masses_, x_);
  return sweep(all_.bundles(), nodes_, precision, most);
}

/// Copies the lanes that share a body with one whose error is above the precision. Returns false if
/// they are too many to gain from that.
bool LaneSweeps::pack_worst(double precision) {
  roles_.assign(x_.size(), Role::apart);
  worst_nodes_.clear();
  const auto draw_in = [&](const RowBundle& bundle, std::size_t lane, Role role) {
    for (const auto& side : bundle.bodies) {
      const std::uint32_t node = side[lane];
      if (node == 0 || roles_[node] != Role::apart) continue;
      roles_[node] = role;
      worst_nodes_.push_back(node);
    }
  };
  const std::span bundles = all_.bundles();
  for (const RowBundle& bundle : bundles) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (bundle.error[lane] > precision) draw_in(bundle, lane, Role::worst);
    }
  }
  if (3 * worst_nodes_.size() > x_.size()) return false;
  worst_.reset(x_.size());
  copies_.clear();
  for (const std::uint32_t seat : seats_) {
    const RowBundle& bundle = all_.bundle_of(seat);
    const unsigned lane = seat % lane_count;
    const std::uint32_t a = bundle.bodies[0][lane];
    const std::uint32_t b = bundle.bodies[1][lane];
    if (roles_[a] != Role::worst && roles_[b] != Role::worst) continue;
    draw_in(bundle, lane, Role::neighbour);
    const std::uint32_t copy = worst_.seat(a, b);
    copies_.push_back({seat, copy});
    worst_.bundle_of(copy).copy_lane(copy % lane_count, bundle, lane);
  }
  return true;
}

void LaneSweeps::unpack_worst() {
  for (const auto& [seat, copy] : copies_) {
    for (std::size_t i = 0; i < 3; ++i) {
      all_.bundle_of(seat).rows[i].impulse[seat % lane_count] =
          worst_.bundle_of(copy).rows[i].impulse[copy % lane_count];
    }
  }
}

double LaneSweeps::finish(double precision, std::size_t most) {
  for (int round = 0; round < 2 * tuning::attempts; ++round) {
    const bool is_local = pack_worst(precision / 2);
    if (is_local) {
      sweep(worst_.bundles(), worst_nodes_, precision / 2, tuning::sweeps_of_newton);
      unpack_worst();
    }
    // The first whole sweep shows what that has done to the lanes around.
    const double error = run(precision, is_local ? 2 : tuning::sweeps);
    if (error <= precision) return error;
  }
  return run(precision, most);
}

double LaneSweeps::sweep(std::span<RowBundle> bundles, std::span<const std::uint32_t> nodes,
                         double precision, std::size_t most) {
  double last_square = 0;
  float share = 0;
  for (std::size_t count = 1;; ++count) {
    const SweepChange change = sweep_bundles(bundles, x_, share);
    if (change.greatest <= precision || count >= most) return change.greatest;
    share = change.square < last_square ? static_cast<float>(change.square / last_square) : 0;
    last_square = count == 1 ? 0 : change.square;
    // The direction is the way from the end of one sweep to the end of the next.
    go_on(nodes, x_, last_x_, share);
  }
}

void LaneSweeps::store(const Island& island) {
  const double unit = units_.mass * units_.speed;
  for (const std::uint32_t body : island.bodies) island.x[body] = {};
  wrenches_.assign(x_.size(), {});
  auto seat = seats_.begin();
  const auto next_impulses = [&]() -> Point {
    const auto& rows = all_.bundle_of(*seat).rows;
    const unsigned lane = *seat++ % lane_count;
    return unit * Point{rows[0].impulse[lane], rows[1].impulse[lane], rows[2].impulse[lane]};
  };
  for (const Block& block : island.blocks) {
    auto& on_a = wrenches_[node_of_[block.bodies[0]]];
    auto& on_b = wrenches_[node_of_[block.bodies[1]]];
    for (PointRows& point : island.points_of(block)) {
      point.impulses = next_impulses();
      const Point force = point.force();
      on_a = {on_a[0] - force, on_a[1] - cross(point.arm_a, force)};
      on_b = {on_b[0] + force, on_b[1] + cross(point.arm_b, force)};
    }
    for (std::uint32_t first = block.first; first < block.end; first += 3) {
      const Point impulses = next_impulses();
      for (std::uint32_t index = first; index < std::min(first + 3, block.end); ++index) {
        Row& row = island.rows[index];
        row.impulse = impulses[index - first];
        if (row.impulse != 0) island.push(block, row, row.impulse, island.x);
      }
    }
  }
  for (const std::uint32_t node : nodes_) {
    const std::uint32_t body = island.bodies[node - 1];
    add_times(island.x[body], 1,
              island.masses[body].scaled(wrenches_[node][0], wrenches_[node][1]));
  }
}

}  // namespace graze::detail
