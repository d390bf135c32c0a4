#include "broadphase/packed_tree.hpp"

#include <algorithm>
#include <bit>

#include "broadphase/spatial_order.hpp"

namespace graze::detail {
namespace {

// A rebuild costs about as much as this many searches for each box.
constexpr double rebuild_cost = 2;
// Searches between edits are not counted, so they are never left slower than by this share.
constexpr double max_mean_excess = 3;
// Up to this many boxes, no order is much better than another.
constexpr std::size_t few_boxes = 2 * pack_size;

std::size_t groups_of(std::size_t size, std::size_t count) { return (count + size - 1) / size; }

Bounds bounds_of_pack(const BoxPack& pack) {
  Bounds all = pack.box(0);
  for (std::uint32_t lane = 1; lane < pack_size; ++lane) all.merge(pack.box(lane));
  return all;
}

}  // namespace

std::uint32_t PackedTree::insert(std::uint32_t item) {
  const auto place = static_cast<std::uint32_t>(items_.size());
  stale_.resize(place / pack_size / 64 + 1);
  items_.push_back(item);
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
  const auto pack_count = static_cast<double>(growth_.size());

  // Packs come in order, so a parent is finished once the next pack has another.
  std::uint32_t last = no_index;
  const auto finish_parents = [&](std::uint32_t next) {
    for (std::size_t level = 1; level + 1 < levels_.size(); ++level) {
      last /= pack_size;
      if (next != no_index) next /= pack_size;
      if (last == next) break;
      levels_[level + 1][last / pack_size].set(last % pack_size,
                                               bounds_of_pack(levels_[level][last]));
    }
  };

  for (std::size_t word = 0; word < stale_.size(); ++word) {
    for (std::uint64_t& bits = stale_[word]; bits != 0; bits &= bits - 1) {
      const auto pack = static_cast<std::uint32_t>(64 * word + std::countr_zero(bits));
      if (last != no_index) finish_parents(pack);
      last = pack;

      Bounds all;
      const std::size_t end = std::min<std::size_t>((pack + 1) * pack_size, items_.size());
      for (std::uint32_t place = pack * pack_size; place < end; ++place) {
        const Bounds box = items_[place] == no_index ? Bounds() : boxes[items_[place]];
        levels_[0][pack].set(place % pack_size, box);
        all.merge(box);
      }
      if (levels_.size() > 1) levels_[1][pack / pack_size].set(pack % pack_size, all);

      Growth& growth = growth_[pack];
      const double girth = all.girth();
      const double ratio = girth == growth.first_girth ? 1 : girth / growth.first_girth;
      const double excess = std::clamp(ratio * ratio - 1, 0.0, 4 * pack_count);
      total_excess_ += excess - growth.excess;
      growth.excess = excess;
    }
  }
  if (last != no_index) finish_parents(no_index);
}

void PackedTree::rebuild(std::span<const Bounds> boxes, std::span<std::uint32_t> places) {
  std::erase(items_, no_index);
  put_in_spatial_order(items_, boxes);
  holes_ = 0;
  ordered_size_ = items_.size();
  stale_.assign(items_.size() / pack_size / 64 + 1, 0);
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
