#include <algorithm>
#include <bit>

#include "base/direction.hpp"
#include "graze/query.hpp"
#include "shape/model/model_cache.hpp"

namespace graze::detail {
namespace {

class FeatureGrouper {
 public:
  FeatureGrouper(const IndexedMesh& mesh, const MeshFeatures& features)
      : mesh_(mesh),
        features_(features),
        has_rim_(std::ranges::any_of(features.edges, &MeshFeatures::Feature::is_rim)),
        neighbours_(features.edges.size(), no_index) {
    for (std::uint32_t t = 0; t < features.facets.size(); ++t) {
      const MeshFeatures::Facet& facet = features.facets[t];
      for (int edge = 0; edge < 3 && facet.has_area; ++edge) {
        if ((facet.own_edges >> edge & 1) == 0) neighbours_[facet.edges[edge]] = t;
      }
    }
  }

  FeatureGroups group(const Tree& tree) {
    per_unit_ = tree.frame.inverse_scale;
    FeatureGroups result;
    result.has_rim = has_rim_;
    for (const Packet& packet : tree.packets) add(packet, result);
    result.corners.groups.shrink_to_fit();
    result.ridges.groups.shrink_to_fit();
    return result;
  }

 private:
  /// The last group of the leaf that is being added, or a new one if that is full.
  template <class Group>
  static Group& with_room(GroupsByLeaf<Group>& list) {
    const bool has_room =
        list.groups.size() > list.first.back() && list.groups.back().lanes != all_lanes;
    return has_room ? list.groups.back() : list.groups.emplace_back();
  }

  void add(const Packet& packet, FeatureGroups& all) const {
    for (int lane = 0; lane < lane_count; ++lane) {
      if (lane > 0 && packet.triangle[lane] == packet.triangle[lane - 1]) break;
      const MeshFeatures::Facet& facet = features_.facets[packet.triangle[lane]];
      for (int i = 0; i < 3; ++i) {
        if ((facet.own_vertices >> i & 1) != 0) add_corner(packet, lane, i, with_room(all.corners));
        if ((facet.own_edges >> i & 1) != 0) add_ridge(packet, lane, i, with_room(all.ridges));
      }
    }
    all.corners.first.push_back(static_cast<std::uint32_t>(all.corners.groups.size()));
    all.ridges.first.push_back(static_cast<std::uint32_t>(all.ridges.groups.size()));
  }

  static void add_corner(const Packet& packet, int triangle_lane, int corner, CornerGroup& group) {
    const int lane = std::popcount(group.lanes);
    for (int i = 0; i < 3; ++i) group.point[i][lane] = packet.corners[corner][i][triangle_lane];
    group.triangle_lane[lane] = static_cast<std::uint8_t>(triangle_lane);
    group.corner[lane] = static_cast<std::uint8_t>(corner);
    group.lanes |= 1U << lane;
  }

  void add_ridge(const Packet& packet, int triangle_lane, int edge, RidgeGroup& group) const {
    const std::uint32_t triangle = packet.triangle[triangle_lane];
    const MeshFeatures::Facet& facet = features_.facets[triangle];
    const Triangle corners = mesh_.triangle(triangle);
    const int end = (edge + 1) % 3;
    const Point ridge = per_unit_ * (corners[end] - corners[edge]);
    const Point along = normalised(ridge);

    const int lane = std::popcount(group.lanes);
    const auto put = [&](const Point& point, float(&values)[3][lane_count]) {
      for (int i = 0; i < 3; ++i) values[i][lane] = static_cast<float>(point[i]);
    };
    for (int i = 0; i < 3; ++i) group.start[i][lane] = packet.corners[edge][i][triangle_lane];
    put(along, group.along);
    group.length[lane] = static_cast<float>(length(ridge));
    for (int side = 0; side < 2; ++side) {
      const std::uint32_t beside = side == 0 ? triangle : neighbours_[facet.edges[edge]];
      const Point flank =
          flank_of(beside, {facet.vertices[edge], facet.vertices[end]}, corners[edge], ridge);
      put(flank, group.flanks[side]);
      group.flank_width[lane] =
          std::max(group.flank_width[lane], static_cast<float>(length(cross(along, flank))));
    }
    group.triangle_lane[lane] = static_cast<std::uint8_t>(triangle_lane);
    group.edge[lane] = static_cast<std::uint8_t>(edge);
    group.lanes |= 1U << lane;
    group.own_starts |= (facet.own_vertices >> edge & 1) << lane;
    group.own_ends |= (facet.own_vertices >> end & 1) << lane;
  }

  /// Where the triangle does not have both ends, it is the ridge's start, which rules nothing out.
  Point flank_of(std::uint32_t triangle, const std::array<std::uint32_t, 2>& ends,
                 const Point& start, const Point& ridge) const {
    if (triangle == no_index || !features_.facets[triangle].has_area) return {};
    const auto& vertices = features_.facets[triangle].vertices;
    const auto is_apex = [&](std::uint32_t v) { return v != ends[0] && v != ends[1]; };
    if (std::ranges::count_if(vertices, is_apex) != 1) return {};
    const Point apex =
        mesh_.triangle(triangle)[std::ranges::find_if(vertices, is_apex) - vertices.begin()];
    const Point outward = per_unit_ * (apex - start) - 0.5 * ridge;
    const double share = length(outward) > length(ridge) ? length(ridge) / length(outward) : 1;
    return 0.5 * ridge + share * outward;
  }

  const IndexedMesh& mesh_;
  const MeshFeatures& features_;
  bool has_rim_;
  double per_unit_ = 1;
  std::vector<std::uint32_t> neighbours_;  // By edge, a triangle that has it and does not own it.
};

}  // namespace

std::vector<FeatureGroups> group_features(const ModelData& model) {
  FeatureGrouper grouper(model.mesh, model.features());
  std::vector<FeatureGroups> by_tree;
  for (const Tree& tree : model.trees.searched()) by_tree.push_back(grouper.group(tree));
  return by_tree;
}

}  // namespace graze::detail
