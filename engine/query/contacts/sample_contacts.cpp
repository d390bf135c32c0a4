#include "base/public_types.hpp"
#include "query/contacts/feature_search.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/contacts/supports.hpp"
#include "tree/proximity/tree_boxes.hpp"

namespace graze::detail {
namespace {

/// The features of two models that face each other around a point.
class WindowSearch {
 public:
  WindowSearch(const PlacedModel& a, const PlacedModel& b, const Neighbourhood::Gaps& gaps,
               double noise)
      : models_{a, b},
        surfaces_{NearSurface(a, noise), NearSurface(b, noise)},
        gaps_(gaps),
        noise_(noise) {}

  const Candidates& find(const Point& point) {
    found_.clear();
    for (std::size_t i = 0; i < models_[0].data.trees.searched().size(); ++i) {
      list_leaves(0, i, point, 0);
      for (std::size_t j = 0; j < models_[1].data.trees.searched().size(); ++j) {
        list_leaves(1, j, point, gaps_.most);
        test_leaves({i, j});
      }
    }
    return found_;
  }

 private:
  PlacedTree tree_of(int side, std::size_t index) const {
    return {models_[side].data.trees.searched()[index], models_[side].placement};
  }

  void list_leaves(int side, std::size_t index, const Point& point, double reach) {
    const PlacedTree placed = tree_of(side, index);
    const ModelFrame& frame = placed.tree.frame;
    leaves_[side].clear();
    for_each_leaf_near(placed.tree, 0, frame.normalised(placed.placement.to_local(point)),
                       (reach + noise_) * frame.inverse_scale,
                       [&](BoxIndex leaf) { leaves_[side].push_back(leaf_at(placed.tree, leaf)); });
  }

  void test_leaves(const std::array<std::size_t, 2>& trees) {
    near_.clear();
    for (const Leaf& of_a : leaves_[0]) {
      for (const Leaf& of_b : leaves_[1]) near_.push_back({{of_a, of_b}, 0});
    }
    if (near_.empty()) return;
    pairs_.clear();
    sift_features(sieve_task({{tree_of(0, trees[0]), tree_of(1, trees[1])}, near_, 0},
                             {&models_[0].data.feature_groups()[trees[0]],
                              &models_[1].data.feature_groups()[trees[1]]},
                             gaps_, noise_),
                  pairs_);
    for (NearSurface& surface : surfaces_) surface.clear(pairs_.size(), false);
    FeatureSearch(surfaces_, {}, gaps_, noise_, found_).test_sifted(pairs_);
  }

  std::array<PlacedModel, 2> models_;
  std::array<NearSurface, 2> surfaces_;
  Neighbourhood::Gaps gaps_;
  double noise_;
  std::array<std::vector<Leaf>, 2> leaves_;
  std::vector<NearLeaves> near_;
  std::vector<FeaturePair> pairs_;
  Candidates found_;
};

}  // namespace

std::vector<Contact> sample_contacts(const Operand& a, const Operand& b,
                                     std::span<const SurfacePlace> places, double margin,
                                     double most_depth) {
  WindowSearch search({*a.shape.model(), a.placement}, {*b.shape.model(), b.placement},
                      {-most_depth, margin, surely_sunk}, lengths_of(a, b, margin).noise);
  std::vector<Contact> contacts;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Point normal = a.placement.rotated(places[i].normal);
    const Candidate* deepest = nullptr;
    for (const Candidate& found : search.find(a.placement.to_world(places[i].point))) {
      if (dot(found.normal, normal) > near_patch &&
          (deepest == nullptr || found.gap < deepest->gap))
        deepest = &found;
    }
    if (deepest == nullptr) continue;
    contacts.push_back({to_vec3(deepest->point), to_vec3(deepest->normal), -deepest->gap,
                        static_cast<std::uint32_t>(contacts.size()), i});
  }
  return contacts;
}

}  // namespace graze::detail
