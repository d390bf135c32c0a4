#pragma once

// The pieces of two members that come together after a move, as indices for `Member::piece`.

#include <vector>

#include "graze/collision.hpp"
#include "query/depth/body.hpp"

namespace graze::detail::depth {

using PairTest = FunctionRef<bool(const TrianglePair&)>;

/// Whether any pair within `reach` passes the test. They are tried in no fixed order, and
/// nothing is allocated but for two bundles.
bool any_near_pieces(const Member& a, const Member& b, const Point& move, double reach,
                     const PairTest& test);

/// Whether a triangle within `reach` of a point is wanted. That is asked before it is measured.
bool any_triangle_within(const Point& point, const PlacedModel& model, double reach,
                         FunctionRef<bool(std::uint32_t)> is_wanted);

struct MeetingPieces {
  std::vector<TrianglePair> pairs;  // Sorted.
  std::size_t stride = 1;           // Each stands for so many.
};

/// The pairs that meet, or a sample if there are very many.
MeetingPieces meeting_pieces(const Member& a, const Member& b, const Point& move);

}  // namespace graze::detail::depth
