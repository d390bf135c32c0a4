#include <algorithm>
#include <cmath>
#include <cstdint>

#include "samples.hpp"
#include "surfaces.hpp"

namespace graze::samples {
namespace {

void validate(const GenevaDesign& design) {
  require(design.pin_radius > 0 && design.clearance >= 0 && design.thickness > 0,
          "a Geneva drive needs a positive pin and thickness, and no negative clearance");
  require(design.pin_radius + design.clearance < 0.2 && design.lock_radius > 0.6 &&
              design.pin_radius + design.lock_radius + 2 * design.clearance < 1,
          "a Geneva drive needs a pin below 0.2, a lock above 0.6, and room for a horn between");
}

/// Both ends are included.
Ring arc(const Vec3& center, double radius, double from, double to, int segments) {
  Ring points;
  for (int i = 0; i <= segments; ++i) {
    points.emplace_back(center + polar(radius, std::lerp(from, to, 1.0 * i / segments)));
  }
  return points;
}

/// Waves that cross the track at a slant, so that no two wheels of a cart are at one height.
double terrain_height(double x, double y) {
  const double rise = std::clamp((4.5 - std::abs(x)) / 1.5, 0.0, 1.0);
  const double hills = 0.16 * (1 + std::cos(1.3 * x)) + 0.035 * std::sin(3.1 * x + 2.3 * y) +
                       0.02 * std::sin(5.3 * x - 3.7 * y);
  return rise * rise * (3 - 2 * rise) * hills;
}

}  // namespace

TriangleMesh geneva_wheel(const GenevaDesign& design) {
  validate(design);
  // One quarter, in a frame whose x axis runs along its slot. The pin comes as near to the axis as
  // the square root of 2 less 1, and the disc's centre is at (1, 1).
  const double half_slot = design.pin_radius + design.clearance;
  Ring quarter{{1, -half_slot, 0}};
  const Ring bottom = arc({std::numbers::sqrt2 - 1.02, 0, 0}, half_slot, -pi / 2, -3 * pi / 2, 8);
  quarter.insert(quarter.end(), bottom.begin(), bottom.end());
  quarter.emplace_back(1, half_slot, 0);
  const Ring hollow = arc({1, 1, 0}, design.lock_radius + design.clearance, -pi / 2, -pi, 24);
  quarter.insert(quarter.end(), hollow.begin(), hollow.end());

  Ring outline;
  for (int slot = 0; slot < 4; ++slot) {
    const Eigen::AngleAxisd turn(pi / 4 + slot * pi / 2, Vec3::UnitZ());
    for (const Vec3& point : quarter) outline.emplace_back(turn * point);
  }
  return extrude(outline, design.thickness);
}

TriangleMesh geneva_lock(const GenevaDesign& design) {
  validate(design);
  // The wheel moves for a quarter of the crank's turn, and its horns then pass through the cut.
  const double radius = design.lock_radius;
  Ring outline = arc(Vec3::Zero(), radius, pi / 4, 7 * pi / 4, 72);
  const Ring cut = arc({std::numbers::sqrt2 * radius, 0, 0}, radius, 5 * pi / 4, 3 * pi / 4, 12);
  outline.insert(outline.end(), cut.begin() + 1, cut.end() - 1);
  return extrude(outline, design.thickness);
}

TriangleMesh cup() {
  return revolve({{0, 0}, {0.44, 0}, {0.5, 0.06}, {0.5, 1.2}, {0.42, 1.2}, {0.42, 0.1}, {0, 0.1}},
                 32);
}

TriangleMesh wheel() {
  std::vector<ProfilePoint> profile{{0, -0.1},    {0.55, -0.1},  {0.65, -0.3},
                                    {0.85, -0.3}, {0.96, -0.22}, {1, -0.08}};
  for (std::size_t i = profile.size(); i-- > 0;)
    profile.push_back({profile[i].radius, -profile[i].z});
  return revolve(profile, 32);
}

TriangleMesh terrain() {
  constexpr std::uint32_t columns = 60, rows = 20;
  constexpr double cell = 0.2, bottom = -0.3;
  const auto at = [](std::uint32_t column, std::uint32_t row) {
    return row * (columns + 1) + column;
  };
  TriangleMesh mesh;
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const double x = cell * (column - columns / 2.0), y = cell * (row - rows / 2.0);
      mesh.vertices.emplace_back(x, y, terrain_height(x, y));
      if (row == rows || column == columns) continue;
      mesh.triangles.push_back({at(column, row), at(column + 1, row), at(column + 1, row + 1)});
      mesh.triangles.push_back({at(column, row), at(column + 1, row + 1), at(column, row + 1)});
    }
  }

  // Walls go down from the border, which runs counter-clockwise, and a fan closes them below.
  std::vector<std::uint32_t> border;
  border.reserve(std::size_t{2} * (columns + rows));
  for (std::uint32_t i = 0; i < columns; ++i) border.push_back(at(i, 0));
  for (std::uint32_t i = 0; i < rows; ++i) border.push_back(at(columns, i));
  for (std::uint32_t i = columns; i > 0; --i) border.push_back(at(i, rows));
  for (std::uint32_t i = rows; i > 0; --i) border.push_back(at(0, i));
  const auto middle = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.emplace_back(0, 0, bottom);
  for (std::uint32_t i = 0; i < border.size(); ++i) {
    const Vec3 top = mesh.vertices[border[i]];
    mesh.vertices.emplace_back(top.x(), top.y(), bottom);
    const auto next = static_cast<std::uint32_t>((i + 1) % border.size());
    const std::uint32_t foot = middle + 1 + i, next_foot = middle + 1 + next;
    mesh.triangles.push_back({foot, next_foot, border[next]});
    mesh.triangles.push_back({foot, border[next], border[i]});
    mesh.triangles.push_back({middle, next_foot, foot});
  }
  return mesh;
}

}  // namespace graze::samples
