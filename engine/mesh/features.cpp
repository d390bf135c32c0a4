#include "mesh/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/buckets.hpp"
#include "base/direction.hpp"
#include "base/disjoint_sets.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {

class MeshFeatures::Builder {
 public:
  Builder(const IndexedMesh& mesh, MeshFeatures& features)
      : mesh_(mesh),
        features_(features),
        normals_(mesh.triangles.size()),
        edges_(mesh.triangles.size()) {
    const TriangleMesh merged = with_shared_corners(mesh.published());
    features.vertices_.resize(merged.vertices.size() + 1);
    features.facets.resize(merged.triangles.size());
    for (std::uint32_t t = 0; t < merged.triangles.size(); ++t) {
      const auto [a, b, c] = mesh.triangle(t);
      const Point normal = cross(b - a, c - a);
      const double longest = std::sqrt(std::max({squared(b - a), squared(c - b), squared(a - c)}));
      Facet& facet = features.facets[t];
      facet.vertices = merged.triangles[t];
      facet.has_area = length(normal) > least_aspect * longest * longest;
      if (facet.has_area) normals_[t] = normalised(normal);
    }
    list_edges(edge_uses(merged));
  }

  /// Each shell of a solid may be wound either way, so a probe beside its largest triangle tells.
  void face_outward(std::span<const std::int8_t> sides, const InsideTest& is_inside) {
    DisjointSets shells(sides.size());
    for (const Side& side : sides_)
      shells.join(side.triangle, sides_[first_side_[edge_of(side)]].triangle);
    std::vector<std::uint32_t> largest(sides.size());
    std::vector<double> widths(sides.size(), -1);
    for (std::uint32_t t = 0; t < sides.size(); ++t) {
      const std::uint32_t shell = shells.least(t);
      const double width = width_of(t);
      if (width <= widths[shell]) continue;
      widths[shell] = width;
      largest[shell] = t;
    }
    std::vector<std::int8_t> turn(sides.size());
    for (std::uint32_t t = 0; t < sides.size(); ++t) {
      if (shells.least(t) == t) {
        const std::uint32_t probed = largest[t];
        const auto [a, b, c] = mesh_.triangle(probed);
        const Point middle = (1.0 / 3) * (a + b + c);
        const Point step = (0x1p-24 * width_of(probed) + 0x1p-48 * norm1(middle)) *
                           (sides[probed] * normals_[probed]);
        turn[t] =
            static_cast<std::int8_t>(int{is_inside(middle - step)} - int{is_inside(middle + step)});
      }
      features_.facets[t].side = static_cast<std::int8_t>(sides[t] * turn[shells.least(t)]);
    }
  }

  void find_shells() {
    DisjointSets shells(features_.facets.size());
    for (std::uint32_t edge = 0; edge < edge_count(); ++edge) {
      const std::span<const Side> sides = sides_of(edge);
      const auto has_area = [&](const Side& side) {
        return features_.facets[side.triangle].has_area;
      };
      if (std::ranges::count_if(sides, has_area) > 2) continue;
      for (const Side& side : sides) shells.join(side.triangle, sides[0].triangle);
    }
    for (std::uint32_t t = 0; t < features_.facets.size(); ++t) {
      features_.facets[t].shell = shells.least(t);
      features_.has_several_shells |= shells.least(t) != shells.least(0);
    }
  }

  void find_ridges() {
    DisjointSets faces(features_.facets.size());
    std::vector<Found> found;
    found.reserve(edge_count());
    for (std::uint32_t edge = 0; edge < edge_count(); ++edge) describe_edge(edge, faces, found);
    std::uint32_t count = 0;
    for (std::uint32_t t = 0; t < features_.facets.size(); ++t) {
      Facet& facet = features_.facets[t];
      facet.face = faces.least(t);
      facet.first_ridge = count;
      count += std::popcount(facet.own_edges);
    }
    features_.ridges_.resize(count);
    for (auto [owner, ridge] : found) {
      std::uint32_t& name =
          ridge.bend == junction_bend ? features_.junctions_[ridge.name].name : ridge.name;
      if (name == 0) name = name_of(edge_of(owner));
      const Ridge& place = features_.ridge_of(features_.facets[owner.triangle], owner.corner);
      features_.ridges_[&place - features_.ridges_.data()] = ridge;
    }
    features_.junctions_.shrink_to_fit();
    features_.wings_.shrink_to_fit();
    features_.junction_triangles_.shrink_to_fit();
  }

  /// Weighted by angle, the normals point out of the solid at any vertex.
  void face_corners_outward() {
    for (std::uint32_t t = 0; t < features_.facets.size(); ++t) {
      const Facet& facet = features_.facets[t];
      if (facet.side == 0 || !facet.has_area) continue;
      const auto [a, b, c] = mesh_.triangle(t);
      const Point base = normalised(b - a);
      const double first = std::acos(std::clamp(dot(base, normalised(c - a)), -1.0, 1.0));
      const double second = std::acos(std::clamp(dot(base, normalised(b - c)), -1.0, 1.0));
      const std::array angles{first, second, std::numbers::pi - first - second};
      for (int i = 0; i < 3; ++i)
        add(features_.vertices_[facet.vertices[i]].outward, angles[i] * outward(t));
    }
  }

  void list_neighbours() {
    std::vector<std::uint32_t> corners;
    corners.reserve(3 * features_.facets.size());
    for (const Facet& facet : features_.facets)
      corners.insert(corners.end(), facet.vertices.begin(), facet.vertices.end());
    Buckets by_vertex;
    by_vertex.assign(corners, mesh_.vertices.size());
    std::vector<std::uint32_t>& neighbours = features_.neighbours_;
    neighbours.reserve(corners.size());
    std::vector<std::array<std::uint32_t, 2>> links;
    for (std::uint32_t vertex = 0; vertex < mesh_.vertices.size(); ++vertex) {
      links.clear();
      bool has_areas = true;
      for (const std::uint32_t corner : by_vertex[vertex]) {
        const Facet& facet = features_.facets[corner / 3];
        links.push_back({facet.vertices[(corner + 1) % 3], facet.vertices[(corner + 2) % 3]});
        has_areas &= facet.has_area;
      }
      const auto first = static_cast<std::ptrdiff_t>(neighbours.size());
      features_.vertices_[vertex].has_fan = has_areas && chain(links);
      for (const auto& link : links) neighbours.push_back(link[0]);
      if (!features_.vertices_[vertex].has_fan) {
        for (const auto& link : links) neighbours.push_back(link[1]);
        std::sort(neighbours.begin() + first, neighbours.end());
        const auto end = std::unique(neighbours.begin() + first, neighbours.end());
        neighbours.erase(std::remove(neighbours.begin() + first, end, vertex), neighbours.end());
      }
      features_.vertices_[vertex + 1].first_neighbour =
          static_cast<std::uint32_t>(neighbours.size());
    }
    neighbours.shrink_to_fit();
  }

 private:
  /// Where a triangle uses an edge.
  struct Side {
    std::uint32_t triangle;
    int corner;
  };

  struct Found {
    Side owner;
    Ridge ridge;
  };

  struct Wing {
    Point direction;  // From an edge across a triangle.
    std::uint32_t triangle;
  };

  // A triangle that is thinner than this has a normal that floats cannot fix.
  static constexpr double least_aspect = 1e-6;
  // Bounds the comparisons where very many triangles share an edge or a vertex.
  static constexpr std::size_t most_compared = 16;

  static constexpr std::size_t widest_fan = 32;

  /// Of the vertices at one position, the triangles use only one.
  static TriangleMesh with_shared_corners(TriangleMesh mesh) {
    const TriangleMesh merged = welded(mesh);
    std::vector<std::uint32_t> used(merged.vertices.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      for (int i = 0; i < 3; ++i) used[merged.triangles[t][i]] = mesh.triangles[t][i];
    }
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      for (int i = 0; i < 3; ++i) mesh.triangles[t][i] = used[merged.triangles[t][i]];
    }
    return mesh;
  }

  /// Puts the far edges of a vertex's triangles end to end. Returns whether they make one loop.
  static bool chain(std::vector<std::array<std::uint32_t, 2>>& links) {
    if (links.size() < 3 || links.size() > widest_fan) return false;
    for (std::size_t i = 1; i < links.size(); ++i) {
      const std::uint32_t end = links[i - 1][1];
      std::size_t count = 0, next = 0;
      for (std::size_t j = 0; j < links.size(); ++j) {
        const bool meets = links[j][0] == end || links[j][1] == end;
        count += meets ? 1 : 0;
        next = meets ? j : next;
      }
      if (count != 2 || next < i) return false;
      std::swap(links[i], links[next]);
      if (links[i][0] != end) std::swap(links[i][0], links[i][1]);
    }
    return links.back()[1] == links.front()[0];
  }

  static void add(Direction& sum, const Point& p) {
    for (int i = 0; i < 3; ++i) sum[i] += static_cast<float>(p[i]);
  }

  Point outward(std::uint32_t t) const { return features_.facets[t].side * normals_[t]; }

  double width_of(std::uint32_t t) const {
    const auto [a, b, c] = mesh_.triangle(t);
    return features_.facets[t].has_area ? std::sqrt(length(cross(b - a, c - a))) : 0;
  }

  std::uint32_t edge_of(const Side& side) const { return edges_[side.triangle][side.corner]; }

  std::size_t edge_count() const { return first_side_.size() - 1; }

  std::uint32_t name_of(std::uint32_t edge) const {
    std::uint32_t name = 0;
    for (const Side& side : sides_of(edge)) {
      const std::uint32_t face = features_.facets[side.triangle].face;
      name += (face + 1) * face;
    }
    return name;
  }

  std::span<const Side> sides_of(std::uint32_t edge) const {
    return std::span(sides_).subspan(first_side_[edge], first_side_[edge + 1] - first_side_[edge]);
  }

  /// The three edges of a triangle with no area count as one, which joins the faces around it.
  void list_edges(std::span<const EdgeUse> uses) {
    std::uint32_t count = 0;
    sides_.reserve(uses.size());
    for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
      for (const EdgeUse& use : edge) {
        const Facet& facet = features_.facets[use.triangle];
        const auto start =
            std::ranges::find(facet.vertices, use.direction > 0 ? use.low : use.high);
        const auto corner = static_cast<int>(start - facet.vertices.begin());
        edges_[use.triangle][corner] = count;
        sides_.push_back({use.triangle, corner});
      }
      ++count;
    });
    DisjointSets lines(count);
    for (const Side& side : sides_) {
      if (!features_.facets[side.triangle].has_area)
        lines.join(edges_[side.triangle][0], edge_of(side));
    }
    first_side_.resize(count + 1);
    for (const Side& side : sides_) {
      std::uint32_t& edge = edges_[side.triangle][side.corner];
      edge = lines.least(edge);
      ++first_side_[edge + 1];
    }
    std::partial_sum(first_side_.begin(), first_side_.end(), first_side_.begin());
    const auto key = [&](const Side& side) { return edge_of(side); };
    if (!std::ranges::is_sorted(sides_, {}, key)) std::ranges::stable_sort(sides_, {}, key);
    is_owned_.resize(mesh_.vertices.size());
  }

  /// Adds it if it is a ridge. If it is nearly flat, its faces are joined.
  void describe_edge(std::uint32_t index, DisjointSets& faces, std::vector<Found>& found) {
    wings_.clear();
    Point outward_sum{};
    Point wing_sum{};
    double sharpness = 2;
    for (const Side& side : sides_of(index)) {
      if (!features_.facets[side.triangle].has_area) continue;
      const Triangle corners = mesh_.triangle(side.triangle);
      const Point wing = normalised(
          cross(normals_[side.triangle], corners[(side.corner + 1) % 3] - corners[side.corner]));
      for (std::size_t i = 0; i < std::min(wings_.size(), most_compared); ++i) {
        const double angle = length(wing + wings_[i].direction);
        if (angle <= named_angle) faces.join(side.triangle, wings_[i].triangle);
        sharpness = std::min(sharpness, angle);
      }
      wings_.push_back({wing, side.triangle});
      outward_sum = outward_sum + outward(side.triangle);
      wing_sum = wing_sum + wing;
    }
    const bool is_valley = dot(outward_sum, wing_sum) > flat_angle;
    if (sharpness <= flat_angle || is_valley || sides_of(index).empty()) return;

    const bool is_rim = length(wing_sum) > static_cast<double>(wings_.size()) - flat_angle;
    features_.has_rim |= is_rim;
    Ridge ridge{junction_bend, static_cast<std::uint32_t>(features_.junctions_.size())};
    if (const std::optional<float> bend = bend_of(sides_of(index), is_rim)) {
      ridge = {*bend, 0};
    } else {
      add_junction(outward_sum, sharpness, is_rim);
    }
    own(index, ridge, static_cast<float>(sharpness), is_rim, found);
  }

  /// For the rim of a sheet, or for two triangles that agree on where the inside is.
  std::optional<float> bend_of(std::span<const Side> sides, bool is_rim) const {
    if (sides.size() != wings_.size() || sides.size() != (is_rim ? 1 : 2)) return std::nullopt;
    const Facet& owner = features_.facets[sides[0].triangle];
    if (is_rim) return owner.side == 0 ? std::optional(rim_bend) : std::nullopt;
    const Facet& other = features_.facets[sides[1].triangle];
    const bool runs_alike = owner.vertices[sides[0].corner] == other.vertices[sides[1].corner];
    if (other.side != (runs_alike ? -owner.side : owner.side)) return std::nullopt;
    return static_cast<float>(dot(wings_[1].direction, normals_[sides[0].triangle]) /
                              (1 - dot(wings_[1].direction, wings_[0].direction)));
  }

  void add_junction(const Point& outward_sum, double sharpness, bool is_rim) {
    std::vector<Direction>& kept = features_.wings_;
    std::vector<std::uint32_t>& triangles = features_.junction_triangles_;
    Junction junction{static_cast<std::uint32_t>(kept.size()),
                      0,
                      static_cast<std::uint32_t>(triangles.size()),
                      static_cast<std::uint32_t>(wings_.size()),
                      {},
                      0,
                      static_cast<float>(sharpness),
                      is_rim};
    add(junction.outward, outward_sum);
    for (const Wing& wing : wings_) {
      triangles.push_back(wing.triangle);
      Direction narrowed{};
      add(narrowed, wing.direction);
      const auto recent = std::min<std::ptrdiff_t>(junction.wing_count, most_compared);
      if (std::find(kept.end() - recent, kept.end(), narrowed) != kept.end()) continue;
      kept.push_back(narrowed);
      ++junction.wing_count;
    }
    std::sort(triangles.begin() + junction.first_triangle, triangles.end());
    features_.junctions_.push_back(junction);
  }

  /// Gives each stretch of a ridge, and each of its ends, to the first triangle that has it.
  void own(std::uint32_t edge, const Ridge& ridge, float sharpness, bool is_rim,
           std::vector<Found>& found) {
    std::array<std::uint32_t, 2> last{};
    for (const auto& [triangle, corner] : sides_of(edge)) {
      Facet& facet = features_.facets[triangle];
      const std::array ends{corner, (corner + 1) % 3};
      const auto [low, high] = std::minmax(facet.vertices[ends[0]], facet.vertices[ends[1]]);
      if (std::exchange(last, {low, high}) == std::array{low, high}) continue;
      facet.own_edges |= 1U << corner;
      found.push_back({{triangle, corner}, ridge});
      for (const int end : ends) {
        const std::uint32_t index = facet.vertices[end];
        Vertex& vertex = features_.vertices_[index];
        vertex.sharpness = std::max(vertex.sharpness, sharpness);
        vertex.is_rim |= is_rim;
        if (!is_owned_[index]) facet.own_vertices |= 1U << end;
        is_owned_[index] = true;
      }
    }
  }

  const IndexedMesh& mesh_;
  MeshFeatures& features_;
  std::vector<Point> normals_;
  std::vector<std::array<std::uint32_t, 3>> edges_;  // By triangle.
  std::vector<Side> sides_;                          // By edge.
  std::vector<std::uint32_t> first_side_;
  std::vector<bool> is_owned_;  // By vertex.
  std::vector<Wing> wings_;
};

MeshFeatures::MeshFeatures(const IndexedMesh& mesh, std::span<const std::int8_t> sides,
                           const InsideTest& is_inside)
    : points_(mesh.vertices.data()) {
  Builder builder(mesh, *this);
  if (!sides.empty()) builder.face_outward(sides, is_inside);
  builder.find_shells();
  builder.find_ridges();
  builder.face_corners_outward();
  builder.list_neighbours();
}

namespace {

double along_floats(const std::array<float, 3>& floats, const Point& direction) {
  return dot({floats[0], floats[1], floats[2]}, direction);
}

double judged_rise(double steepest, double outward, double sharpness) {
  return outward < -flat_angle || steepest > 16 * sharpness ? 1 : steepest;
}

}  // namespace

MeshFeatures::Rise MeshFeatures::rise_at_corner(std::uint32_t vertex,
                                                const Point& direction) const {
  const Vertex& corner = vertices_[vertex];
  double steepest = -1;
  for (const std::uint32_t neighbour : neighbours(vertex))
    steepest = std::max(steepest, dot(normalised(points_[neighbour] - points_[vertex]), direction));
  return {judged_rise(steepest, along_floats(corner.outward, direction), corner.sharpness),
          corner.is_rim};
}

MeshFeatures::Rise MeshFeatures::rise_at_ridge(const Facet& facet, int edge, const Point& direction,
                                               double inward, double upward) const {
  const Ridge& ridge = ridge_of(facet, edge);
  if (ridge.bend == rim_bend) return {inward, true};
  if (ridge.bend == junction_bend) {
    const Junction& junction = junctions_[ridge.name];
    double steepest = -1;
    for (const Direction& wing :
         std::span(wings_).subspan(junction.first_wing, junction.wing_count))
      steepest = std::max(steepest, along_floats(wing, direction));
    return {judged_rise(steepest, along_floats(junction.outward, direction), junction.sharpness),
            junction.is_rim};
  }
  const double bend = ridge.bend;
  const double share = 2 / (1 + bend * bend);
  const double sine = share * bend;
  const double cosine = share - 1;
  return {judged_rise(std::max(inward, sine * upward - cosine * inward),
                      facet.side * (share * upward + sine * inward), std::sqrt(2 * sine * bend)),
          false};
}

bool MeshFeatures::is_on_rim(const Facet& facet, int edge, std::uint32_t triangle) const {
  const Ridge& ridge = ridge_of(facet, edge);
  if (ridge.bend != junction_bend) return false;
  const Junction& junction = junctions_[ridge.name];
  return std::ranges::binary_search(
      std::span(junction_triangles_).subspan(junction.first_triangle, junction.triangle_count),
      triangle);
}

std::optional<std::array<std::uint32_t, 2>> MeshFeatures::apexes(std::uint32_t from,
                                                                 std::uint32_t to) const {
  if (!vertices_[from].has_fan) std::swap(from, to);
  if (!vertices_[from].has_fan) return std::nullopt;
  const std::span<const std::uint32_t> fan = neighbours(from);
  std::size_t place = 0;
  for (std::size_t i = 0; i < fan.size(); ++i) place = fan[i] == to ? i : place;
  return std::array{fan[(place == 0 ? fan.size() : place) - 1],
                    fan[place + 1 == fan.size() ? 0 : place + 1]};
}

std::size_t MeshFeatures::heap_bytes() const {
  const auto bytes_of = [](const auto&... lists) {
    return ((lists.capacity() * sizeof(lists[0])) + ...);
  };
  return bytes_of(facets, vertices_, neighbours_, ridges_, junctions_, wings_, junction_triangles_);
}

}  // namespace graze::detail
