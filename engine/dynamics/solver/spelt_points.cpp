#include "dynamics/solver/spelt_points.hpp"

namespace graze::detail {

SpeltPoints::SpeltPoints(const Island& island) : island_(island) {
  std::uint32_t spare = island.first_spare_row;
  for (Block& block : island.blocks) {
    if (block.first_point != block.end_point) {
      block.unspelt_first = block.first;
      std::ranges::copy(island.rows_of(block), &island.rows[spare]);
      block.end += spare - block.first;
      block.first = spare;
      spare = block.end + 3 * (block.end_point - block.first_point);
    }
    const MassRoots& a = island.masses[block.bodies[0]];
    const MassRoots& b = island.masses[block.bodies[1]];
    for (const PointRows& point : island.points_of(block)) {
      const std::span rows = island.rows.subspan(block.end, 3);
      block.end += 3;
      for (std::size_t i = 0; i < 3; ++i) {
        const Point& axis = point.axes[i];
        rows[i].jacobian = {a.scaled(-axis, cross(axis, point.arm_a)),
                            b.scaled(axis, cross(point.arm_b, axis))};
        rows[i].reset(point.targets[i], point.impulses[i]);
        rows[i].softness = block.point_softness();
        rows[i].is_lock = block.is_pinned;
      }
      if (block.is_pinned) continue;
      rows[0].softness += point.softness;
      rows[0].low = point.least_load;
      rows[0].high = point.least_load + block.most_load;
      bound_together(rows.last(2), point.friction, 1);
    }
    for (Row& row : island.rows_of(block))
      row.step = row.weight > 0 ? 1 / (row.weight + row.softness) : 0;
  }
}

SpeltPoints::~SpeltPoints() {
  for (Block& block : island_.blocks) {
    if (block.first_point == block.end_point) continue;
    block.end -= 3 * (block.end_point - block.first_point);
    const Row* row = island_.rows.data() + block.end;
    for (PointRows& point : island_.points_of(block)) {
      point.impulses = {row[0].impulse, row[1].impulse, row[2].impulse};
      row += 3;
    }
    std::ranges::copy(island_.rows_of(block), &island_.rows[block.unspelt_first]);
    block.end -= block.first - block.unspelt_first;
    block.first = block.unspelt_first;
  }
}

}  // namespace graze::detail
