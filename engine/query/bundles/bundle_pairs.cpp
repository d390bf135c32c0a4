#include "query/bundles/bundle_pairs.hpp"

#include <algorithm>
#include <iterator>

#include "mesh/bundles.hpp"
#include "query/bundles/bundle_search.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

Bundle members_of_tree(const PlacedModel& model) {
  std::vector<std::uint32_t> triangles;
  for (const Packet& packet : model.searched.packets)
    std::ranges::unique_copy(packet.triangle, std::back_inserter(triangles));
  return placed_bundle(model.mesh(), triangles);
}

/// No point of one tree is nearer to the other than this.
double gap_of_frames(const PlacedModel& a, const PlacedModel& b) {
  const auto center = [](const PlacedModel& model) {
    return model.placement.to_world(model.searched.frame.origin +
                                    model.searched.frame.bounds_center);
  };
  const auto radius = [](const PlacedModel& model) {
    return 1.001 * length(model.searched.frame.bounds_half) +
           2 * world_rounding(model.searched.frame, model.placement);
  };
  return (1 - 0x1p-48) * length(center(b) - center(a)) - radius(a) - radius(b);
}

}  // namespace

bool is_bundle(const PlacedModel& model) {
  const auto& packets = model.searched.packets;
  if (packets.size() < lane_count) return false;
  const auto sample = [&](std::size_t packet) {
    return model.data.mesh.triangle(packets[packet].triangle[0]);
  };
  // Members are like their leader, and so may differ from each other by twice as much.
  const Triangle first = sample(0);
  return aligned_with(first, sample(packets.size() / 2), 2) &&
         aligned_with(first, sample(packets.size() - 1), 2);
}

bool walk_bundles(const PlacedModel& a, const PlacedModel& b, HitSink& sink) {
  if (world_bounds_apart(a.searched.frame, a.placement, b.searched.frame, b.placement))
    return false;
  Bundle of_a = members_of_tree(a), of_b = members_of_tree(b);
  return search_between(of_a, of_b, 0, [&](std::uint32_t first, std::uint32_t second) {
    return sink.take({&first, &second, 0, 0, 1});
  });
}

Nearest nearest_in_bundles(const PlacedModel& a, const PlacedModel& b, const Request& request) {
  Nearest best;
  double reach = request.limits.cutoff;
  if (gap_of_frames(a, b) > reach) return best;
  // Without this allowance, which is well within the accuracy, all pairs that tie would be
  // measured.
  const double allowed = std::max(request.limits.allowed_error,
                                  1e-11 * std::min(a.searched.frame.scale, b.searched.frame.scale) +
                                      0x1p-46 * std::abs(gap_of_frames(a, b)));
  Bundle of_a = members_of_tree(a), of_b = members_of_tree(b);
  search_between(of_a, of_b, reach, [&](std::uint32_t first, std::uint32_t second) {
    const double cutoff = std::min(best.separation.distance, request.limits.cutoff);
    const ConvexSeparation found =
        distance(Convex(a.mesh().triangle(first)), identity_placement,
                 Convex(b.mesh().triangle(second)), identity_placement, {cutoff, 0});
    if (found.distance > cutoff || found.distance == best.separation.distance) return false;
    best = {found, {first, second}};
    reach = std::max(found.distance - allowed, 0.0);
    return found.distance == 0 || request.any_will_do;
  });
  return best;
}

}  // namespace graze::detail
