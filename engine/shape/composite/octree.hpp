#pragma once

// A sparse set of cells that is never changed, so that an edited copy shares the rest.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace graze::detail {

using CellKey = std::array<std::uint32_t, 3>;

/// The cells whose keys differ from those of `corner` only in the lowest `level` bits.
struct OctreeCube {
  static OctreeCube around(const CellKey& key, std::uint32_t level) {
    const auto kept = static_cast<std::uint32_t>(~std::uint64_t{0} << level);
    return {{key[0] & kept, key[1] & kept, key[2] & kept}, level};
  }

  std::int64_t side() const { return std::int64_t{1} << level; }
  bool holds(const OctreeCube& other) const {
    return other.level <= level && around(other.corner, level).corner == corner;
  }

  /// Bits 0, 1 and 2 of an octant stand for x, y and z.
  unsigned octant_of(const CellKey& key) const {
    const std::uint32_t bit = level - 1;
    return (key[0] >> bit & 1) | (key[1] >> bit & 1) << 1 | (key[2] >> bit & 1) << 2;
  }
  OctreeCube octant(unsigned index) const {
    const std::uint32_t bit = level - 1;
    return {{corner[0] | (index & 1) << bit, corner[1] | (index >> 1 & 1) << bit,
             corner[2] | (index >> 2) << bit},
            bit};
  }

  CellKey corner;
  std::uint32_t level;
};

/// Some cells: none, one full cube, or those in two or more octants of the least cube around them.
class Octree {
 public:
  enum class Fill { empty, mixed, full };

  Octree() = default;
  explicit Octree(const OctreeCube& full);

  bool is_empty() const { return cube_count_ == 0; }
  bool is_one_cube() const { return cube_count_ == 1; }
  std::uint32_t cube_count() const { return cube_count_; }
  OctreeCube cube() const { return OctreeCube::around(low_, level_); }
  /// The least and the greatest keys on each axis.
  const CellKey& low() const { return low_; }
  const CellKey& high() const { return high_; }

  /// Calls `visit(child)` for each octant that is not empty, in order. One cube has none.
  template <class Visit>
  void for_each_child(const Visit& visit) const {
    if (children_) {
      for (int i = 0; i < bit_counts[octants_]; ++i) visit(children_[i]);
      return;
    }
    for (unsigned left = octants_; left != 0; left &= left - 1)
      visit(Octree(cube().octant(std::countr_zero(left))));
  }

  /// Calls `visit(tree, first)` for the largest subtrees, of at most this `level` unless they are
  /// one cube, that may have a key from `low` to `high`. `first` is the index of a subtree's first
  /// cube. The level is above 0.
  template <class Visit>
  void for_each_near(const CellKey& low, const CellKey& high, std::uint32_t level,
                     const Visit& visit, std::uint32_t first = 0) const {
    // The octants on the low side of the middle along each axis.
    constexpr std::array<unsigned, 3> low_octants{0x55, 0x33, 0x0f};
    for (const Octree* tree = this;;) {
      bool is_apart = false;
      unsigned near = tree->octants_;
      for (int i = 0; i < 3; ++i) {
        is_apart |= (low[i] > tree->high_[i]) | (high[i] < tree->low_[i]);
        const std::uint64_t half = std::uint64_t{1} << tree->level_ >> 1;
        const std::uint64_t middle = (tree->low_[i] & ~(2 * half - 1)) | half;
        near &= (low[i] < middle ? low_octants[i] : 0) | (high[i] >= middle ? ~low_octants[i] : 0);
      }
      if (is_apart) return;
      if (tree->level_ <= level || !tree->children_) return visit(*tree, first);
      if (near == 0) return;
      const auto child = [&] {
        return &tree->children_[bit_counts[tree->octants_ & ((near & -near) - 1)]];
      };
      for (; (near & (near - 1)) != 0; near &= near - 1)
        child()->for_each_near(low, high, level, visit, first + child()->cubes_before_);
      tree = child();
      first += tree->cubes_before_;
    }
  }

  /// What it has in each octant of a cube that holds it.
  std::array<Octree, 8> split(const OctreeCube& space) const;

  /// Cubes are numbered in the order of their octants.
  OctreeCube cube_at(std::uint32_t index) const;
  /// Only a cube that lies within a single one counts as full.
  Fill fill_of(const OctreeCube& asked) const;

  /// A copy in which the cubes are all filled, or all cleared. It reorders them.
  Octree edited(std::span<OctreeCube> cubes, bool fills) const;

  std::size_t heap_bytes() const;

 private:
  // Not every processor that the library is built for has an instruction for this.
  static constexpr std::array<std::uint8_t, 256> bit_counts = [] {
    std::array<std::uint8_t, 256> counts{};
    for (unsigned i = 0; i < counts.size(); ++i)
      counts[i] = static_cast<std::uint8_t>(std::popcount(i));
    return counts;
  }();

  static Octree joined(const OctreeCube& space, std::array<Octree, 8>& octants);
  Octree edited(std::span<OctreeCube> cubes, std::span<OctreeCube> spare, bool fills) const;

  CellKey low_{}, high_{};
  std::uint32_t cube_count_ = 0;
  std::uint32_t cubes_before_ = 0;  // In its parent, while it is one of the `children_`.
  std::uint8_t level_ = 0;
  std::uint8_t octants_ = 0;  // A bit for each that is not empty. One cube has none.
  std::shared_ptr<const Octree[]> children_;  // One for each bit, unless they are single cells.
};

}  // namespace graze::detail
