#pragma once

// The three kinds of pairs that a scene is asked about. Each also names them for a result.

#include "scene/narrow/narrow_phase.hpp"
#include "scene/scene_data.hpp"

namespace graze::detail {

/// Pairs of slots, `a` in one scene and `b` in the same or another.
class BodyPairs : public PairSource {
 public:
  BodyView a(IndexPair pair) const override { return scene_a_.table().view(pair.a); }
  BodyView b(IndexPair pair) const override { return scene_b_.table().view(pair.b); }
  Scene::Pair named(IndexPair pair) const {
    return {scene_a_.table().member(pair.a), scene_b_.table().member(pair.b)};
  }

 protected:
  BodyPairs(const SceneData& scene_a, const SceneData& scene_b, const Scene::PairFilter& filter)
      : scene_a_(scene_a), scene_b_(scene_b), filter_(filter) {}
  ~BodyPairs() = default;

  bool passes_callback(IndexPair pair) const;
  void apply_callback(std::vector<IndexPair>& pairs) const;
  void sort_by_labels(std::vector<IndexPair>& pairs) const;

  const SceneData& scene_a_;
  const SceneData& scene_b_;

 private:
  const Scene::PairFilter& filter_;
};

class PairsInScene final : public BodyPairs {
 public:
  explicit PairsInScene(const SceneData& scene)
      : BodyPairs(scene, scene, scene.table().pair_filter) {}

  std::vector<IndexPair> within(double reach) const override;
  std::optional<double> least_gap(double limit) const override;
};

class PairsBetweenScenes final : public BodyPairs {
 public:
  PairsBetweenScenes(const SceneData& scene_a, const SceneData& scene_b,
                     const Scene::PairFilter& filter)
      : BodyPairs(scene_a, scene_b, filter) {}

  std::vector<IndexPair> within(double reach) const override;
  std::optional<double> least_gap(double limit) const override;

 private:
  bool groups_match(IndexPair pair) const;
};

bool is_selected(const BodyTable& table, std::uint32_t slot, const Scene::Selection& among);

/// The selected slots within `reach` of a region, in the order of results.
std::vector<std::uint32_t> selected_near(const SceneData& scene, const Region& region, double reach,
                                         const Scene::Selection& among);

/// A shape as `a`, and a slot as `b`.
class PairsWithShape final : public PairSource {
 public:
  PairsWithShape(const SceneData& scene, ShapeRef shape, const Pose& pose,
                 const Scene::Selection& among);

  std::vector<IndexPair> within(double reach) const override;
  std::optional<double> least_gap(double limit) const override;
  BodyView a(IndexPair /*pair*/) const override { return {shape_, &placement_, 0, &bounds_}; }
  BodyView b(IndexPair pair) const override { return scene_.table().view(pair.b); }
  Scene::Member named(IndexPair pair) const { return scene_.table().member(pair.b); }

 private:
  const SceneData& scene_;
  ShapeRef shape_;
  Placement placement_;
  Bounds bounds_;
  const Scene::Selection& among_;
};

}  // namespace graze::detail
