#pragma once

// Searches the bundles of mesh/bundles.hpp. Their members are halved until a plane parts the two
// sides, so the time follows the number of pairs that come within reach, and not of all pairs.

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/function_ref.hpp"
#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

struct BundleMember {
  Triangle corners;  // In the world, and in the order of the other members' corners.
  std::uint32_t index;
};

/// A search reorders the members. Any triangles would get right answers, but slowly.
using Bundle = std::vector<BundleMember>;

Bundle placed_bundle(const PlacedMesh& mesh, std::span<const std::uint32_t> triangles);

using MemberSpan = std::span<BundleMember>;

/// Halves one of two sets that face each other along these unit directions. The two pairs of sets
/// that it returns hold every pair of members, and the first has the half that reaches further.
std::array<std::pair<MemberSpan, MemberSpan>, 2> halve_facing(MemberSpan a, const Point& along_a,
                                                              MemberSpan b, const Point& along_b);

/// Takes the indices of two triangles, and returns whether the search should stop. The searches
/// offer each pair at most once, and return whether they were stopped.
using MemberOffer = FunctionRef<bool(std::uint32_t, std::uint32_t)>;

/// Offers the pairs that may meet beyond the corners that they share.
bool search_within(Bundle& bundle, MemberOffer offer);

/// The same for two bundles of one mesh.
bool search_neighbours(Bundle& a, Bundle& b, MemberOffer offer);

/// Offers the pairs that may be within `reach`, which `offer` may lower. Near ones tend to come
/// first.
bool search_between(Bundle& a, Bundle& b, const double& reach, MemberOffer offer);

}  // namespace graze::detail
