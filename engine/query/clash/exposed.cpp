#include "query/clash/exposed.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "base/public_types.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"
#include "query/clash/surface.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail::clash {
namespace {

/// A piece of a triangle, and the stretches of other triangles that pass through it.
struct CrossedPiece {
  struct Crossing {
    Polygon stretch;
    Plane plane;
  };

  Polygon polygon;
  std::vector<Crossing> crossings;
};

/// What one triangle tells of those that it is joined to, as far as nothing crosses them.
enum class Exposure : std::uint8_t { unknown, exposed, buried };

/// Cuts each triangle along those that cross it, so that each piece is wholly buried or wholly
/// exposed, and keeps the exposed ones.
class ExposedPieces {
 public:
  ExposedPieces(const ModelData& solid, const Bounds& bounds)
      : surface_(solid, identity_placement, bounds.center()),
        gap_(flush_gap(bounds)),
        spare_work_(2'000'000 + 256.0 * solid.mesh.triangles.size()) {}

  /// Whether the mesh crosses itself so often that this would take too long.
  bool is_spent() const { return spare_work_ <= 0; }

  Exposure add(std::uint32_t triangle) {
    const Facet facet = surface_.facet(triangle);
    std::vector<CrossedPiece> pieces;
    pieces.push_back(crossed_triangle(triangle, facet));
    std::vector<Polygon> exposed;
    bool is_all_exposed = true;
    while (!pieces.empty() && spare_work_ > 0) {
      CrossedPiece piece = std::move(pieces.back());
      pieces.pop_back();
      if (cut_in_two(piece, pieces)) continue;
      const Point middle = middle_of(piece.polygon), step = gap_ * facet.normal();
      if (surface_.encloses(middle + step) && surface_.encloses(middle - step)) {
        is_all_exposed = false;
      } else {
        exposed.push_back(std::move(piece.polygon));
      }
    }
    if (is_all_exposed) {
      add_whole(triangle);
      return Exposure::exposed;
    }
    for (const Polygon& polygon : exposed) keep(polygon);
    has_buried_ = true;
    return exposed.empty() && !is_flush(triangle) ? Exposure::buried : Exposure::unknown;
  }

  void add_whole(std::uint32_t triangle) { keep(surface_.triangle(triangle)); }

  std::optional<Model> model() && {
    if (!has_buried_ || mesh_.triangles.empty()) return std::nullopt;
    return Model(std::move(mesh_));
  }

 private:
  /// A wall of a narrow slit counts as buried, although the rest of its shell is not.
  bool is_flush(std::uint32_t triangle) const {
    const TurnedBox middle{middle_of(surface_.polygon(triangle)), identity_placement.rotation};
    return surface_.any_near(middle, 2 * gap_, [&](std::uint32_t other) {
      return other != triangle && surface_.facet(other).distance_to(middle.center) <= 2 * gap_;
    });
  }

  CrossedPiece crossed_triangle(std::uint32_t triangle, const Facet& facet) {
    CrossedPiece whole{surface_.polygon(triangle), {}};
    // The prism stops short of the edges, so that the triangle's neighbours do not enter it.
    const Facet::Prism prism = facet.prism(gap_, -gap_);
    const auto leaves_plane = [&](const Point& corner) {
      return prism[0].height(corner) > 0 || prism[1].height(corner) > 0;
    };
    surface_.any_near(box_around(whole.polygon), gap_, [&](std::uint32_t other) {
      --spare_work_;
      const Triangle corners = surface_.triangle(other);
      const auto parts_them = [&](const Plane& plane) {
        return std::ranges::all_of(corners, [&](const Point& p) { return plane.height(p) > 0; });
      };
      // A flush triangle cuts nothing: the walls at the rim of its face do.
      if (std::ranges::none_of(corners, leaves_plane) || std::ranges::any_of(prism, parts_them)) {
        return false;
      }
      Polygon stretch(corners.begin(), corners.end());
      for (const Plane& plane : prism) cut_off(stretch, plane);
      if (stretch.empty()) return false;
      const Point normal = surface_.facet(other).normal();
      whole.crossings.push_back({std::move(stretch), {normal, dot(normal, corners[0])}});
      return false;
    });
    return whole;
  }

  /// Adds the two sides of a crossing to `pieces`, or returns false if none divides the piece.
  bool cut_in_two(CrossedPiece& piece, std::vector<CrossedPiece>& pieces) {
    std::vector<CrossedPiece::Crossing>& crossings = piece.crossings;
    while (!crossings.empty()) {
      // Neighbours in the list lie side by side, so the middle one tends to halve the rest.
      std::swap(crossings[crossings.size() / 2], crossings.back());
      const Plane plane = crossings.back().plane;
      crossings.pop_back();
      double lowest = 0, highest = 0;
      for (const Point& corner : piece.polygon) {
        lowest = std::min(lowest, plane.height(corner));
        highest = std::max(highest, plane.height(corner));
      }
      if (std::min(-lowest, highest) <= gap_) continue;

      spare_work_ -= 8 + crossings.size();
      CrossedPiece above{cut_off(piece.polygon, plane), {}};
      for (CrossedPiece::Crossing& crossing : crossings) {
        Polygon beyond = cut_off(crossing.stretch, plane);
        if (!beyond.empty()) above.crossings.push_back({std::move(beyond), crossing.plane});
      }
      std::erase_if(crossings, [](const auto& crossing) { return crossing.stretch.empty(); });
      pieces.push_back(std::move(piece));
      pieces.push_back(std::move(above));
      return true;
    }
    return false;
  }

  void keep(std::span<const Point> polygon) {
    const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
    for (const Point& corner : polygon)
      mesh_.vertices.push_back(to_vec3(corner + surface_.origin()));
    for (std::uint32_t i = 2; i < polygon.size(); ++i) {
      mesh_.triangles.push_back({first, first + i - 1, first + i});
    }
  }

  Surface surface_;
  double gap_;
  double spare_work_;  // In tests of one triangle against another.
  TriangleMesh mesh_;
  bool has_buried_ = false;
};

/// Whether a triangle is no wider than `gap`. Such a one can be buried although it crosses nothing,
/// as along the axis of a turned part.
bool is_sliver(const Triangle& corners, double gap) {
  const auto& [a, b, c] = corners;
  const double longest = std::max({length(b - a), length(c - b), length(a - c)});
  return length(cross(b - a, c - a)) <= gap * longest;
}

/// Groups the triangles that are not `left_out` across the edges that just two triangles use.
DisjointSets joined_across_edges(std::span<const EdgeUse> uses, const std::vector<bool>& left_out) {
  DisjointSets groups(left_out.size());
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    if (edge.size() == 2 && !left_out[edge[0].triangle] && !left_out[edge[1].triangle])
      groups.join(edge[0].triangle, edge[1].triangle);
  });
  return groups;
}

/// Groups of triangles that share their `Exposure`. A triangle that is `irregular`, or may be
/// flush with another shell or a cap, is a group by itself.
DisjointSets regions_of(const ModelData& data, const Bounds& bounds, std::vector<bool> irregular) {
  const std::vector<EdgeUse> uses = edge_uses(welded(data.mesh.published()));
  std::vector<bool> is_cap(data.given_triangles(), false);
  is_cap.resize(irregular.size(), true);
  DisjointSets shells = joined_across_edges(uses, is_cap);
  // The largest shell is spared the search, since the others find it.
  std::vector<std::uint32_t> sizes(irregular.size());
  for (std::uint32_t t = 0; t < sizes.size(); ++t) ++sizes[shells.least(t)];
  const auto largest = std::ranges::max_element(sizes) - sizes.begin();
  const Surface surface(data, identity_placement, bounds.center());
  const double reach = 2 * flush_gap(bounds);
  // A heap of shells would make this quadratic.
  std::size_t spare_visits = 256 * sizes.size();
  for (std::uint32_t t = 0; t < sizes.size(); ++t) {
    const std::uint32_t shell = shells.least(t);
    const auto mark = [&](std::uint32_t other) {
      if (shells.least(other) != shell) irregular[t] = irregular[other] = true;
      return --spare_visits == 0;
    };
    if (shell != largest && surface.any_near(box_around(surface.polygon(t)), reach, mark))
      return DisjointSets(sizes.size());
  }
  return joined_across_edges(uses, irregular);
}

std::optional<Model> without_buried_triangles(const ModelData& data) {
  const Bounds bounds = *local_bounds(data);
  const double gap = flush_gap(bounds);
  std::vector<bool> irregular = self_meeting_triangles(data);
  for (std::uint32_t t = 0; t < irregular.size(); ++t) {
    if (is_sliver(data.mesh.triangle(t), gap)) irregular[t] = true;
  }
  const bool is_one_closed_shell = data.seal.empty() && data.pieces().size() == 1;
  if (is_one_closed_shell && std::count(irregular.begin(), irregular.end(), true) == 0)
    return std::nullopt;

  DisjointSets regions = regions_of(data, bounds, std::move(irregular));
  ExposedPieces pieces(data, bounds);
  std::vector<Exposure> exposures(data.mesh.triangles.size(), Exposure::unknown);
  for (std::uint32_t t = 0; t < exposures.size(); ++t) {
    Exposure& exposure = exposures[regions.least(t)];
    if (exposure == Exposure::exposed) {
      pieces.add_whole(t);
    } else if (exposure == Exposure::unknown) {
      exposure = pieces.add(t);
      if (pieces.is_spent()) return std::nullopt;
    }
  }
  return std::move(pieces).model();
}

}  // namespace

double flush_gap(const Bounds& bounds) {
  const double size = length(bounds.size()), reach = max_norm(bounds.center()) + size;
  return 1e-6 * size + std::clamp(1e-5 * size, 0x1p-40 * reach, 0x1p-22 * reach);
}

const Model* exposed_surface(const ModelData& solid) {
  return solid.exposed_surface([&] { return without_buried_triangles(solid); });
}

}  // namespace graze::detail::clash
