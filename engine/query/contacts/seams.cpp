#include "query/contacts/seams.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include "mesh/features.hpp"
#include "query/depth/near_pieces.hpp"
#include "query/separation.hpp"

namespace graze::detail {
namespace {

// The least radius of the ball, as a share of the smaller shape's size.
constexpr double least_ball = 1e-4;
// The ball touches along a normal if it does so within this angle.
constexpr double touching_angle = 1e-4;
// In radii. One of eight such steps leads clear of both walls of a square corner, even from a point
// that is sunk a radius into each.
constexpr double step_aside = 6;
// A deep wedge has thousands of candidates, and a large ball, whose every test is slow. Beyond this
// many, one stands for all that are about a radius from it and whose normals differ by this much.
constexpr std::size_t most_judged = 1024;
constexpr double alike_normals = 0.5;

}  // namespace

Seams::Seams(const Operand& a, const Operand& b, std::span<const Candidate> candidates,
             const Lengths& lengths, SeamTest is_at_seam)
    : shapes_{&a, &b},
      lengths_(lengths),
      is_at_seam_(is_at_seam),
      // A body that is sunk into a wall has its corners in there, and they still stand on the
      // floor.
      radius_(std::max({least_ball * lengths.size, std::min(16 * lengths.grain, lengths.size / 64),
                        64 * lengths.noise, -least_gap_of_lowest(candidates)})) {}

bool Seams::ball_touches(int side, const Point& point, const Point& normal) const {
  const Operand center(Convex(point + radius_ * normal), identity_placement);
  const ConvexSeparation nearest =
      separation(*shapes_[side], center, {{2 * radius_, 0}}).separation;
  const double rounding = 4 * (lengths_.noise / radius_ + lengths_.grain / lengths_.size);
  return std::abs(nearest.distance - radius_) < radius_ / 2 &&
         length(nearest.normal - normal) <= touching_angle + rounding;
}

bool Seams::is_buried(int side, const Candidate& candidate) const {
  const Point normal = side == 0 ? candidate.normal : -candidate.normal;
  const Point point = candidate.point - (0.5 * candidate.gap) * normal;
  if (!is_at_seam_(side, candidate, point, radius_) || ball_touches(side, point, normal))
    return false;

  // The foot of a wall is exposed and the top of a buried face is not, though no ball fits either.
  const auto [u, v] = tangents(normal);
  const double step = step_aside * radius_;
  constexpr double diagonal = std::numbers::sqrt2 / 2;
  for (const Point& way : {u, v, diagonal * (u + v), diagonal * (u - v)}) {
    for (const Point& beside : {point + step * way, point - step * way}) {
      const Point across = beside + candidate.gap * normal;
      const Operand ahead(Convex(across, across + (4 * step) * normal), identity_placement);
      if (ball_touches(side, beside, normal) &&
          shapes_within(ahead, *shapes_[1 - side], radius_ / 2))
        return false;
    }
  }
  return true;
}

void Seams::keep_deepest_of_alike(Candidates& found, std::size_t first) const {
  const auto rounded = [](const Point& p) {
    return Point{std::round(p.x), std::round(p.y), std::round(p.z)};
  };
  const auto cell_of = [&](const Candidate& c) {
    return std::tuple(c.is_lowest, rounded(c.point / radius_), rounded(c.normal / alike_normals));
  };
  std::map<std::tuple<bool, Point, Point>, double> least_gaps;
  for (const Candidate& c : std::span(found).subspan(first)) {
    double& least = least_gaps.try_emplace(cell_of(c), c.gap).first->second;
    least = std::min(least, c.gap);
  }
  erase_from(found, first, [&](const Candidate& c) { return c.gap > least_gaps.at(cell_of(c)); });
}

Candidates Seams::take_buried(Candidates& found, std::size_t first) const {
  Candidates buried;
  if (found.size() - first > most_judged) keep_deepest_of_alike(found, first);
  erase_from(found, first, [&](const Candidate& candidate) {
    if (!is_buried(0, candidate) && !is_buried(1, candidate)) return false;
    buried.push_back(candidate);
    return true;
  });
  const double nearest = least_gap_of_lowest(buried);
  const double exposed = least_gap_of_lowest(std::span(found).subspan(first));
  if (nearest > lengths_.noise && nearest < exposed - 1e-10 * lengths_.size - lengths_.noise) {
    const auto kept = std::ranges::find_if(
        buried, [&](const Candidate& c) { return c.is_lowest && c.gap == nearest; });
    found.push_back(*kept);
    buried.erase(kept);
  }
  return buried;
}

void drop_buried_in_meshes(const Operand& a, const Operand& b,
                           const std::array<bool, 2>& may_have_seam, const Lengths& lengths,
                           Candidates& found, std::size_t first) {
  const auto is_at_seam = [&](int side, const Candidate& candidate, const Point& point,
                              double reach) {
    if (!may_have_seam[side]) return false;
    const Operand& operand = side == 0 ? a : b;
    const std::vector<MeshFeatures::Facet>& facets = operand.shape.model()->features().facets;
    const auto is_of_another_shell = [&](std::uint32_t triangle) {
      return facets[triangle].shell != facets[candidate.triangles[side]].shell;
    };
    return depth::any_triangle_within(point, {*operand.shape.model(), operand.placement}, reach,
                                      is_of_another_shell);
  };
  Seams(a, b, std::span(found).subspan(first), lengths, is_at_seam).take_buried(found, first);
}

}  // namespace graze::detail
