#include "geometry/polygon/triangulate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "io/mesh/holes.hpp"
#include "support/random.hpp"

namespace graze::test {
namespace {

using detail::IndexTriangle;
using detail::Point;
using Outline = std::vector<Point>;

Point cycled(const Point& point, int by) {
  return {point[by], point[(by + 1) % 3], point[(by + 2) % 3]};
}

/// Also checks what holds for any polygon: the triangles' edges cancel but for the outline.
std::vector<IndexTriangle> triangulated(const Outline& outline) {
  const auto size = static_cast<std::uint32_t>(outline.size());
  std::vector<std::uint32_t> corners(size);
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<IndexTriangle> triangles(size - 2);
  detail::triangulate(outline, corners, triangles);

  std::vector<std::uint64_t> forward;
  std::vector<std::uint64_t> backward;
  const auto add_edge = [&](std::uint64_t from, std::uint64_t to) {
    (from < to ? forward : backward).push_back(std::min(from, to) * size + std::max(from, to));
  };
  for (const std::uint32_t i : corners) add_edge((i + 1) % size, i);
  for (const IndexTriangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) add_edge(triangle[i], triangle[(i + 1) % 3]);
  }
  std::ranges::sort(forward);
  std::ranges::sort(backward);
  EXPECT_TRUE(forward == backward);
  return triangles;
}

/// The triangles of `placed`, measured on the `flat` outline, cover it unless some are flipped.
void expect_cover(const Outline& flat, const Outline& placed) {
  double signed_area = 0;
  double area = 0;
  for (const auto& [a, b, c] : triangulated(placed)) {
    const double piece = (flat[b][0] - flat[a][0]) * (flat[c][1] - flat[a][1]) -
                         (flat[b][1] - flat[a][1]) * (flat[c][0] - flat[a][0]);
    signed_area += piece;
    area += std::abs(piece);
  }
  ASSERT_NEAR(area, std::abs(signed_area), 1e-9 * area) << testing::PrintToString(flat);
}

Outline polar_outline(int corners, const std::function<double(int)>& radius) {
  Outline outline;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    const double length = radius(i);
    outline.emplace_back(length * std::cos(angle), length * std::sin(angle), 0);
  }
  return outline;
}

/// Glues random cells of a grid together, each along one edge. Where they meet otherwise, the
/// outline touches itself: it has bridges, spikes, and repeated and collinear corners.
Outline glued_cells(Random& random, int attempts) {
  Outline outline{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  Outline centres{{0.5, 0.5, 0}};
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const int edge = random.integer(0, static_cast<int>(outline.size()) - 1);
    const Point a = outline[edge];
    const Point b = outline[(edge + 1) % outline.size()];
    const double x = b[1] - a[1];
    const double y = a[0] - b[0];
    const Point centre{(a[0] + b[0] + x) / 2, (a[1] + b[1] + y) / 2, 0};
    if (std::ranges::find(centres, centre) != centres.end()) continue;
    centres.push_back(centre);
    outline.insert(outline.begin() + edge + 1, {{a[0] + x, a[1] + y, 0}, {b[0] + x, b[1] + y, 0}});
  }
  const auto at = [&](std::size_t i) { return outline[i % outline.size()]; };
  for (std::size_t i = 0; i + 1 < outline.size(); ++i) {
    const bool is_straight = (at(i)[0] == at(i + 2)[0]) != (at(i)[1] == at(i + 2)[1]) &&
                             (at(i)[0] == at(i + 1)[0]) == (at(i)[0] == at(i + 2)[0]);
    if (is_straight && random.integer(0, 1) == 0) outline.erase(outline.begin() + i + 1);
    if (random.integer(0, 20) == 0) outline.insert(outline.begin() + i, at(i));
  }
  return outline;
}

TEST(Triangulate, CoversOutlinesThatTouchThemselvesAtAnyScale) {
  Random random(1);
  for (int round = 0; round < 1500; ++round) {
    const Outline flat = glued_cells(random, 1 + round % 120);
    const double scale = std::array{1.0, 0x1p-600, 0x1p150}[round % 3];
    const double shear = random.integer(-2, 2);
    const int axis = random.integer(0, 2);
    Outline placed;
    for (const auto& [x, y, z] : flat) {
      Point& corner = placed.emplace_back((x + shear * y + 5e6) * scale, y * scale, z);
      corner = cycled(corner, axis);
      if (round % 2 == 0) std::swap(corner[0], corner[1]);
    }
    ASSERT_NO_FATAL_FAILURE(expect_cover(flat, placed));
  }
}

TEST(Triangulate, LeavesOutHolesOfEitherWindingThatLineUpOrTouch) {
  Random random(5);
  for (int round = 0; round < 600; ++round) {
    // Each cell of a grid may have a square or a triangle for a hole. In every second round those
    // of the black cells of a chequerboard reach their cells' corners, where they touch.
    const bool touch = round % 2 == 0;
    const int cells = 1 + round % 7;
    const double side = 4 * cells + 1, inset = touch ? 0 : 1;
    Outline points{{-1, -1, 0}, {side, -1, 0}, {side, side, 0}, {-1, side, 0}};
    std::vector<std::vector<std::uint32_t>> holes;
    double expected = (side + 1) * (side + 1);
    for (int cell = 0; cell < cells * cells; ++cell) {
      const int column = cell % cells, row = cell / cells;
      if (random.integer(0, 2) == 0 || (touch && (row + column) % 2 == 1)) continue;
      const double x = 4 * column + inset, y = 4 * row + inset, size = 4 - 2 * inset;
      Outline hole{{x, y, 0}, {x + size, y, 0}, {x + size, y + size, 0}, {x, y + size, 0}};
      if (random.integer(0, 1) == 0) hole.erase(hole.begin() + random.integer(0, 3));
      if (random.integer(0, 1) == 0) std::ranges::reverse(hole);
      expected -= size * size * (hole.size() == 3 ? 0.5 : 1);
      holes.emplace_back(hole.size());
      std::iota(holes.back().begin(), holes.back().end(), points.size());
      points.insert(points.end(), hole.begin(), hole.end());
    }
    Outline placed = points;
    for (Point& point : placed) point = cycled(point, round % 3);
    std::vector<std::uint32_t> outline{0, 1, 2, 3};
    if (round % 5 == 0) std::ranges::reverse(outline);

    const std::vector<std::uint32_t> corners = detail::bridge_holes(placed, outline, holes);
    ASSERT_EQ(corners.size(), points.size() + 2 * holes.size());
    std::vector<IndexTriangle> triangles(corners.size() - 2);
    detail::triangulate(placed, corners, triangles);
    double area = 0;
    for (const auto& [a, b, c] : triangles) {
      area += std::abs(detail::cross(points[b] - points[a], points[c] - points[a])[2]) / 2;
    }
    EXPECT_EQ(area, expected) << round;
  }
}

TEST(Triangulate, CoversTiltedStarsWithBridgedHolesAtSurveyCoordinates) {
  Random random(2);
  for (int round = 0; round < 500; ++round) {
    Outline flat = polar_outline(random.integer(6, 60), [&](int) { return random.uniform(1, 3); });
    const Outline hole = polar_outline(random.integer(3, 12), [](int) { return 0.5; });
    flat.insert(flat.end(), {flat[0], hole[0]});
    flat.insert(flat.end(), hole.rbegin(), hole.rend());
    const Pose pose = random.pose(5e6);
    Outline placed;
    for (const Point& corner : flat) {
      const Vec3 moved = pose * Vec3(corner.x, corner.y, corner.z);
      placed.emplace_back(moved[0], moved[1], moved[2]);
    }
    ASSERT_NO_FATAL_FAILURE(expect_cover(flat, placed));
  }
}

TEST(Triangulate, LeavesABentBridgeBetweenIslandsBare) {
  const Outline islands{{0, 0, 0}, {-9, 0, 0}, {-9, -9, 0}, {0, 0, 0}, {1, 1, 0},
                        {2, 0, 0}, {9, -9, 0}, {9, 0, 0},   {2, 0, 0}, {1, 1, 0}};
  expect_cover(islands, islands);
}

TEST(Triangulate, KeepsTheOutlineOfAnyPolygon) {
  Random random(3);
  for (int round = 0; round < 1000; ++round) {
    Outline tangle(random.integer(4, 30));
    for (Point& corner : tangle) {
      // Some rounds give a single point, some a line, and the rest cross themselves.
      for (int i = 0; i < round % 4; ++i) corner[i] = random.integer(0, 3);
    }
    EXPECT_EQ(triangulated(tangle).size(), tangle.size() - 2);
  }
}

TEST(Triangulate, CoversLargePolygons) {
  constexpr int corners = 100'000;
  for (const double notch : {0.0, 0.5}) {
    const Outline outline = polar_outline(corners, [&](int i) { return 1 - notch * (i % 2); });
    expect_cover(outline, outline);
  }
}

TEST(Triangulate, CoversALongSpiral) {
  constexpr int corners_a_side = 50'000, corners_a_turn = 100;
  const auto corner = [](int i, double width) {
    const double turns = static_cast<double>(i) / corners_a_turn;
    const double radius = 1 + turns + width, angle = 2 * std::numbers::pi * turns;
    return Point{radius * std::cos(angle), radius * std::sin(angle), 0};
  };
  Outline spiral;
  for (int i = 0; i < corners_a_side; ++i) spiral.push_back(corner(i, 0.5));
  for (int i = corners_a_side - 1; i >= 0; --i) spiral.push_back(corner(i, 0));
  expect_cover(spiral, spiral);
}

TEST(Triangulate, CoversACombWhoseTeethStandOnOneLine) {
  constexpr int teeth = 25'000;
  Outline comb{{2 * teeth, 0, 0}, {0, 0, 0}};
  for (int tooth = 0; tooth < teeth; ++tooth) {
    const double x = 2 * tooth;
    comb.insert(comb.end(), {{x, 1, 0}, {x, 1e5, 0}, {x + 1, 1e5, 0}, {x + 1, 1, 0}});
  }
  expect_cover(comb, comb);
}

}  // namespace
}  // namespace graze::test
