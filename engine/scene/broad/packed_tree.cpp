#include "scene/broad/packed_tree.hpp"

#include <algorithm>
#include <bit>

namespace graze::detail {
namespace {

// A rebuild costs about as much as this many searches for each box.
constexpr double rebuild_cost = 2;
// Searches between edits are not counted, so they are never left slower than by this share.
constexpr double max_mean_excess = 3;
// Up to this many boxes, no order is much better than another.
constexpr std::size_t few_boxes = 2 * pack_size;

constexpr Bounds no_box;

std::size_t groups_of(std::size_t size, std::size_t count) { return (count + size - 1) / size; }

inline Bounds bounds_of_pack(const BoxPack& pack) {
  Bounds all;
  for (int i = 0; i < 3; ++i) {
    all.min[i] = least_of_eight(pack.min[i]);
    all.max[i] = greatest_of_eight(pack.max[i]);
  }
  return all;
}

}  // namespace

std::uint32_t PackedTree::insert(std::uint32_t item) {
  const auto place = static_cast<std::uint32_t>(items_.size());
  items_.push_back(item);
  stale_.make_room(items_.size());
  touch(place);
  return place;
}

void PackedTree::remove(std::uint32_t place) {
  items_[place] = no_index;
  ++holes_;
  touch(place);
}

void PackedTree::settle(std::span<const Bounds> boxes, std::span<std::uint32_t> places) {
  if (edits_ == 0) return;
  const bool is_renewed = items_.size() > std::max(2 * ordered_size_, few_boxes) || holes_ > size();
  if (is_renewed) {
    rebuild(boxes, places);
  } else {
    refit(boxes);
    const double mean_excess = std::max(0.0, total_excess_) / static_cast<double>(growth_.size());
    waste_ += mean_excess * static_cast<double>(std::min(edits_, size()));
    const bool is_worn =
        mean_excess > max_mean_excess || waste_ > rebuild_cost * static_cast<double>(size());
    if (is_worn && size() > few_boxes) rebuild(boxes, places);
  }
  edits_ = 0;
}

void PackedTree::make_room() {
  std::size_t height = 0;
  for (std::size_t count = items_.size(); count > 1 || (count == 1 && height == 0); ++height) {
    count = groups_of(pack_size, count);
    if (height == levels_.size()) {
      levels_.emplace_back(1);
      if (height > 0) levels_[height][0].set(0, bounds_of_pack(levels_[height - 1][0]));
    }
    levels_[height].resize(count);
  }
  levels_.resize(height);
  growth_.resize(groups_of(pack_size, items_.size()), {usual_girth_});
}

void PackedTree::refit(std::span<const Bounds> boxes) {
  if (growth_.size() * pack_size < items_.size()) make_room();
  std::uint32_t last = no_index;
  stale_.drain([&](std::uint32_t pack, unsigned lanes) {
    if (last != no_index) refit_parents(last, pack);
    last = pack;
    BoxPack& leaves = levels_[0][pack];
    for (; lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t lane = std::countr_zero(lanes);
      const std::uint32_t item = items_[pack * pack_size + lane];
      leaves.set(lane, item == no_index ? no_box : boxes[item]);
    }
    const Bounds all = bounds_of_pack(leaves);
    if (levels_.size() > 1) levels_[1][pack / pack_size].set(pack % pack_size, all);
    note_growth(pack, all.girth());
  });
  if (last != no_index) refit_parents(last, no_index);
}

/// Packs of leaves come in order, so a parent is complete once the next pack has another.
inline void PackedTree::refit_parents(std::uint32_t pack, std::uint32_t next_pack) {
  for (std::size_t level = 1; level + 1 < levels_.size(); ++level) {
    pack /= pack_size;
    next_pack /= pack_size;
    if (pack == next_pack) break;
    levels_[level + 1][pack / pack_size].set(pack % pack_size,
                                             bounds_of_pack(levels_[level][pack]));
  }
}

inline void PackedTree::note_growth(std::uint32_t pack, double girth) {
  Growth& growth = growth_[pack];
  const double ratio = girth == growth.first_girth ? 1 : girth / growth.first_girth;
  const double enough_for_a_rebuild = (max_mean_excess + 1) * static_cast<double>(growth_.size());
  const double excess = std::min(std::max(ratio * ratio - 1, 0.0), enough_for_a_rebuild);
  total_excess_ += excess - growth.excess;
  growth.excess = excess;
}

void PackedTree::rebuild(std::span<const Bounds> boxes, std::span<std::uint32_t> places) {
  std::erase(items_, no_index);
  put_in_spatial_order(items_, boxes);
  holes_ = 0;
  ordered_size_ = items_.size();
  stale_ = {};
  stale_.make_room(items_.size());
  for (std::uint32_t place = 0; place < items_.size(); ++place) {
    places[items_[place]] = place;
    touch(place);
  }
  make_room();
  // Only the last pack of a level can keep a lane that the refit does not write.
  for (Level& level : levels_) level.back() = {};
  refit(boxes);

  std::vector<double> girths(growth_.size());
  for (std::uint32_t pack = 0; pack < girths.size() && levels_.size() > 1; ++pack)
    girths[pack] = levels_[1][pack / pack_size].box(pack % pack_size).girth();
  for (std::size_t pack = 0; pack < girths.size(); ++pack) growth_[pack] = {girths[pack]};
  const auto middle = girths.begin() + girths.size() / 2;
  std::nth_element(girths.begin(), middle, girths.end());
  usual_girth_ = girths.empty() ? 0 : *middle;
  // A pack that happens to be tiny may grow to the usual size at no cost.
  for (Growth& growth : growth_) growth.first_girth = std::max(growth.first_girth, usual_girth_);
  total_excess_ = waste_ = 0;
}

}  // namespace graze::detail
