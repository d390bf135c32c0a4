#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tree/tree.hpp"

namespace graze::detail {

/// A leaf before it has a place in a node.
struct LeafDraft {
  FloatBox box;
  std::uint32_t size;  // How many triangles it has.
};

/// How many leaves, next to each other in the tree, may trade triangles.
inline constexpr std::size_t most_reshaped_leaves = 256;

/// Trades triangles between neighbouring leaves wherever that makes their boxes smaller, and fits
/// those boxes again. The packets are relative to the normalised frame's own origin. No leaf is
/// left empty, and the result is the same on every instruction set.
void reshape_leaves(std::span<Packet> packets, std::span<LeafDraft> leaves, bool oriented);

}  // namespace graze::detail
