#include "mesh/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/direction.hpp"
#include "base/disjoint_sets.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {

class MeshFeatures::Builder {
 public:
  Builder(const IndexedMesh& mesh, MeshFeatures& features)
      : mesh_(mesh), features_(features), normals_(mesh.triangles.size()) {
    const TriangleMesh merged = welded(mesh.published());
    features.vertices.resize(merged.vertices.size());
    features.facets.resize(merged.triangles.size());
    for (std::uint32_t t = 0; t < merged.triangles.size(); ++t) {
      const auto [a, b, c] = mesh.triangle(t);
      const Point normal = cross(b - a, c - a);
      const double longest = std::max({length(b - a), length(c - b), length(a - c)});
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
    std::iota(largest.begin(), largest.end(), 0);
    for (std::uint32_t t = 0; t < sides.size(); ++t) {
      std::uint32_t& best = largest[shells.least(t)];
      if (width_of(t) > width_of(best)) best = t;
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
    for (std::uint32_t edge = 0; edge < features_.edges.size(); ++edge) {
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
    std::vector<std::uint32_t> ridges;
    for (std::uint32_t edge = 0; edge < features_.edges.size(); ++edge) {
      if (describe_edge(edge, faces)) ridges.push_back(edge);
    }
    for (std::uint32_t t = 0; t < features_.facets.size(); ++t)
      features_.facets[t].face = faces.least(t);
    for (const std::uint32_t edge : ridges) {
      for (const Side& side : sides_of(edge))
        features_.edges[edge].name += (faces.least(side.triangle) + 1) * faces.least(side.triangle);
      own(edge);
    }
  }

  void find_corners() {
    const auto for_each_corner = [&](const auto& visit) {
      for (std::uint32_t t = 0; t < features_.facets.size(); ++t) {
        const Triangle corners = mesh_.triangle(t);
        for (int i = 0; i < 3; ++i) {
          const std::uint32_t vertex = features_.facets[t].vertices[i];
          if (is_owned_[vertex]) {
            visit(features_.vertices[vertex], t, normalised(corners[(i + 1) % 3] - corners[i]),
                  normalised(corners[(i + 2) % 3] - corners[i]));
          }
        }
      }
    };
    for_each_corner([](Feature& vertex, const auto&...) { vertex.spoke_count += 2; });
    auto total = static_cast<std::uint32_t>(features_.spokes_.size());
    for (Feature& vertex : features_.vertices) {
      vertex.first_spoke = total;
      total += std::exchange(vertex.spoke_count, 0);
    }
    features_.spokes_.resize(total);
    for_each_corner([&](Feature& vertex, std::uint32_t t, const Point& ahead, const Point& behind) {
      // Weighted by angle, the normals point out of the solid at any vertex.
      add(vertex.outward, std::acos(std::clamp(dot(ahead, behind), -1.0, 1.0)) * outward(t));
      for (const Point& spoke : {ahead, behind}) add_spoke(vertex, spoke);
    });
  }

  /// Two triangles have each spoke of a vertex, so half of the room that was made is unused.
  void pack_spokes() {
    std::vector<Direction> packed;
    packed.reserve(features_.spokes_.size());
    for (std::vector<Feature>* list : {&features_.edges, &features_.vertices}) {
      for (Feature& feature : *list) {
        const auto first = features_.spokes_.begin() + feature.first_spoke;
        feature.first_spoke = static_cast<std::uint32_t>(packed.size());
        packed.insert(packed.end(), first, first + feature.spoke_count);
      }
    }
    features_.spokes_ = std::vector(packed.begin(), packed.end());
  }

 private:
  /// Where a triangle uses an edge.
  struct Side {
    std::uint32_t triangle;
    int corner;
  };

  // A triangle that is thinner than this has a normal that floats cannot fix.
  static constexpr double least_aspect = 1e-6;
  // Bounds the comparisons where very many triangles share an edge or a vertex.
  static constexpr std::size_t most_compared = 16;

  static void add(Direction& sum, const Point& p) {
    for (int i = 0; i < 3; ++i) sum[i] += static_cast<float>(p[i]);
  }

  Point outward(std::uint32_t t) const { return features_.facets[t].side * normals_[t]; }

  double width_of(std::uint32_t t) const {
    const auto [a, b, c] = mesh_.triangle(t);
    return features_.facets[t].has_area ? std::sqrt(length(cross(b - a, c - a))) : 0;
  }

  std::uint32_t edge_of(const Side& side) const {
    return features_.facets[side.triangle].edges[side.corner];
  }

  std::span<const Side> sides_of(std::uint32_t edge) const {
    return std::span(sides_).subspan(first_side_[edge], first_side_[edge + 1] - first_side_[edge]);
  }

  /// The three edges of a triangle with no area count as one, which joins the faces around it.
  void list_edges(std::span<const EdgeUse> uses) {
    std::uint32_t count = 0;
    for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
      for (const EdgeUse& use : edge) {
        Facet& facet = features_.facets[use.triangle];
        const auto start =
            std::ranges::find(facet.vertices, use.direction > 0 ? use.low : use.high);
        const auto corner = static_cast<int>(start - facet.vertices.begin());
        facet.edges[corner] = count;
        sides_.push_back({use.triangle, corner});
      }
      ++count;
    });
    DisjointSets lines(count);
    for (const Side& side : sides_) {
      const Facet& facet = features_.facets[side.triangle];
      if (!facet.has_area) lines.join(facet.edges[0], edge_of(side));
    }
    first_side_.resize(count + 1);
    for (const Side& side : sides_) {
      std::uint32_t& edge = features_.facets[side.triangle].edges[side.corner];
      edge = lines.least(edge);
      ++first_side_[edge + 1];
    }
    std::partial_sum(first_side_.begin(), first_side_.end(), first_side_.begin());
    const auto key = [&](const Side& side) { return edge_of(side); };
    if (!std::ranges::is_sorted(sides_, {}, key)) std::ranges::stable_sort(sides_, {}, key);
    features_.edges.resize(count);
    is_owned_.resize(features_.vertices.size());
  }

  /// Returns whether it is a ridge. If it is nearly flat, its faces are joined.
  bool describe_edge(std::uint32_t index, DisjointSets& faces) {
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
        const double angle = length(wing + wings_[i].first);
        if (angle <= named_angle) faces.join(side.triangle, wings_[i].second);
        sharpness = std::min(sharpness, angle);
      }
      wings_.emplace_back(wing, side.triangle);
      outward_sum = outward_sum + outward(side.triangle);
      wing_sum = wing_sum + wing;
    }
    const bool is_valley = dot(outward_sum, wing_sum) > flat_angle;
    if (sharpness <= flat_angle || is_valley || sides_of(index).empty()) return false;

    Feature& edge = features_.edges[index];
    add(edge.outward, outward_sum);
    edge.sharpness = static_cast<float>(sharpness);
    edge.is_rim = length(wing_sum) > static_cast<double>(wings_.size()) - flat_angle;
    edge.first_spoke = static_cast<std::uint32_t>(features_.spokes_.size());
    features_.spokes_.resize(features_.spokes_.size() + wings_.size());
    for (const auto& wing : wings_) add_spoke(edge, wing.first);
    return true;
  }

  void add_spoke(Feature& feature, const Point& spoke) {
    Direction narrowed{};
    add(narrowed, spoke);
    const auto end = features_.spokes_.begin() + feature.first_spoke + feature.spoke_count;
    const auto recent = std::min<std::ptrdiff_t>(feature.spoke_count, most_compared);
    if (norm1(spoke) == 0 || std::find(end - recent, end, narrowed) != end) return;
    *end = narrowed;
    ++feature.spoke_count;
  }

  /// Gives each stretch of a ridge, and each of its ends, to the first triangle that has it.
  void own(std::uint32_t edge) {
    std::array<std::uint32_t, 2> last{};
    for (const auto& [triangle, corner] : sides_of(edge)) {
      Facet& facet = features_.facets[triangle];
      const std::array ends{corner, (corner + 1) % 3};
      const auto [low, high] = std::minmax(facet.vertices[ends[0]], facet.vertices[ends[1]]);
      if (std::exchange(last, {low, high}) == std::array{low, high}) continue;
      facet.own_edges |= 1U << corner;
      for (const int end : ends) {
        const std::uint32_t vertex = facet.vertices[end];
        Feature& feature = features_.vertices[vertex];
        feature.name = vertex;
        feature.sharpness = std::max(feature.sharpness, features_.edges[edge].sharpness);
        feature.is_rim |= features_.edges[edge].is_rim;
        if (!is_owned_[vertex]) facet.own_vertices |= 1U << end;
        is_owned_[vertex] = true;
      }
    }
  }

  const IndexedMesh& mesh_;
  MeshFeatures& features_;
  std::vector<Point> normals_;
  std::vector<Side> sides_;  // By edge.
  std::vector<std::uint32_t> first_side_;
  std::vector<bool> is_owned_;  // By vertex.
  std::vector<std::pair<Point, std::uint32_t>> wings_;
};

MeshFeatures::MeshFeatures(const IndexedMesh& mesh, std::span<const std::int8_t> sides,
                           const InsideTest& is_inside) {
  Builder builder(mesh, *this);
  if (!sides.empty()) builder.face_outward(sides, is_inside);
  builder.find_shells();
  builder.find_ridges();
  builder.find_corners();
  builder.pack_spokes();
}

}  // namespace graze::detail
