#include "mesh/cavities.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "base/bounds.hpp"
#include "base/disjoint_sets.hpp"
#include "base/public_types.hpp"
#include "geometry/ray_triangle.hpp"
#include "mesh/edges.hpp"

namespace graze::detail {
namespace {

// A shell is judged by the middles of so many of its triangles, and by its outermost corners.
constexpr std::size_t middles_of_a_shell = 24;
// A point counts only if others this share of the shell's size away agree. A cavity that is flush
// with the outer face then stays one.
constexpr double clear_share = 0x1p-10;
// In tests of a point against a triangle or a box. It bounds the time that a foam can take.
constexpr std::size_t least_cavity_work = 1 << 24, cavity_work_of_a_triangle = 64;

struct WoundShell {
  std::vector<std::uint32_t> triangles;
  Bounds bounds;
  double volume = 0;
};

class CavityJudge {
 public:
  CavityJudge(const TriangleMesh& mesh, std::span<std::int8_t> sides)
      : mesh_(mesh),
        sides_(sides),
        most_work_(least_cavity_work + cavity_work_of_a_triangle * sides.size()) {}

  /// Shells go by falling volume, so each is judged against others that are settled.
  void run(std::span<const EdgeUse> uses) {
    list_shells(uses);
    std::array<bool, 2> has_sign{};
    for (std::size_t i = 0; i < shells_.size() && work_ < most_work_; ++i) {
      WoundShell& shell = shells_[i];
      if (shell.volume != 0 && has_sign[shell.volume < 0 ? 0 : 1] && crosses_opposite(i)) {
        for (const std::uint32_t t : shell.triangles)
          sides_[t] = static_cast<std::int8_t>(-sides_[t]);
        shell.volume = -shell.volume;
      }
      has_sign[shell.volume < 0 ? 1 : 0] = true;
    }
  }

 private:
  Triangle triangle(std::uint32_t index) const {
    const auto& [a, b, c] = mesh_.triangles[index];
    return {to_point(mesh_.vertices[a]), to_point(mesh_.vertices[b]), to_point(mesh_.vertices[c])};
  }

  void list_shells(std::span<const EdgeUse> uses) {
    DisjointSets joined(sides_.size());
    for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
      for (const EdgeUse& use : edge) joined.join(use.triangle, edge.front().triangle);
    });
    std::map<std::uint32_t, WoundShell> by_first;
    for (std::uint32_t t = 0; t < sides_.size(); ++t) {
      if (sides_[t] == 0) continue;
      WoundShell& shell = by_first[joined.least(t)];
      shell.triangles.push_back(t);
      const Point apex = triangle(shell.triangles[0])[0];
      const auto [a, b, c] = triangle(t);
      shell.bounds.merge(bounds_of(Triangle{a, b, c}));
      shell.volume += sides_[t] * dot(a - apex, cross(b - a, c - a));
    }
    for (auto& entry : by_first) shells_.push_back(std::move(entry.second));
    std::ranges::stable_sort(shells_, {}, [](const WoundShell& s) { return -std::abs(s.volume); });
  }

  std::vector<Point> samples_of(const WoundShell& shell) const {
    std::vector<Point> points(6, triangle(shell.triangles[0])[0]);
    for (const std::uint32_t t : shell.triangles) {
      for (const Point& corner : triangle(t)) {
        for (int axis = 0; axis < 3; ++axis) {
          if (corner[axis] < points[axis][axis]) points[axis] = corner;
          if (corner[axis] > points[3 + axis][axis]) points[3 + axis] = corner;
        }
      }
    }
    const std::size_t count = std::min(middles_of_a_shell, shell.triangles.size());
    for (std::size_t i = 0; i < count; ++i) {
      const auto [a, b, c] = triangle(shell.triangles[i * shell.triangles.size() / count]);
      points.push_back((a + b + c) / 3);
    }
    return points;
  }

  /// Of the shells before `end`.
  int winding_at(const Point& point, std::size_t end) {
    int winding = 0;
    work_ += end;
    for (const WoundShell& shell : std::span(shells_).first(end)) {
      if (!shell.bounds.holds({point, point})) continue;
      work_ += shell.triangles.size();
      for (const std::uint32_t t : shell.triangles) {
        const auto [a, b, c] = triangle(t);
        if (std::max({a.y, b.y, c.y}) >= point.y && std::min({a.y, b.y, c.y}) <= point.y)
          winding += sides_[t] * crossing_along_x(point, {a, b, c}).sign;
      }
    }
    return winding;
  }

  /// Whether the shell lies partly in larger ones that are wound the other way, and partly in none.
  bool crosses_opposite(std::size_t index) {
    const WoundShell& shell = shells_[index];
    const double step = clear_share * length(shell.bounds.size());
    const std::vector<Point> points = samples_of(shell);
    const auto has_point = [&](const auto& test) {
      return std::ranges::any_of(points, [&](const Point& point) {
        const std::array<Point, 5> around{{{}, {1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
        return std::ranges::all_of(
            around, [&](const Point& way) { return test(winding_at(point + step * way, index)); });
      });
    };
    return has_point([](int winding) { return winding == 0; }) &&
           has_point([&](int winding) { return winding * shell.volume < 0; });
  }

  const TriangleMesh& mesh_;
  std::span<std::int8_t> sides_;
  std::vector<WoundShell> shells_;
  std::size_t work_ = 0, most_work_;
};

}  // namespace

void turn_false_cavities(const TriangleMesh& mesh, std::span<const EdgeUse> uses,
                         std::span<std::int8_t> sides) {
  CavityJudge(mesh, sides).run(uses);
}

}  // namespace graze::detail
