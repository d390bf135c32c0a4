#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "mesh/weld.hpp"
#include "shape/composite/grid.hpp"
#include "shape/composite/octree.hpp"
#include "shape/composite/sample_checks.hpp"

namespace graze {
namespace detail {
namespace {

constexpr std::int32_t max_cube_side = 1 << 16;

// A cell's key is its index plus this. It keeps every cube aligned, and its mixed bits keep a map
// around the origin from straddling the middle of the whole octree.
constexpr std::int64_t key_of_origin = 0x5555 * std::int64_t{max_cube_side};

std::string cell_text(const Voxels::Cell& cell) {
  return "[" + std::to_string(cell[0]) + ", " + std::to_string(cell[1]) + ", " +
         std::to_string(cell[2]) + "]";
}

bool is_in_range(const Voxels::Cell& cell) {
  return std::ranges::all_of(
      cell, [](std::int32_t i) { return i >= -Voxels::max_index && i <= Voxels::max_index; });
}

OctreeCube checked_cube(const Voxels::Cube& cube) {
  const auto& [cell, side] = cube;
  if (!is_in_range(cell)) {
    throw Error(ErrorCode::invalid_shape, "the cell " + cell_text(cell) + " has an index beyond " +
                                              std::to_string(Voxels::max_index));
  }
  if (side < 1 || side > max_cube_side || !std::has_single_bit(static_cast<unsigned>(side)) ||
      ((cell[0] | cell[1] | cell[2]) & (side - 1)) != 0) {
    throw Error(ErrorCode::invalid_shape,
                "the cube at " + cell_text(cell) + " has the side " + std::to_string(side) +
                    ", which is not a power of two up to 65536 that divides its indices");
  }
  OctreeCube keyed{{}, static_cast<std::uint32_t>(std::countr_zero(static_cast<unsigned>(side)))};
  for (int i = 0; i < 3; ++i) keyed.corner[i] = static_cast<std::uint32_t>(cell[i] + key_of_origin);
  return keyed;
}

template <class CellOrCube>
std::vector<OctreeCube> checked_cubes(std::span<const CellOrCube> given) {
  check_sample_count(given.size(), "cells");
  std::vector<OctreeCube> cubes;
  cubes.reserve(given.size());
  for (const CellOrCube& each : given) cubes.push_back(checked_cube(Voxels::Cube{each}));
  return cubes;
}

Voxels::Cube published_cube(const OctreeCube& keyed) {
  Voxels::Cube cube{{}, static_cast<std::int32_t>(keyed.side())};
  for (int i = 0; i < 3; ++i)
    cube.cell[i] = static_cast<std::int32_t>(keyed.corner[i] - key_of_origin);
  return cube;
}

[[noreturn]] void refuse_as_beyond_grid(const Vec3& point, double size) {
  std::ostringstream message;
  message << "the point (" << point[0] << ", " << point[1] << ", " << point[2] << ") is not within "
          << Voxels::max_index << " cells of size " << size << " from the origin";
  throw Error(ErrorCode::invalid_argument, message.str());
}

/// The cell's sides are products that are rounded, and they decide, not the quotient.
Voxels::Cell cell_holding(const Vec3& point, double size, double per_size) {
  Voxels::Cell cell;
  for (int i = 0; i < 3; ++i) {
    const double rough = point[i] * per_size;
    if (!(std::abs(rough) < Voxels::max_index)) refuse_as_beyond_grid(point, size);
    // The nearest side. The shift makes the number positive, so that the cast rounds it down.
    const auto index =
        static_cast<std::int32_t>(rough + (Voxels::max_index + 0.5)) - Voxels::max_index;
    cell[i] = index - (size * index > point[i] ? 1 : 0);
  }
  return cell;
}

/// The faces that cubes turn to empty cells, or to those beyond a window.
class VoxelFaces {
 public:
  /// `window` is in keys, and ends before its `max`. Unless `is_coarse`, each face is that of one
  /// cell, so that the faces meet corner to corner.
  VoxelFaces(const Octree& tree, double size, const Bounds& window, bool is_coarse,
             GridSurface& surface)
      : tree_(tree), size_(size), window_(window), is_coarse_(is_coarse), surface_(surface) {}

  void add_tree(const Octree& tree, std::uint32_t first_name) {
    if (surface_.is_full() || !meets_window(tree.cube())) return;
    if (tree.is_one_cube()) return add_cube(tree.cube(), first_name);
    tree.for_each_child([&](const Octree& child) {
      add_tree(child, first_name);
      first_name += child.cube_count();
    });
  }

 private:
  /// The least side of the box that a cube shares with the window.
  double overlap(const OctreeCube& cube) const {
    double least = infinity;
    for (int i = 0; i < 3; ++i) {
      const double low = cube.corner[i], high = low + static_cast<double>(cube.side());
      least = std::min(least, std::min(high, window_.max[i]) - std::max(low, window_.min[i]));
    }
    return least;
  }
  bool meets_window(const OctreeCube& cube) const { return overlap(cube) > 0; }
  bool is_in_window(const OctreeCube& cube) const {
    return overlap(cube) == static_cast<double>(cube.side());
  }

  void add_cube(const OctreeCube& cube, std::uint32_t name) {
    if (surface_.is_full() || !meets_window(cube)) return;
    if (!is_in_window(cube)) {
      for (unsigned i = 0; i < 8; ++i) add_cube(cube.octant(i), name);
      return;
    }
    for (int face = 0; face < 6; ++face) add_face(cube, face / 2, face % 2, name);
  }

  void add_face(const OctreeCube& cube, int axis, unsigned is_high, std::uint32_t name) {
    using Fill = Octree::Fill;
    OctreeCube beside = cube;
    beside.corner[axis] += is_high != 0 ? cube.side() : -cube.side();
    const Fill fill = meets_window(beside) ? tree_.fill_of(beside) : Fill::empty;
    if (surface_.is_full() || (fill == Fill::full && is_in_window(beside))) return;
    if (fill == Fill::empty && (is_coarse_ || cube.level == 0))
      return add_square(cube, axis, is_high, name);
    if (fill == Fill::empty && !surface_.has_room_for(2 * cube.side() * cube.side())) return;
    for (unsigned i = 0; i < 8; ++i) {
      if ((i >> axis & 1) == is_high) add_face(cube.octant(i), axis, is_high, name);
    }
  }

  void add_square(const OctreeCube& cube, int axis, unsigned is_high, std::uint32_t name) {
    std::array<Point, 4> corners;
    constexpr std::array<unsigned, 4> round{0, 1, 3, 2};
    for (int i = 0; i < 4; ++i) {
      const unsigned steps = round[is_high != 0 ? i : 3 - i];
      for (const auto& [along, is_far] :
           {std::pair(axis, is_high), std::pair((axis + 1) % 3, steps & 1),
            std::pair((axis + 2) % 3, steps >> 1)}) {
        corners[i][along] =
            size_ * static_cast<double>(cube.corner[along] + is_far * cube.side() - key_of_origin);
      }
    }
    surface_.add_quad(corners, name);
  }

  const Octree& tree_;
  double size_;
  Bounds window_;
  bool is_coarse_;
  GridSurface& surface_;
};

}  // namespace

class VoxelData final : public Grid {
 public:
  VoxelData(double size, Octree cells) : size_(size), per_size_(1 / size), tree_(std::move(cells)) {
    if (tree_.is_empty()) throw Error(ErrorCode::invalid_shape, "the voxels have no filled cell");
    check_sample_count(tree_.cube_count(), "cubes");
    Summary& whole = own_summary();
    whole.part_count = tree_.cube_count();
    whole.bounds = bounds_of_tree(tree_);
    whole.is_sampled = whole.holds_sampled = true;
    if (std::max(max_norm(whole.bounds->min), max_norm(whole.bounds->max)) > max_coordinate)
      throw Error(ErrorCode::invalid_shape, "the voxels reach a coordinate beyond 1e60");
  }

  static const VoxelData& of(const Voxels& voxels) { return *voxels.data_; }
  static Voxels voxels_of(double size, Octree cells) {
    Voxels voxels;
    voxels.data_ = std::make_shared<const VoxelData>(size, std::move(cells));
    return voxels;
  }

  const Octree& tree() const { return tree_; }
  std::size_t bytes() const { return sizeof *this + tree_.heap_bytes() + excerpt_bytes(); }

  double cell_size() const override { return size_; }

  Operand part_above(double /*floor*/, std::uint32_t index,
                     const Placement& placement) const override {
    const Bounds box = bounds_of_cube(tree_.cube_at(index));
    return {Convex(Column::box(box.min, box.max)), placement};
  }

  /// A branch is a subtree, with the `index` of its first cube.
  void open(const Branch& branch, double /*floor*/, BranchBoxes& boxes) const override {
    const Octree& tree = branch.data != nullptr ? *static_cast<const Octree*>(branch.data) : tree_;
    std::uint32_t first = branch.index;
    const auto add = [&](const Octree& child) {
      add_box(child, first, boxes);
      first += child.cube_count();
    };
    if (tree.is_one_cube()) return add(tree);
    tree.for_each_child(add);
  }

  /// The region meets at most 8 cubes of the level that is as wide as it is.
  void open_near(const Bounds& region, double /*floor*/, BranchBoxes& boxes) const override {
    // In cells, and far more than the rounding of a key.
    constexpr double margin = 0x1p-16;
    const auto key_at = [](double cell) {
      return static_cast<std::uint32_t>(std::min(std::max(cell + key_of_origin, 0.0), 0x1p32 - 1));
    };
    CellKey low, high;
    std::uint32_t widths = 1;
    for (int i = 0; i < 3; ++i) {
      low[i] = key_at(region.min[i] * per_size_ - margin);
      high[i] = key_at(region.max[i] * per_size_ + margin);
      widths |= high[i] - low[i];
    }
    tree_.for_each_near(
        low, high, std::bit_width(widths),
        [&](const Octree& near, std::uint32_t first) { add_box(near, first, boxes); });
  }

  VolumeMoments moments() const override {
    VolumeMoments sum{.thickness = infinity};
    for_each_cube(tree_, [&](const OctreeCube& cube) {
      const double side = size_ * static_cast<double>(cube.side());
      sum.add({side * side * side, bounds_of_cube(cube).center(),
               scaled(side * side / 12, identity_placement.rotation), 2 * side / 3});
    });
    return sum;
  }

  TriangleMesh surface(int /*segments*/) const override {
    // Beyond this, merged cubes give their faces whole.
    constexpr std::size_t most_fine_triangles = std::size_t{1} << 22;
    for (const bool is_coarse : {false, true}) {
      GridSurface faces(is_coarse ? max_triangles : most_fine_triangles);
      VoxelFaces(tree_, size_, Bounds::all_space(), is_coarse, faces).add_tree(tree_, 0);
      if (!faces.is_full()) return welded(faces.mesh);
    }
    throw Error(ErrorCode::limit_exceeded, "the voxels have more faces than a mesh may hold");
  }

  Point nearest_way_out(const Point& inside) const override {
    const OctreeCube space = tree_.cube();
    const Bounds box = bounds_of_cube(space);
    WayOut best{inside, inside, infinity};
    for (int face = 0; face < 6; ++face) {
      Point on_face = inside;
      on_face[face / 2] = (face % 2 != 0 ? box.max : box.min)[face / 2];
      best.offer(on_face);
    }
    find_way_out(tree_, space, best);
    return best.point;
  }

  template <class Visit>
  static void for_each_cube(const Octree& tree, const Visit& visit) {
    if (tree.is_one_cube()) return visit(tree.cube());
    tree.for_each_child([&](const Octree& child) { for_each_cube(child, visit); });
  }

 private:
  void add_box(const Octree& tree, std::uint32_t first, BranchBoxes& boxes) const {
    const Bounds box = bounds_of_tree(tree);
    boxes.boxes[boxes.count++] = {box.min, box.max, {&tree, first, 0}, tree.is_one_cube()};
  }

  Point corner_at(const CellKey& key, std::int64_t step) const {
    const std::int64_t shift = step - key_of_origin;
    return size_ * Point{static_cast<double>(key[0] + shift), static_cast<double>(key[1] + shift),
                         static_cast<double>(key[2] + shift)};
  }
  Bounds bounds_of_tree(const Octree& tree) const {
    return {corner_at(tree.low(), 0), corner_at(tree.high(), 1)};
  }
  Bounds bounds_of_cube(const OctreeCube& cube) const {
    return {corner_at(cube.corner, 0), corner_at(cube.corner, cube.side())};
  }

  /// Offers the empty parts of `space`, in which `tree` is all that is filled.
  void find_way_out(const Octree& tree, const OctreeCube& space, WayOut& best) const {
    const Point nearest = best.nearest_in(bounds_of_cube(space));
    if (!best.is_better(nearest) || (tree.is_one_cube() && tree.cube().level == space.level))
      return;
    if (tree.is_empty()) return best.offer(nearest);
    const std::array<Octree, 8> octants = tree.split(space);
    const Point middle = bounds_of_cube(space.octant(7)).min;
    unsigned own = 0;
    for (int i = 0; i < 3; ++i) own |= best.from[i] >= middle[i] ? 1U << i : 0;
    for (const unsigned step : {0, 1, 2, 4, 3, 5, 6, 7})
      find_way_out(octants[own ^ step], space.octant(own ^ step), best);
  }

  Bounds window_around(const Bounds& region) const override {
    // A grid this small always has one window.
    constexpr double most_whole_cells = 4096;
    constexpr auto origin = static_cast<double>(key_of_origin);
    const Bounds& all = *summary().bounds;
    const Point cells = all.size() / size_;
    if (cells.x * cells.y * cells.z <= most_whole_cells) return Bounds::all_space();
    const Bounds window =
        snapped({greater(region.min, all.min) / size_, lesser(region.max, all.max) / size_});
    const Point shift{origin, origin, origin};
    return {window.min + shift, window.max + shift};
  }

  void add_surface(const Bounds& window, GridSurface& faces) const override {
    VoxelFaces(tree_, size_, window, false, faces).add_tree(tree_, 0);
  }

  double size_, per_size_;
  Octree tree_;
};

const Composite& composite_of(const Voxels& voxels) { return VoxelData::of(voxels); }

namespace {

Voxels filled_voxels(double size, std::vector<OctreeCube> cubes) {
  return VoxelData::voxels_of(checked_spacing(size, "the size of a voxel"),
                              Octree().edited(cubes, true));
}

}  // namespace
}  // namespace detail

Voxels::Voxels(double size, std::span<const Cell> cells)
    : Voxels(detail::filled_voxels(size, detail::checked_cubes(cells))) {}

Voxels Voxels::from_cubes(double size, std::span<const Cube> cubes) {
  return detail::filled_voxels(size, detail::checked_cubes(cubes));
}

Voxels Voxels::from_points(double size, std::span<const Vec3> points) {
  detail::check_sample_count(points.size(), "points");
  const double per_size = 1 / detail::checked_spacing(size, "the size of a voxel");
  // A sensor's points come in runs that share cells, so a small table drops most of the repeats.
  constexpr std::size_t slots = 1 << 12;
  std::vector<Cell> recent(slots, {max_index + 1, 0, 0});
  std::vector<detail::OctreeCube> cubes;
  for (const Vec3& point : points) {
    if (!(std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]))) continue;
    const Cell cell = detail::cell_holding(point, size, per_size);
    Cell& known = recent[(cell[0] + 0x9e3779b1U * cell[1] + 0x85ebca6bU * cell[2]) % slots];
    if (known[0] == cell[0] && known[1] == cell[1] && known[2] == cell[2]) continue;
    known = cell;
    cubes.push_back(detail::checked_cube({cell}));
  }
  return detail::filled_voxels(size, std::move(cubes));
}

Voxels Voxels::changed(std::span<const Cell> filled, std::span<const Cell> cleared) const {
  std::vector<detail::OctreeCube> added = detail::checked_cubes(filled);
  std::vector<detail::OctreeCube> removed = detail::checked_cubes(cleared);
  return detail::VoxelData::voxels_of(size(),
                                      data_->tree().edited(removed, false).edited(added, true));
}

double Voxels::size() const { return data_->cell_size(); }

Voxels::Cell Voxels::cell_at(const Vec3& point) const {
  return detail::cell_holding(point, size(), 1 / size());
}

bool Voxels::is_filled(const Cell& cell) const {
  return detail::is_in_range(cell) &&
         data_->tree().fill_of(detail::checked_cube({cell})) == detail::Octree::Fill::full;
}

std::size_t Voxels::cube_count() const { return data_->part_count(); }

Voxels::Cube Voxels::cube(std::size_t index) const {
  return detail::published_cube(
      data_->tree().cube_at(detail::checked_sample_index(index, cube_count(), "cube")));
}

std::vector<Voxels::Cube> Voxels::cubes() const {
  std::vector<Cube> all;
  all.reserve(cube_count());
  detail::VoxelData::for_each_cube(data_->tree(), [&](const detail::OctreeCube& keyed) {
    all.push_back(detail::published_cube(keyed));
  });
  return all;
}

std::size_t Voxels::bytes() const { return sizeof *this + data_->bytes(); }

}  // namespace graze
