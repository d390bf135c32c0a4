#include "query/clash/exposed.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/public_types.hpp"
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

/// Shells that are this close count as flush. It covers rounding to floats, unless the model lies
/// so far from its origin that floats could not have held its shape.
double flush_gap(const Bounds& bounds) {
  const double size = length(bounds.size()), reach = max_norm(bounds.center()) + size;
  return 1e-6 * size + std::clamp(1e-5 * size, 0x1p-40 * reach, 0x1p-22 * reach);
}

/// Cuts each triangle along those that cross it, so that each piece is wholly buried or wholly
/// exposed, and keeps the exposed ones.
class ExposedPieces {
 public:
  ExposedPieces(const ModelData& solid, const Bounds& bounds)
      : surface_(solid, identity_placement, bounds.center()),
        gap_(flush_gap(bounds)),
        spare_work_(2'000'000 + 256.0 * solid.mesh.triangles.size()) {}

  /// Returns false if the mesh crosses itself so often that this would take too long.
  bool add(std::uint32_t triangle) {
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
    if (is_all_exposed) exposed = {surface_.polygon(triangle)};
    for (const Polygon& polygon : exposed) keep(polygon);
    has_buried_ = has_buried_ || !is_all_exposed;
    return spare_work_ > 0;
  }

  std::optional<Model> model() && {
    if (!has_buried_ || mesh_.triangles.empty()) return std::nullopt;
    return Model(std::move(mesh_));
  }

 private:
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

  void keep(const Polygon& polygon) {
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
bool has_sliver(const IndexedMesh& mesh, double gap) {
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangle(i);
    const double longest = std::max({length(b - a), length(c - b), length(a - c)});
    if (length(cross(b - a, c - a)) <= gap * longest) return true;
  }
  return false;
}

std::optional<Model> without_buried_triangles(const ModelData& data) {
  const bool is_one_closed_shell = data.seal.empty() && data.pieces().size() == 1;
  const Bounds bounds = *local_bounds(data);
  if (is_one_closed_shell && !has_sliver(data.mesh, flush_gap(bounds)) && !crosses_itself(data)) {
    return std::nullopt;
  }
  ExposedPieces pieces(data, bounds);
  for (std::uint32_t triangle = 0; triangle < data.mesh.triangles.size(); ++triangle) {
    if (!pieces.add(triangle)) return std::nullopt;
  }
  return std::move(pieces).model();
}

}  // namespace

const Model* exposed_surface(const ModelData& solid) {
  return solid.exposed_surface([&] { return without_buried_triangles(solid); });
}

}  // namespace graze::detail::clash
