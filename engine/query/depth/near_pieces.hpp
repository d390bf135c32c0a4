#pragma once

// The pieces of two members that come together after a move, as indices for `Member::piece`.

#include <functional>
#include <vector>

#include "graze/collision.hpp"
#include "query/depth/body.hpp"

namespace graze::detail::depth {

using PairTest = std::function<bool(const TrianglePair&)>;

/// Whether any pair within `reach` passes the test. They are tried in no fixed order.
bool any_near_pieces(const Member& a, const Member& b, const Point& move, double reach,
                     const PairTest& test);

struct MeetingPieces {
  std::vector<TrianglePair> pairs;  // Sorted.
  std::size_t stride = 1;           // Each stands for so many.
};

/// The pairs that meet, or a sample if two meshes have very many.
MeetingPieces meeting_pieces(const Member& a, const Member& b, const Point& move);

}  // namespace graze::detail::depth
