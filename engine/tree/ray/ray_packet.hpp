#pragma once

// Rays that are cast together, one a lane. Those that run side by side share their way down a tree.

#include <cstdint>
#include <span>

#include "tree/ray/tree_ray.hpp"

namespace graze::detail {

inline constexpr std::size_t rays_in_a_packet = 32;

/// One bit for each ray of a packet.
using RaySet = std::uint32_t;

/// The fields of `TreeRay`, for each ray. Unused lanes are stopped.
struct RayPacket {
  struct alignas(32) Group {
    float base[3][lane_count], along[3][lane_count], across[2][3][lane_count];
    float start[lane_count], limit[lane_count], slack[lane_count], blur[lane_count];
    std::uint32_t pierced[lane_count];
    float pierced_from[lane_count];
    double origin_travel[lane_count], travel_per_parameter[lane_count];
  };

  /// There are from 1 to `rays_in_a_packet` lines, and a greatest distance for each.
  RayPacket(std::span<const HalfLine> lines, const double* max_distances, const PlacedTree& tree);

  std::uint32_t pierced(unsigned i) const { return groups[i / lane_count].pierced[i % lane_count]; }
  void stop(unsigned i) { groups[i / lane_count].limit[i % lane_count] = stopped_travel; }

  Group groups[rays_in_a_packet / lane_count];
};

/// `walk_to_first_hit` for each ray. Returns those whose `pierced` may be their first triangle.
RaySet walk_to_first_hits(const Tree& tree, const IndexedMesh& mesh, RayPacket& packet,
                          RayOffer offer);

/// `measure_piercing` for the `chosen` rays, of which there is at least one. `found` gets an entry
/// for each, in order.
void measure_piercings(const PlacedMesh& mesh, const HalfLine* lines, const RayPacket& packet,
                       RaySet chosen, Piercing* found);

}  // namespace graze::detail
