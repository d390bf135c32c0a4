#pragma once

// Piles of capsules that joints hold together. Lengths are in metres.

#include "harness/records.hpp"

namespace graze::bench {

/// Chains that hang from the world by ball joints, and start level. No two can reach each other.
Pile hanging_chains(int count, int links);

/// Ragdolls of 11 capsules each, which lie in layers above a floor.
Pile falling_ragdolls(int count);

}  // namespace graze::bench
