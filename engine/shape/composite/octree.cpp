#include "shape/composite/octree.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace graze::detail {

Octree::Octree(const OctreeCube& full)
    : low_(full.corner), cube_count_(1), level_(static_cast<std::uint8_t>(full.level)) {
  for (int i = 0; i < 3; ++i) high_[i] = static_cast<std::uint32_t>(low_[i] + (full.side() - 1));
}

std::array<Octree, 8> Octree::split(const OctreeCube& space) const {
  std::array<Octree, 8> octants;
  if (is_empty()) return octants;
  if (level_ < space.level) {
    octants[space.octant_of(low_)] = *this;
  } else if (is_one_cube()) {
    for (unsigned i = 0; i < 8; ++i) octants[i] = Octree(space.octant(i));
  } else {
    for_each_child([&](const Octree& child) { octants[space.octant_of(child.low_)] = child; });
  }
  return octants;
}

Octree Octree::joined(const OctreeCube& space, std::array<Octree, 8>& octants) {
  Octree whole;
  whole.low_.fill(~std::uint32_t{0});
  whole.level_ = static_cast<std::uint8_t>(space.level);
  for (unsigned i = 0; i < 8; ++i) {
    if (octants[i].is_empty()) continue;
    whole.octants_ |= 1U << i;
    octants[i].cubes_before_ = whole.cube_count_;
    whole.cube_count_ += octants[i].cube_count_;
    for (int axis = 0; axis < 3; ++axis) {
      whole.low_[axis] = std::min(whole.low_[axis], octants[i].low_[axis]);
      whole.high_[axis] = std::max(whole.high_[axis], octants[i].high_[axis]);
    }
  }
  const int count = bit_counts[whole.octants_];
  if (count < 2)
    return count == 0 ? Octree() : std::move(octants[std::countr_zero(whole.octants_)]);
  if (space.level == 1) return whole;
  auto children = std::make_unique<Octree[]>(count);
  int next = 0;
  for (Octree& octant : octants) {
    if (!octant.is_empty()) children[next++] = std::move(octant);
  }
  whole.children_ = std::move(children);
  return whole;
}

Octree Octree::edited(std::span<OctreeCube> cubes, bool fills) const {
  std::vector<OctreeCube> spare(cubes.size());
  return edited(cubes, spare, fills);
}

Octree Octree::edited(std::span<OctreeCube> cubes, std::span<OctreeCube> spare, bool fills) const {
  if (cubes.empty() || (is_empty() && !fills)) return *this;
  const CellKey known = is_empty() ? cubes[0].corner : low_;
  std::uint32_t differing = 0, largest = 0;
  for (const auto& [corner, level] : cubes) {
    differing |= (corner[0] ^ known[0]) | (corner[1] ^ known[1]) | (corner[2] ^ known[2]);
    largest = std::max(largest, level);
  }
  const OctreeCube space =
      OctreeCube::around(known, std::max({static_cast<std::uint32_t>(std::bit_width(differing)),
                                          largest, std::uint32_t{level_}}));
  if (largest == space.level) return fills ? Octree(space) : Octree();
  if (fills && is_one_cube() && level_ == space.level) return *this;

  std::array<std::size_t, 9> starts{};
  for (const OctreeCube& edit : cubes) ++starts[space.octant_of(edit.corner) + 1];
  for (int i = 0; i < 8; ++i) starts[i + 1] += starts[i];
  std::array<std::size_t, 9> next = starts;
  for (const OctreeCube& edit : cubes) spare[next[space.octant_of(edit.corner)]++] = edit;

  std::array<Octree, 8> octants = split(space);
  for (int i = 0; i < 8; ++i) {
    const std::size_t count = starts[i + 1] - starts[i];
    if (count == 0) continue;
    octants[i] =
        octants[i].edited(spare.subspan(starts[i], count), cubes.subspan(starts[i], count), fills);
  }
  return joined(space, octants);
}

OctreeCube Octree::cube_at(std::uint32_t index) const {
  const Octree* tree = this;
  while (tree->children_) {
    for (tree = tree->children_.get(); index >= tree->cube_count_; ++tree)
      index -= tree->cube_count_;
  }
  if (tree->is_one_cube()) return tree->cube();
  unsigned left = tree->octants_;
  for (; index > 0; --index) left &= left - 1;
  return tree->cube().octant(std::countr_zero(left));
}

Octree::Fill Octree::fill_of(const OctreeCube& asked) const {
  if (is_empty()) return Fill::empty;
  for (const Octree* tree = this;;) {
    const OctreeCube own = tree->cube();
    if (tree->is_one_cube() && own.holds(asked)) return Fill::full;
    if (asked.holds(own)) return Fill::mixed;
    if (!own.holds(asked)) return Fill::empty;
    const unsigned bit = 1U << own.octant_of(asked.corner);
    if ((tree->octants_ & bit) == 0) return Fill::empty;
    if (!tree->children_) return Fill::full;
    tree = &tree->children_[bit_counts[tree->octants_ & (bit - 1)]];
  }
}

std::size_t Octree::heap_bytes() const {
  constexpr std::size_t count_of_owners = 24;
  if (!children_) return 0;
  std::size_t bytes = count_of_owners;
  for_each_child([&](const Octree& child) { bytes += sizeof child + child.heap_bytes(); });
  return bytes;
}

}  // namespace graze::detail
