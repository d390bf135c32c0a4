#include "query/bundles/bundle_pairs.hpp"

#include <algorithm>
#include <iterator>

#include "mesh/bundles.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

void add_triangles_of(const Tree& tree, std::vector<std::uint32_t>& triangles) {
  for (const Packet& packet : tree.packets)
    std::ranges::unique_copy(packet.triangle, std::back_inserter(triangles));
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

/// For each corner, the members that put it furthest to either side of the bundle, and outwards.
void add_outermost(const Bundle& bundle, std::vector<std::uint32_t>& kept) {
  const Triangle& leader = bundle[0].corners;
  const Point normal = cross(leader[1] - leader[0], leader[2] - leader[0]);
  for (int k = 0; k < 3; ++k) {
    for (const Point& direction :
         {normal, -normal, 3 * leader[k] - (leader[0] + leader[1] + leader[2])}) {
      kept.push_back(std::ranges::max_element(bundle, {}, [&](const BundleMember& member) {
                       return dot(direction, member.corners[k] - leader[k]);
                     })->index);
    }
  }
}

}  // namespace

Bundle members_of_tree(const PlacedModel& model) {
  std::vector<std::uint32_t> triangles;
  add_triangles_of(model.searched, triangles);
  return placed_bundle(model.mesh(), triangles);
}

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

bool search_bundles(const PlacedModel& a, const PlacedModel& b, double reach, MemberOffer offer) {
  if (gap_of_frames(a, b) > reach) return false;
  Bundle of_a = members_of_tree(a), of_b = members_of_tree(b);
  return search_between(of_a, of_b, reach, offer);
}

std::optional<ThinnedModel> without_inner_layers(const ModelData& model) {
  std::vector<std::uint32_t> kept;
  std::optional<double> scatter;
  for (const Tree& tree : model.trees.forest) {
    const PlacedModel part{model, identity_placement, tree};
    if (!is_bundle(part)) {
      add_triangles_of(tree, kept);
      continue;
    }
    // A tree may pass for a bundle and still have other triangles.
    const Triangle leader = model.mesh.triangle(tree.packets[0].triangle[0]);
    Bundle bundle;
    for (const BundleMember& member : members_of_tree(part)) {
      const std::optional<Triangle> corners = aligned_with(leader, member.corners, 2);
      if (!corners) {
        kept.push_back(member.index);
        continue;
      }
      bundle.push_back({*corners, member.index});
      for (int k = 0; k < 3; ++k)
        scatter = std::max(scatter.value_or(0), 2 * length((*corners)[k] - leader[k]));
    }
    add_outermost(bundle, kept);
  }
  if (!scatter) return std::nullopt;
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return ThinnedModel{Model(IndexedMesh(model.mesh, kept).published()), kept, *scatter};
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
