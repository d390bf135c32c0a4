// Two meshes touch where a corner of one faces a triangle of the other, or a ridge crosses a ridge.
// At a distance, a corner may also be nearest to a ridge or to a corner.

#include <algorithm>

#include "geometry/triangle_intersection.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/collide/pair_list.hpp"
#include "query/contacts/feature_search.hpp"
#include "query/contacts/normal_cones.hpp"
#include "query/contacts/seams.hpp"
#include "query/solid.hpp"

namespace graze::detail {
namespace {

// The pairs of leaves of each `Effort`. A lengthy one has one more for each triangle.
constexpr std::size_t brief_pairs = 1 << 14;
constexpr std::size_t lengthy_pairs = 1 << 15;

class MeshPair final : public Neighbourhood {
 public:
  MeshPair(const PlacedModel& a, const PlacedModel& b, const Lengths& lengths)
      : a_(a),
        b_(b),
        surfaces_{NearSurface(a, lengths.noise), NearSurface(b, lengths.noise)},
        groups_{a.data.feature_groups(), b.data.feature_groups()},
        lengths_(lengths) {}

  bool gather(double reach, Effort effort) override {
    const std::size_t most = most_pairs(effort);
    leaves_.clear();
    leaves_.reserve(128);
    runs_.clear();
    // A copy of a triangle owns no feature, so none is lost.
    const bool is_cut_off = any_tree_pair(a_, b_, [&](const PlacedModel& a, const PlacedModel& b) {
      const std::size_t first = leaves_.size();
      list_near_leaves(a.tree(), b.tree(), reach, most, leaves_);
      if (leaves_.size() > first)
        runs_.push_back({{place_of_tree(a), place_of_tree(b)}, first, leaves_.size() - first});
      return leaves_.size() > most;
    });
    if (is_cut_off) {
      leaves_.clear();
      runs_.clear();
    }
    listed_reach_ = is_cut_off ? -infinity : reach;
    for (int side = 0; side < 2; ++side) start_surface(side);
    return !is_cut_off;
  }

  bool is_empty() const override { return leaves_.empty(); }

  bool meets(const Point& shift) override {
    const Placement moved = shifted(b_.placement, shift);
    ExactJudge judge(a_.mesh(), {b_.data.mesh, moved});
    AnyMeeting sink(judge);
    return std::ranges::any_of(
        runs_, [&](const Run& run) { return cross_near_leaves(listed(run, moved, shift), sink); });
  }

  bool is_each_parted(std::span<const Point> shifts) const override {
    return std::ranges::none_of(meeting_triangles(a_, b_, nullptr), [&](const TrianglePair& pair) {
      const Triangle a = a_.mesh().triangle(pair.a);
      const Triangle b = b_.mesh().triangle(pair.b);
      return std::ranges::all_of(shifts, [&](const Point& shift) {
        return triangles_meet(a, {b[0] + shift, b[1] + shift, b[2] + shift});
      });
    });
  }

  bool is_solid() const override { return a_.data.is_all_solid() && b_.data.is_all_solid(); }

  bool is_enclosed(const Point& shift) const override {
    const Placement moved = shifted(b_.placement, shift);
    return enclosed_point(a_, {b_.data, moved}).has_value();
  }

  /// Every corner and every two ridges are tried, so the shortest way out is among the features.
  bool confirms_depth(double /*depth*/) const override { return true; }

  void find(const Point& shift, const Gaps& gaps, Candidates& found) override {
    if (gaps.most > listed_reach_ + length(shift)) return find_unlisted(shift, gaps, found);
    const Placement moved = shifted(b_.placement, shift);
    pairs_.reserve(64);
    for (const Run& run : runs_) sift(listed(run, moved, shift), run.trees, gaps);
    test_sifted(surfaces_, shift, gaps, found);
  }

  void drop_buried(const Point& shift, Candidates& found, std::size_t first) const override {
    const std::array seams{may_have_seam(0), may_have_seam(1)};
    if (!seams[0] && !seams[1]) return;
    drop_buried_in_meshes({a_.data, a_.placement}, {b_.data, shifted(b_.placement, shift)}, seams,
                          lengths_, found, first);
  }

 private:
  /// The `leaves_` that come from one pair of the models' trees.
  struct Run {
    std::array<std::size_t, 2> trees;
    std::size_t first, count;
  };

  static std::size_t place_of_tree(const PlacedModel& model) {
    return &model.searched - model.data.trees.searched().data();
  }

  /// `moved` is the placement of b after the shift.
  ListedLeaves listed(const Run& run, const Placement& moved, const Point& shift) const {
    return {{{{a_.data.trees.searched()[run.trees[0]], a_.placement},
              {b_.data.trees.searched()[run.trees[1]], moved}}},
            std::span(leaves_).subspan(run.first, run.count),
            length(shift) + lengths_.noise};
  }

  std::size_t most_pairs(Effort effort) const {
    if (effort == Effort::unbounded) return ~std::size_t{0};
    if (effort == Effort::brief) return brief_pairs;
    return lengthy_pairs + a_.data.mesh.triangles.size() + b_.data.mesh.triangles.size();
  }

  void sift(const ListedLeaves& leaves, const std::array<std::size_t, 2>& trees, const Gaps& gaps) {
    sift_features(
        sieve_task(leaves, {&groups_[0][trees[0]], &groups_[1][trees[1]]}, gaps, lengths_.noise),
        pairs_);
  }

  void test_sifted(std::array<NearSurface, 2>& surfaces, const Point& shift, const Gaps& gaps,
                   Candidates& found) {
    FeatureSearch(surfaces, shift, gaps, lengths_.noise, found).test_sifted(pairs_);
    pairs_.clear();
  }

  static std::vector<FacingTree> facing_trees(const ModelData& model, const Placement& placement) {
    const std::vector<NormalCone> cones = contact_cones(model);
    std::vector<FacingTree> trees;
    for (const Tree& tree : model.trees.searched())
      trees.emplace_back(PlacedTree{tree, placement}, cones, !model.options.solid);
    return trees;
  }

  void find_unlisted(const Point& shift, const Gaps& gaps, Candidates& found) {
    const Placement moved = shifted(b_.placement, shift);
    const std::vector<FacingTree> trees_a = facing_trees(a_.data, a_.placement);
    const std::vector<FacingTree> trees_b = facing_trees(b_.data, moved);
    std::array surfaces{NearSurface(a_, lengths_.noise), NearSurface(b_, lengths_.noise)};
    // A sunk feature lies behind its partner by its depth, and may lie beside it by as much.
    const double slack = 3 * (lengths_.noise - gaps.least);
    for (std::size_t i = 0; i < trees_a.size(); ++i) {
      for (std::size_t j = 0; j < trees_b.size(); ++j) {
        const auto test = [&](std::span<const NearLeaves> batch) {
          sift({{{{trees_a[i].tree, a_.placement}, {trees_b[j].tree, moved}}}, batch, 0}, {i, j},
               gaps);
          for (NearSurface& surface : surfaces) surface.clear(pairs_.size(), false);
          test_sifted(surfaces, shift, gaps, found);
        };
        walk_facing_leaves(trees_a[i], trees_b[j], gaps.most, slack, test);
      }
    }
  }

  /// Whether more than one shell of a mesh is within the margin.
  bool may_have_seam(int side) const {
    const MeshFeatures& features = (side == 0 ? a_ : b_).data.features();
    if (!features.has_several_shells) return false;
    if (listed_reach_ < lengths_.margin) return true;
    const auto shell_of = [&](std::uint32_t triangle) { return features.facets[triangle].shell; };
    return std::ranges::any_of(leaves_, [&](const NearLeaves& pair) {
      return std::ranges::any_of(pair.leaves[side].packet->triangle, [&](std::uint32_t triangle) {
        return shell_of(triangle) != shell_of(leaves_.front().leaves[side].packet->triangle[0]);
      });
    });
  }

  /// Triangles join as their features pass the sieve. But whether a rim is one depends on all the
  /// triangles around it.
  void start_surface(int side) {
    surfaces_[side].clear(lane_count * leaves_.size());
    if (!(side == 0 ? a_ : b_).data.features().has_rim) return;
    for (const NearLeaves& pair : leaves_) {
      for (const std::uint32_t triangle : pair.leaves[side].packet->triangle)
        surfaces_[side].place_of(triangle);
    }
  }

  PlacedModel a_, b_;
  std::array<NearSurface, 2> surfaces_;
  std::array<std::span<const FeatureGroups>, 2> groups_;  // By tree.
  std::vector<NearLeaves> leaves_;
  std::vector<Run> runs_;
  std::vector<FeaturePair> pairs_;  // With places in the surfaces' lists for their triangles.
  const Lengths& lengths_;
  double listed_reach_ = -infinity;
};

}  // namespace

std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedModel& a, const PlacedModel& b,
                                                const Lengths& lengths) {
  return std::make_unique<MeshPair>(a, b, lengths);
}

}  // namespace graze::detail
