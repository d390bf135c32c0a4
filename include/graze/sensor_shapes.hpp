#pragma once

// The world as sensors see it: point clouds, voxels and height fields. Each is solid and immutable,
// copies share their data, and any number of threads may query one. See docs/sensors.md.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "graze/pose.hpp"

namespace graze {

namespace detail {
class HeightFieldData;
class PointCloudData;
class VoxelData;
}  // namespace detail

/// The most points of one cloud, cubes of one `Voxels`, or samples of one height field.
inline constexpr std::size_t max_samples = std::size_t{1} << 28;

/// A ball of one radius around each of many points. In a result, the `part` is the index of the
/// point as it was given, so that in a depth frame it is the pixel.
class PointCloud {
 public:
  /// A point with a coordinate that is NaN or infinite is skipped, and keeps its index. Throws
  /// `Error` if no point is left, a coordinate is beyond `max_coordinate`, or the radius is
  /// negative or not finite.
  explicit PointCloud(std::span<const Vec3> points, double radius = 0);
  explicit PointCloud(const std::vector<Vec3>& points, double radius = 0)
      : PointCloud(std::span(points), radius) {}

  // Moving copies, so that no cloud is ever left empty.
  PointCloud(const PointCloud&) = default;
  PointCloud& operator=(const PointCloud&) = default;

  /// Of each ball.
  double radius() const;
  /// How many points make up the shape: those given, less those skipped.
  std::size_t point_count() const;
  /// How many of the given points were not finite.
  std::size_t skipped_count() const;

  /// The point that a result's `part` names. A skipped one is NaN. Throws `Error` if no point was
  /// given at `index`.
  Vec3 point(std::size_t index) const;
  /// A copy of all the given points, in their order. Skipped ones are NaN.
  std::vector<Vec3> points() const;

  /// All the memory that the cloud holds.
  std::size_t bytes() const;

 private:
  friend class detail::PointCloudData;
  std::shared_ptr<const detail::PointCloudData> data_;
};

/// The filled cells of a sparse grid. Cell `{i, j, k}` is the solid cube from `size * (i, j, k)` to
/// `size * (i + 1, j + 1, k + 1)`. There is no face between two filled cells. In a result, the
/// `part` is an index for `cube`.
class Voxels {
 public:
  /// Each index is from `-max_index` to `max_index`.
  using Cell = std::array<std::int32_t, 3>;
  /// The greatest magnitude of a cell's index.
  static constexpr std::int32_t max_index = 1'000'000'000;

  /// One cell, or a block of them that is kept as one, as an OctoMap merges them.
  struct Cube {
    Cell cell{};            ///< Its least cell. Each index is a multiple of `side`.
    std::int32_t side = 1;  ///< In cells: a power of two, at most 65,536.

    /// Whether both fields are equal.
    friend bool operator==(const Cube&, const Cube&) = default;
  };

  /// `size` is the length of a cell's side. Cells may repeat. Throws `Error` if there is no cell,
  /// an index is out of range, or the size is not a positive length.
  Voxels(double size, std::span<const Cell> cells);
  Voxels(double size, const std::vector<Cell>& cells) : Voxels(size, std::span(cells)) {}

  /// Fills whole cubes, which stay merged. One that lies within another is dropped.
  static Voxels from_cubes(double size, std::span<const Cube> cubes);
  /// Fills each cell that holds a point. Points that are not finite are skipped.
  static Voxels from_points(double size, std::span<const Vec3> points);

  // Moving copies, so that no grid is ever left empty.
  Voxels(const Voxels&) = default;
  Voxels& operator=(const Voxels&) = default;

  /// A copy in which the `cleared` cells are empty and the `filled` ones are filled. A cell in both
  /// lists is filled. It shares all that did not change, so its cost follows the lists and not the
  /// map. Its cubes are numbered afresh. Throws `Error` if no cell would be left.
  Voxels changed(std::span<const Cell> filled, std::span<const Cell> cleared = {}) const;

  /// The length of a cell's side.
  double size() const;
  /// The cell that holds a point of the grid's frame. Throws `Error` if it is out of range.
  Cell cell_at(const Vec3& point) const;
  /// Whether a cell is part of the shape.
  bool is_filled(const Cell& cell) const;

  /// A merged cube counts once.
  std::size_t cube_count() const;
  /// The cube that a result's `part` names. Throws `Error` if there is none at `index`.
  Cube cube(std::size_t index) const;
  /// A copy of all the cubes, in the order of their indices.
  std::vector<Cube> cubes() const;

  /// All the memory that the grid holds, some of which changed copies may share. It grows with the
  /// places where `contacts` or a depth was asked for, up to a limit.
  std::size_t bytes() const;

 private:
  friend class detail::VoxelData;
  Voxels() = default;

  std::shared_ptr<const detail::VoxelData> data_;
};

/// Ground whose height along z is sampled on a grid that is centred on the origin. It is solid all
/// the way down. The cell between four samples is two triangles, which share the diagonal from its
/// least x and y to its greatest. In a result, the `part` is the cell:
/// `row * (columns() - 1) + column`, by its sample of least x and y.
class HeightField {
 public:
  /// The samples span `size_x` by `size_y`. `heights` holds rows from the least y, each of
  /// `columns` samples from the least x. A height that is NaN is missing, and the cells that it is
  /// a corner of are a hole. Throws `Error` unless there are at least 2 whole rows of at least 2,
  /// both sizes are positive lengths, each other height is finite, and some cell is no hole.
  HeightField(double size_x, double size_y, std::size_t columns, std::vector<double> heights);

  // Moving copies, so that no field is ever left empty.
  HeightField(const HeightField&) = default;
  HeightField& operator=(const HeightField&) = default;

  /// From the first sample of a row to the last.
  double size_x() const;
  /// From the first row to the last.
  double size_y() const;
  /// The samples in a row.
  std::size_t columns() const;
  /// The rows of samples.
  std::size_t rows() const;
  /// As given.
  const std::vector<double>& heights() const;

  /// All the memory that the field holds. It grows with the places where `contacts` or a depth was
  /// asked for, up to a limit.
  std::size_t bytes() const;

 private:
  friend class detail::HeightFieldData;
  std::shared_ptr<const detail::HeightFieldData> data_;
};

}  // namespace graze
