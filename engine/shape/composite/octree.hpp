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
      for (int i = 0; i < std::popcount(octants_); ++i) visit(children_[i]);
      return;
    }
    for (unsigned left = octants_; left != 0; left &= left - 1)
      visit(Octree(cube().octant(std::countr_zero(left))));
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
  static Octree joined(const OctreeCube& space, std::array<Octree, 8>& octants);
  Octree edited(std::span<OctreeCube> cubes, std::span<OctreeCube> spare, bool fills) const;

  CellKey low_{}, high_{};
  std::uint32_t cube_count_ = 0;
  std::uint8_t level_ = 0;
  std::uint8_t octants_ = 0;  // A bit for each that is not empty. One cube has none.
  std::shared_ptr<const Octree[]> children_;  // One for each bit, unless they are single cells.
};

}  // namespace graze::detail
