#include <algorithm>
#include <cmath>

#include "base/direction.hpp"
#include "shape/model/model_cache.hpp"
#include "tree/proximity/tree_boxes.hpp"

namespace graze::detail {
namespace {

class FeatureGrouper {
 public:
  FeatureGrouper(const ModelData& model, const Tree& tree)
      : points_(model.mesh.vertices), features_(model.features()), tree_(tree) {}

  FeatureGroups group() && {
    groups_.slopes.resize(tree_.obb_nodes.size() + tree_.aabb_nodes.size());
    leaf_axes_.resize(tree_.packets.size());
    find_leaf_axes(0);
    groups_.leaves.reserve(tree_.packets.size() + 1);
    for (std::size_t i = 0; i < tree_.packets.size(); ++i) add(tree_.packets[i], leaf_axes_[i]);
    groups_.leaves.push_back({static_cast<std::uint32_t>(groups_.ridges.size())});
    groups_.ridges.shrink_to_fit();
    set_slopes(0);
    return std::move(groups_);
  }

 private:
  Point last_axis(BoxIndex index) const {
    const Float3 axis = box_at(tree_, index).axes[2];
    return {axis[0], axis[1], axis[2]};
  }

  void find_leaf_axes(BoxIndex index) {
    const Child child = child_at(tree_, index);
    if (child.is_leaf()) {
      leaf_axes_[child.packet()] = last_axis(index);
    } else {
      for_each_box_in(tree_, child, [&](BoxIndex inner) { find_leaf_axes(inner); });
    }
  }

  void add(const Packet& packet, const Point& axis) {
    FeatureGroups::OfLeaf leaf{static_cast<std::uint32_t>(groups_.ridges.size())};
    double cosine = 1;
    for (int lane = 0; lane < lane_count; ++lane) {
      if (lane > 0 && packet.triangle[lane] == packet.triangle[lane - 1]) break;
      const MeshFeatures::Facet& facet = features_.facets[packet.triangle[lane]];
      const auto [a, b, c] = facet.vertices;
      const double own =
          dot(axis, normalised(cross(points_[b] - points_[a], points_[c] - points_[a])));
      if (facet.has_area) cosine = std::min(cosine, std::abs(own));
      for (int i = 0; i < 3; ++i) {
        leaf.corners |= (facet.own_vertices >> i & 1U) << (i * lane_count + lane);
        if ((facet.own_edges >> i & 1) == 0) continue;
        const Point beyond = add_ridge(facet, i, lane);
        cosine = std::min(cosine, std::copysign(1.0, own) * dot(axis, beyond));
      }
    }
    groups_.leaves.push_back(leaf);
    leaf_chords_.push_back(std::sqrt(2 - 2 * cosine));
  }

  /// Returns the normal of the triangle beyond it, wound as the owner is, or zero.
  Point add_ridge(const MeshFeatures::Facet& facet, int edge, int lane) {
    LeafRidge& added = groups_.ridges.emplace_back(
        LeafRidge{{}, static_cast<std::uint8_t>(edge * lane_count + lane), facet.has_area});
    const std::uint32_t from = facet.vertices[edge];
    const std::uint32_t to = facet.vertices[(edge + 1) % 3];
    const auto apexes = features_.apexes(from, to);
    if (!apexes) return {};
    const std::uint32_t apex = (*apexes)[(*apexes)[0] == facet.vertices[(edge + 2) % 3] ? 1 : 0];
    const double per_unit = tree_.frame.inverse_scale;
    const Point ridge = per_unit * (points_[to] - points_[from]);
    const Point outward = per_unit * (points_[apex] - points_[from]) - 0.5 * ridge;
    const double factor =
        LeafRidge::flank_unit / std::sqrt(std::max({squared(outward), squared(ridge), 0x1p-900}));
    for (int i = 0; i < 3; ++i)
      added.flank[i] =
          static_cast<std::int16_t>(factor * outward[i] + std::copysign(0.5, outward[i]));
    return normalised(cross(outward, ridge));
  }

  /// Returns the chord of the box's angle. Chords add up to no less than that of the angles' sum.
  double set_slopes(BoxIndex index) {
    const Child child = child_at(tree_, index);
    double chord = child.is_leaf() ? leaf_chords_[child.packet()] : 0;
    if (!child.is_leaf()) {
      const Point axis = last_axis(index);
      for_each_box_in(tree_, child, [&](BoxIndex inner) {
        const Point own = last_axis(inner);
        const double turned = std::sqrt(std::min(squared(own - axis), squared(own + axis)));
        chord = std::max(chord, set_slopes(inner) + turned);
      });
    }
    // The axes are unit vectors only as floats, which hides an angle of this size.
    const double cosine = 1 - (chord + 0x1p-10) * (chord + 0x1p-10) / 2;
    groups_.slopes[index / lane_count].of_box[index % lane_count] =
        cosine > 0x1p-8 ? static_cast<float>(std::sqrt(1 - cosine * cosine) / cosine)
                        : FeatureGroups::Slopes::any;
    return chord;
  }

  const std::vector<Point>& points_;
  const MeshFeatures& features_;
  const Tree& tree_;
  FeatureGroups groups_;
  std::vector<Point> leaf_axes_;  // By packet.
  std::vector<double> leaf_chords_;
};

}  // namespace

std::vector<FeatureGroups> group_features(const ModelData& model) {
  std::vector<FeatureGroups> by_tree;
  for (const Tree& tree : model.trees.searched())
    by_tree.push_back(FeatureGrouper(model, tree).group());
  return by_tree;
}

}  // namespace graze::detail
