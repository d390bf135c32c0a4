#pragma once

// Point clouds, voxels and height fields, each beside the same geometry in other shapes.

#include <cmath>
#include <limits>
#include <vector>

#include "graze/shape.hpp"
#include "support/poses.hpp"
#include "support/random.hpp"

namespace graze::test {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// A shape, and a compound with a part for each of its own. Both fill much of the cube of side 2.
struct Twins {
  Shape shape;
  Compound compound;
  std::vector<std::uint32_t> names;  ///< What the shape calls each part of the compound.
};

inline double hills(double x, double y) {
  return 0.3 * std::sin(3 * x) * std::cos(2 * y) + 0.1 * x;
}

inline Twins cloud_twins(Random& random, int count, double radius, double unit = 1) {
  std::vector<Vec3> points;
  std::vector<Compound::Part> parts;
  std::vector<std::uint32_t> names;
  for (int i = 0; i < count; ++i) {
    Vec3 point = random.point(1);
    if (i % 4 != 0) point.z() = hills(point.x(), point.y());
    points.emplace_back(i % 7 == 3 ? Vec3(0, missing, 0) : Vec3(unit * point));
    if (i % 7 == 3) continue;
    parts.push_back({Sphere(unit * radius), moved_to(points.back())});
    names.push_back(i);
  }
  return {PointCloud(points, unit * radius), Compound(parts), names};
}

inline Twins twins_of(const Voxels& voxels) {
  std::vector<Compound::Part> parts;
  std::vector<std::uint32_t> names;
  for (const auto& [cell, side] : voxels.cubes()) {
    const Vec3 size = Vec3::Constant(side * voxels.size());
    parts.push_back(
        {Box(size), moved_to(voxels.size() * Vec3(cell[0], cell[1], cell[2]) + size / 2)});
    names.push_back(names.size());
  }
  return {voxels, Compound(parts), names};
}

inline Twins voxel_twins(Random& random, double unit = 1) {
  std::vector<Voxels::Cube> cubes{{{0, 0, -4}, 4}, {{-4, 2, -2}, 2}};
  for (int i = 0; i < 250; ++i) {
    const int x = random.integer(-10, 9), y = random.integer(-10, 9);
    cubes.push_back({{x, y, i % 5 == 0 ? random.integer(-10, 9) : (x + y) / 4}});
  }
  return twins_of(Voxels::from_cubes(0.1 * unit, cubes));
}

template <class Height>
HeightField field_of(double size, int columns, int rows, const Height& height) {
  std::vector<double> heights;
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i)
      heights.push_back(
          height(size * (i / (columns - 1.0) - 0.5), size * (j / (rows - 1.0) - 0.5)));
  }
  return {size, size, static_cast<std::size_t>(columns), heights};
}

/// The compound's prisms end far below anything that a test puts near.
inline Twins field_twins(double unit = 1) {
  constexpr int columns = 12, rows = 7;
  const HeightField field = field_of(2 * unit, columns, rows, [&](double x, double y) {
    return std::hypot(x / unit - 0.3, y / unit) < 0.15 ? missing : unit * hills(x / unit, y / unit);
  });
  const auto sample = [&](int i, int j) {
    return Vec3(unit * (2 * i / (columns - 1.0) - 1), unit * (2 * j / (rows - 1.0) - 1),
                field.heights()[j * columns + i]);
  };
  std::vector<Compound::Part> parts;
  std::vector<std::uint32_t> names;
  for (int cell = 0; cell < (columns - 1) * (rows - 1); ++cell) {
    const int i = cell % (columns - 1), j = cell / (columns - 1);
    if (!(sample(i, j) + sample(i + 1, j) + sample(i, j + 1) + sample(i + 1, j + 1)).allFinite())
      continue;
    for (const Vec3& third : {sample(i + 1, j), sample(i, j + 1)}) {
      std::vector<Vec3> corners{sample(i, j), sample(i + 1, j + 1), third};
      for (int k = 0; k < 3; ++k) corners.emplace_back(corners[k].x(), corners[k].y(), -20 * unit);
      parts.push_back({ConvexHull(corners)});
      names.push_back(cell);
    }
  }
  return {field, Compound(parts), names};
}

/// A level floor whose top is at z = 0, from -2 to 2, in cells of 0.1.
inline Voxels voxel_floor(int layers = 2) {
  std::vector<Voxels::Cell> cells;
  cells.reserve(1600 * layers);
  for (int i = 0; i < 1600 * layers; ++i)
    cells.push_back({i % 40 - 20, i / 40 % 40 - 20, -1 - i / 1600});
  return {0.1, cells};
}

inline HeightField field_floor() {
  return field_of(4, 41, 41, [](double, double) { return 0.0; });
}

}  // namespace graze::test
