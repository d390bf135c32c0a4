#include "scene/narrow/pair_sources.hpp"

#include <algorithm>
#include <cmath>

#include "base/public_types.hpp"
#include "scene/broad/few_bodies.hpp"
#include "scene/callback_scope.hpp"

namespace graze::detail {
namespace {

// A small scene would otherwise spend its time growing a list.
constexpr std::size_t few_pairs = 64;

/// The least gap over several searches.
class LeastGap {
 public:
  explicit LeastGap(double limit) : limit_(limit) {}

  std::optional<double> found() const { return found_; }

  template <class IsWanted>
  void search(const Region& region, const SceneData& scene, const IsWanted& is_wanted) {
    const auto visit = [&](std::uint32_t slot) {
      const double gap = region.gap_to(Region(scene.table().view(slot)));
      if (gap > limit_ || !is_wanted(slot)) return;
      found_ = gap;
      limit_ = std::nextafter(gap, -1.0);
    };
    scene.index().visit_nearest([&](const Bounds& box) { return region.gap_to(box); }, limit_,
                                visit);
  }

  bool is_over() const { return limit_ < 0; }

 private:
  double limit_;
  std::optional<double> found_;
};

}  // namespace

bool BodyPairs::passes_callback(IndexPair pair) const {
  if (!filter_) return true;
  const Scene::Pair members = named(pair);
  const CallbackScope reads_a(scene_a_.table()), reads_b(scene_b_.table());
  return filter_(members.a, members.b);
}

void BodyPairs::apply_callback(std::vector<IndexPair>& pairs) const {
  if (filter_) std::erase_if(pairs, [&](IndexPair pair) { return !passes_callback(pair); });
}

void BodyPairs::sort_by_labels(std::vector<IndexPair>& pairs) const {
  std::ranges::sort(pairs, {}, [&](IndexPair pair) {
    return std::pair(scene_a_.table().label(pair.a).key(), scene_b_.table().label(pair.b).key());
  });
}

std::vector<IndexPair> PairsInScene::within(double reach) const {
  const BodyTable& table = scene_a_.table();
  std::vector<IndexPair> pairs;
  if (has_few_bodies(table)) {
    pairs.reserve(few_pairs);
    find_pairs_of_few(table, reach, pairs);
    for (auto& [a, b] : pairs) {
      if (table.label(b).key() < table.label(a).key()) std::swap(a, b);
    }
    sort_by_labels(pairs);
  } else if (reach == 0) {
    pairs = scene_a_.overlaps().slot_pairs();
  } else {
    const PairCache& overlaps = scene_a_.overlaps();
    scene_a_.index().find_pairs(table, reach, pairs);
    overlaps.sort(pairs);
  }
  apply_callback(pairs);
  return pairs;
}

std::optional<double> PairsInScene::least_gap(double limit) const {
  const BodyTable& table = scene_a_.table();
  LeastGap least(limit);
  for (std::uint32_t a = 0; a < table.slot_count() && !least.is_over(); ++a) {
    if (!table.is_live(a) || (table.label(a).is_static && !table.pairs_static_bodies())) continue;
    least.search(Region(table.view(a)), scene_a_, [&](std::uint32_t b) {
      const bool is_first = table.label(a).key() < table.label(b).key();
      return table.is_pair(a, b) && passes_callback(is_first ? IndexPair{a, b} : IndexPair{b, a});
    });
  }
  return least.found();
}

bool PairsBetweenScenes::groups_match(IndexPair pair) const {
  return scene_a_.table().label(pair.a).accepts(scene_b_.table().label(pair.b));
}

std::vector<IndexPair> PairsBetweenScenes::within(double reach) const {
  std::vector<IndexPair> pairs;
  pairs.reserve(few_pairs);
  if (has_few_bodies(scene_a_.table()) && has_few_bodies(scene_b_.table())) {
    find_pairs_of_few(scene_a_.table(), scene_b_.table(), reach, pairs);
  } else {
    scene_a_.index().find_pairs_with(scene_b_.index(), reach, pairs);
  }
  std::erase_if(pairs, [&](IndexPair pair) { return !groups_match(pair); });
  sort_by_labels(pairs);
  apply_callback(pairs);
  return pairs;
}

std::optional<double> PairsBetweenScenes::least_gap(double limit) const {
  // Each body of the smaller scene searches the larger.
  const bool is_swapped = scene_a_.table().size() > scene_b_.table().size();
  const BodyTable& seekers = (is_swapped ? scene_b_ : scene_a_).table();
  LeastGap least(limit);
  for (std::uint32_t seeker = 0; seeker < seekers.slot_count() && !least.is_over(); ++seeker) {
    if (!seekers.is_live(seeker)) continue;
    least.search(
        Region(seekers.view(seeker)), is_swapped ? scene_a_ : scene_b_, [&](std::uint32_t found) {
          const IndexPair pair = is_swapped ? IndexPair{found, seeker} : IndexPair{seeker, found};
          return groups_match(pair) && passes_callback(pair);
        });
  }
  return least.found();
}

bool is_selected(const BodyTable& table, std::uint32_t slot, const Scene::Selection& among) {
  if (among.mask != all_groups && (table.label(slot).group & among.mask) == 0) return false;
  if (!among.filter) return true;
  const CallbackScope reads(table);
  return among.filter(table.member(slot));
}

std::vector<std::uint32_t> selected_near(const SceneData& scene, const Region& region, double reach,
                                         const Scene::Selection& among) {
  std::vector<std::uint32_t> slots;
  scene.index().find_near(region, reach, slots);
  scene.table().sort(slots);
  std::erase_if(slots,
                [&](std::uint32_t slot) { return !is_selected(scene.table(), slot, among); });
  return slots;
}

PairsWithShape::PairsWithShape(const SceneData& scene, ShapeRef shape, const Pose& pose,
                               const Scene::Selection& among)
    : scene_(scene), shape_(shape), placement_(checked_placement(pose, "the pose")), among_(among) {
  find_bounds(shape, placement_, 0, bounds_);
}

std::vector<IndexPair> PairsWithShape::within(double reach) const {
  std::vector<IndexPair> pairs;
  for (const std::uint32_t slot : selected_near(scene_, Region(a({})), reach, among_))
    pairs.push_back({0, slot});
  return pairs;
}

std::optional<double> PairsWithShape::least_gap(double limit) const {
  LeastGap least(limit);
  least.search(Region(a({})), scene_,
               [&](std::uint32_t slot) { return is_selected(scene_.table(), slot, among_); });
  return least.found();
}

}  // namespace graze::detail
