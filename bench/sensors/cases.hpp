#pragma once

// What the programs for point clouds, voxels and height fields share.

#include <cmath>
#include <memory>
#include <vector>

#include "robots/cases.hpp"

namespace graze::bench {

/// A peer is given only these.
inline std::vector<std::array<double, 3>> finite_points(const StoredSensed& sensed) {
  std::vector<std::array<double, 3>> points = sensed.points;
  std::erase_if(points, [](const auto& p) { return !std::isfinite(p[0] + p[1] + p[2]); });
  return points;
}

/// A trial of `build()`, which also frees what it made, for each finite point.
template <class Build>
Trial build_trial(const Workload& workload, const Build& build) {
  return {finite_points(workload.sensed).size(), [build] { build(); }, {}, {}};
}

/// How much the heap grows while what `build()` returns is alive.
template <class Build>
Trial memory_trial(std::size_t items, const Build& build) {
  const auto bytes = [build] {
    const double before = heap_bytes();
    const auto kept = build();
    return heap_bytes() - before;
  };
  return {items, {}, {}, bytes};
}

/// An `Arm` is built from a workload, and has `meets(configuration)`: whether any link but the base
/// meets what was sensed.
template <class Arm>
Trial arm_trial(const Workload& workload) {
  return cell_trial<Arm>(workload,
                         [](Arm& arm, std::size_t, Values values) { return arm.meets(values); });
}

}  // namespace graze::bench
