#pragma once

// Eight boxes side by side, and the one test that every search for pairs is made of.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/bounds.hpp"

namespace graze::detail {

// Pairwise, which leaves the processor no long chain to wait for.

template <class Number>
Number least_of_eight(const Number (&v)[8]) {
  const auto of_four = [&](int i) {
    return std::min(std::min(v[i], v[i + 2]), std::min(v[i + 4], v[i + 6]));
  };
  return std::min(of_four(0), of_four(1));
}

template <class Number>
Number greatest_of_eight(const Number (&v)[8]) {
  const auto of_four = [&](int i) {
    return std::max(std::max(v[i], v[i + 2]), std::max(v[i + 4], v[i + 6]));
  };
  return std::max(of_four(0), of_four(1));
}

inline constexpr std::uint32_t pack_size = 8;

/// In an array of packs, box `i` is lane `i % pack_size` of pack `i / pack_size`.
struct alignas(64) BoxPack {
  BoxPack() {
    for (std::uint32_t lane = 0; lane < pack_size; ++lane) set(lane, {});
  }

  Bounds box(std::uint32_t lane) const {
    return {{min[0][lane], min[1][lane], min[2][lane]}, {max[0][lane], max[1][lane], max[2][lane]}};
  }
  void set(std::uint32_t lane, const Bounds& bounds) {
    for (int i = 0; i < 3; ++i) {
      min[i][lane] = bounds.min[i];
      max[i][lane] = bounds.max[i];
    }
  }

  double min[3][pack_size];
  double max[3][pack_size];
};

struct alignas(std::uint64_t) IndexPair {
  std::uint32_t a, b;
};

/// Which index of a pair names a pack. The other names a box, the probe.
enum class Opening {
  a,
  b,
  later_siblings,  // `b` is the probe's own pack, and only the lanes after it count.
};

/// Replaces each pair by those of its probe with the boxes of its pack that are within `reach`.
/// Returns how many it wrote to `found`, which has room for `pack_size` times as many as `pairs`.
std::size_t open_packs(Opening opening, const BoxPack* probes, const BoxPack* packs, double reach,
                       std::span<const IndexPair> pairs, IndexPair* found);

/// A bit for each of a few boxes.
using BoxSet = std::array<std::uint64_t, 2>;
inline constexpr std::size_t box_set_size = 8 * sizeof(BoxSet);

/// Leaves in each probe's set the boxes that are within `reach` of it.
void keep_near_boxes(std::span<const Bounds> probes, std::span<const Bounds> boxes, double reach,
                     BoxSet* sets);

}  // namespace graze::detail
