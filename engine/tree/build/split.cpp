// Tries 16 directions through the middle of a sample of the triangles, then 8 cuts along the best.
// A side costs its triangle count times the size of its box, which its moments estimate.
// Cuts fill the leaves but not the nodes above them, since forcing that gives worse boxes. Slivers
// are never split, so that each triangle is in just one leaf.

#include "tree/build/hierarchy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// Up to this many items, the sample is all of them and the cut keeps the leaves full.
constexpr std::size_t fewest_samples = 64;
constexpr std::size_t most_samples = 256;

using Features = std::array<float, 4>;
using Four = float __attribute__((vector_size(sizeof(Features))));

// By feature and lane: the 13 axes of a cube, two between them, and small against large triangles.
alignas(32) constexpr float directions[2][4][lane_count] = {{{1, 0, 0, 1, 1, 1, -1, 0},
                                                             {0, 1, 0, 1, 1, -1, 1, 0},
                                                             {0, 0, 1, 1, -1, 1, 1, 0},
                                                             {0, 0, 0, 0, 0, 0, 0, 1}},
                                                            {{1, 1, 0, 0, 1, -1, 2, -1},
                                                             {1, -1, 1, 1, 0, 0, 1, 2},
                                                             {0, 0, 1, -1, 1, 1, 4, 4},
                                                             {0, 0, 0, 0, 0, 0, 0, 0}}};

float along(const Features& direction, const Features& features) {
  return (direction[0] * features[0] + direction[1] * features[1]) +
         (direction[2] * features[2] + direction[3] * features[3]);
}

/// The place of each of up to `most_samples` values in their order. Counting has no branch to
/// mispredict.
template <class Value>
GRAZE_INLINE void find_ranks(std::size_t size, const Value& value, std::uint32_t* ranks) {
  constexpr std::int32_t index_bits = most_samples - 1;
  alignas(32) std::int32_t keys[most_samples];
  const std::size_t padded = (size + lane_count - 1) / lane_count * lane_count;
  std::fill_n(keys + padded - lane_count, lane_count, INT32_MAX);
  for (std::size_t i = 0; i < size; ++i) {
    // Integers in the order of the floats, made distinct by their index.
    const auto raw = std::bit_cast<std::int32_t>(value(i));
    keys[i] = ((raw ^ ((raw >> 31) & INT32_MAX)) & ~index_bits) | static_cast<std::int32_t>(i);
  }
  const hn::CappedTag<std::int32_t, lane_count> tag;
  for (std::size_t first = 0; first < padded; first += part_size) {
    const auto these = hn::Load(tag, keys + first);
    auto rank = hn::Zero(tag);
    for (std::size_t i = 0; i < size; ++i)
      rank = rank - hn::VecFromMask(tag, hn::Set(tag, keys[i]) < these);
    const hn::RebindToUnsigned<decltype(tag)> rank_tag;
    hn::StoreU(hn::BitCast(rank_tag, rank), rank_tag, ranks + first);
  }
}

// The sums that give a group's cost: its first moments, its weight, its second moments about each
// axis, its count, and its second moments about two axes.
constexpr int first_terms = 0;
constexpr int weight_term = 3;
constexpr int square_terms = 4;
constexpr int count_term = 7;
constexpr int product_terms = 8;
constexpr int term_count = 11;

class Sample {
 public:
  Sample(std::span<const SplitItem> items, const SplitRules& rules)
      : size_(std::min(items.size(), std::clamp(items.size() / 4, fewest_samples, most_samples))),
        oriented_(rules.oriented) {
    const std::size_t stride = (items.size() << 16) / size_;
    Four mean{};
    for (std::size_t i = 0; i < size_; ++i) {
      items_[i] = items[i * stride >> 16];
      __builtin_prefetch(&rules.triangle_moments[items_[i].triangle].covariance);
      mean += std::bit_cast<Four>(items_[i].features);
    }
    mean /= static_cast<float>(size_);

    Four totals[3] = {};
    for (std::size_t i = 0; i < size_; ++i) {
      const auto& [weight, centroid, c] = rules.triangle_moments[items_[i].triangle];
      const Four offset = std::bit_cast<Four>(items_[i].features) - mean;
      centred_[i] = std::bit_cast<Features>(offset);
      Four terms[3] = {weight * offset, weight * (offset * offset + Four{c[0], c[1], c[2], c[3]}),
                       weight * (offset * Four{offset[1], offset[2], offset[0], offset[3]} +
                                 Four{c[3], c[4], c[5], c[5]})};
      terms[0][3] = weight;
      terms[1][3] = 1;
      for (int k = 0; k < 3; ++k) {
        std::memcpy(&terms_[i][4 * k], &terms[k], sizeof(Four));
        totals[k] += terms[k];
      }
    }
    std::memcpy(totals_, totals, sizeof totals_);
  }

  std::size_t size() const { return size_; }
  const SplitItem& item(std::size_t i) const { return items_[i]; }

  Features best_direction() const {
    Lanes costs[2];
    for (int set = 0; set < 2; ++set) {
      const auto& d = directions[set];
      costs[set] = cut_costs([&](std::size_t i) GRAZE_LAMBDA {
        const Features& f = centred_[i];
        return load(d[0]) * f[0] + load(d[1]) * f[1] + load(d[2]) * f[2] + load(d[3]) * f[3] < 0.0F;
      });
    }
    const int set = least(costs[1]) < least(costs[0]) ? 1 : 0;
    const int lane = least_lane(costs[set]);
    const auto& d = directions[set];
    return {d[0][lane], d[1][lane], d[2][lane], d[3][lane]};
  }

  void rank_along(const Features& direction, std::uint32_t* ranks) const {
    find_ranks(
        size_, [&](std::size_t i) GRAZE_LAMBDA { return along(direction, centred_[i]); }, ranks);
  }

  /// The cost of a cut in each lane, where `is_first(i)` tells on which side item i falls.
  template <class IsFirst>
  GRAZE_INLINE Lanes cut_costs(const IsFirst& is_first) const {
    Lanes first[term_count];
    for (Lanes& term : first) term = 0.0F;
    for (std::size_t i = 0; i < size_; ++i) {
      const LaneMask mask = is_first(i);
      for (int k = 0; k < term_count; ++k) first[k] = first[k] + zero_unless(mask, terms_[i][k]);
    }
    Lanes second[term_count];
    for (int k = 0; k < term_count; ++k) second[k] = totals_[k] - first[k];
    const Lanes cost = group_cost(first) + group_cost(second);
    // Cancellation can leave a light side with no weight, and its cost not a number.
    constexpr float worst = 0x1p100F;
    return select(cost < worst, cost, worst);
  }

 private:
  GRAZE_INLINE Lanes group_cost(const Lanes (&terms)[term_count]) const {
    const Lanes per_weight = 1.0F / terms[weight_term];
    VectorLanes mean;
    VectorLanes variance;
    for (int i = 0; i < 3; ++i) {
      mean[i] = terms[first_terms + i] * per_weight;
      variance[i] = abs(terms[square_terms + i] * per_weight - mean[i] * mean[i]);
    }
    VectorLanes covariance;  // Of each axis with the next.
    for (int i = 0; i < 3; ++i) {
      covariance[i] =
          oriented_ ? terms[product_terms + i] * per_weight - mean[i] * mean[next(i)] : 0.0F;
    }
    // The sum of the squared areas of the box's faces, and its squared volume. For a box along the
    // principal axes those are invariants of the covariance, which need no eigenvectors.
    Lanes squared_area = 0.0F;
    Lanes squared_volume = variance[0] * variance[1] * variance[2] +
                           2.0F * (covariance[0] * covariance[1] * covariance[2]);
    for (int i = 0; i < 3; ++i) {
      const Lanes square = covariance[i] * covariance[i];
      squared_area = squared_area + variance[i] * variance[next(i)] - square;
      squared_volume = squared_volume - variance[next(next(i))] * square;
    }
    // Long thin boxes have little area, and are still in the way. Thick ones are met by near
    // misses.
    constexpr float length_weight = 0.25F, thickness_weight = 2;
    const Lanes squared_length = sum(variance);
    return terms[count_term] * (sqrt(abs(squared_area)) + length_weight * squared_length +
                                thickness_weight * sqrt(abs(squared_volume) / squared_length));
  }

  std::size_t size_;
  bool oriented_;
  SplitItem items_[most_samples];
  Features centred_[most_samples];
  float terms_[most_samples][term_count + 1];
  float totals_[term_count];
};

/// Sizes for the first side, the most even in lane 0. With a `leaf_size` above 1, only those that
/// need no more leaves than the items would fill together.
LaneValues candidate_sizes(std::size_t count, std::size_t leaf_size) {
  constexpr int order[lane_count] = {4, 3, 5, 2, 6, 1, 7, 0};
  const auto leaves = static_cast<unsigned>((count + leaf_size - 1) / leaf_size);
  const auto spare = static_cast<unsigned>(leaves * leaf_size - count);
  const unsigned choices = (leaves - 1) * (spare + 1);
  LaneValues sizes;
  for (int lane = 0; lane < lane_count; ++lane) {
    // Where there is much choice, the most lopsided cuts are left out.
    const unsigned choice = choices > 16 ? choices * (order[lane] + 2) / 11
                                         : choices * (2 * order[lane] + 1) / (2 * lane_count);
    const std::size_t first_leaves = choice / (spare + 1) + 1;
    sizes.values[lane] =
        static_cast<float>(first_leaves * leaf_size - spare + choice % (spare + 1));
  }
  return sizes;
}

/// Returns how many come first. It has no branch to mispredict.
template <class IsFirst>
GRAZE_INLINE std::size_t move_to_front(std::span<SplitItem> items, const IsFirst& is_first) {
  std::size_t count = 0;
  for (SplitItem& item : items) {
    const bool goes_first = is_first(item);
    std::swap(item, items[count]);
    count += goes_first ? 1 : 0;
  }
  return count;
}

/// Cuts across the axis along which a sample's centroids are most spread: at their mean, or where
/// the sample is all of them, so that the leaves are full.
std::size_t split_quickly(std::span<SplitItem> items, std::size_t leaf_size) {
  const bool is_whole = items.size() <= fewest_samples;
  const std::size_t size =
      is_whole ? items.size() : std::clamp<std::size_t>(items.size() / 16, 24, fewest_samples);
  const std::size_t stride = (items.size() << 16) / size;
  const auto start = std::bit_cast<Four>(items[0].features);
  Four sum{};
  Four squares{};
  for (std::size_t i = 1; i < size; ++i) {
    const Four offset = std::bit_cast<Four>(items[i * stride >> 16].features) - start;
    sum += offset;
    squares += offset * offset;
  }
  const Four mean = sum / static_cast<float>(size);
  const auto spread = std::bit_cast<Features>(squares - mean * sum);
  const int wider = spread[1] > spread[0] ? 1 : 0;
  const int axis = spread[2] > spread[wider] ? 2 : wider;

  if (is_whole) {
    SplitItem before[fewest_samples];
    std::uint32_t ranks[fewest_samples];
    std::ranges::copy(items, before);
    find_ranks(
        size, [&](std::size_t i) { return before[i].features[axis] - start[axis]; }, ranks);
    for (std::size_t i = 0; i < size; ++i) items[ranks[i]] = before[i];
    return (size + leaf_size - 1) / leaf_size / 2 * leaf_size;
  }
  const float limit = start[axis] + mean[axis];
  const std::size_t below =
      move_to_front(items, [&](const SplitItem& item) { return item.features[axis] < limit; });
  return below > 0 && below < items.size() ? below : items.size() / 2;
}

}  // namespace

std::size_t split_items(std::span<SplitItem> items, const SplitRules& rules) {
  if (rules.triangle_moments.empty()) return split_quickly(items, rules.leaf_size);
  const Sample sample(items, rules);
  const bool is_whole = sample.size() == items.size();
  const Features direction = sample.best_direction();
  std::uint32_t ranks[most_samples];
  sample.rank_along(direction, ranks);

  const LaneValues sizes = candidate_sizes(sample.size(), is_whole ? rules.leaf_size : 1);
  const Lanes costs = sample.cut_costs([&](std::size_t i) GRAZE_LAMBDA {
    return static_cast<float>(ranks[i]) < load(sizes.values);
  });
  const auto size = static_cast<std::size_t>(sizes[least_lane(costs)]);

  if (is_whole) {
    for (std::size_t i = 0; i < items.size(); ++i) items[ranks[i]] = sample.item(i);
    return size;
  }
  const SplitItem& pivot = sample.item(std::find(ranks, ranks + sample.size(), size) - ranks);
  const float limit = along(direction, pivot.features);
  const std::size_t below = move_to_front(items, [&](const SplitItem& item) GRAZE_LAMBDA {
    return along(direction, item.features) < limit;
  });
  return below > 0 ? below : items.size() / 2;
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(split_items);

std::size_t split(std::span<SplitItem> items, const SplitRules& rules) {
  return HWY_DYNAMIC_DISPATCH(split_items)(items, rules);
}

}  // namespace graze::detail
#endif
