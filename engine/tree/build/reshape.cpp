// A cut through centroids leaves a ragged edge, and takes no notice of a crease or of a sliver's
// ends. So each two leaves that touch try all trades of one triangle for another, or for an empty
// lane. A trade is judged by the true extents along the axes that the two boxes already have.

#include "tree/build/reshape.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "tree/build/box_extents.hpp"
#include "tree/build/fit.hpp"
#include "tree/build/hierarchy.hpp"
#include "tree/lanes/lane_tags.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// A fourth sweep finds next to nothing.
constexpr int sweep_count = 3;

// In a fan, or in a heap of copies, every leaf touches every other.
constexpr int most_partners = 16;

// A trade must leave less than this share of the cost, so that rounding makes none.
constexpr float worthwhile_share = 0.999F;

// How far no triangle reaches. An empty leaf then costs more than any other.
constexpr float no_reach = -0x1p20F;

/// Half the surface of a box, and a term for its length: long thin boxes are still in the way.
template <class Number>
GRAZE_INLINE Number leaf_cost(const Vector3<Number>& sides) {
  const Number two = sides[0] + sides[1];
  const Number three = two + sides[2];
  return sides[0] * sides[1] + sides[2] * two + 0.5F * (three * three);
}

/// How far each triangle of a leaf reaches along the axes of a box, and against them.
struct Reaches {
  Reaches() = default;
  GRAZE_INLINE Reaches(const Packet& packet, std::uint32_t size, const FloatBox& box) {
    const LaneMask is_used = lane_numbers() < static_cast<float>(size);
    for (int i = 0; i < 3; ++i) {
      const VectorLanes corners = apply(load(packet.corners), broadcast(box.axes[i]));
      store(select(is_used, greatest_of(corners), no_reach), along[i].values);
      store(select(is_used, -least_of(corners), no_reach), along[3 + i].values);
    }
  }

  static GRAZE_INLINE Lanes lane_numbers() {
    alignas(32) static constexpr float numbers[lane_count] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load(numbers);
  }

  LaneValues along[6];
};

/// The cost in each lane of a leaf that has `these`, and also the one lane of `those`.
GRAZE_INLINE Lanes joint_costs(const Reaches& these, const Reaches& those, int lane) {
  const auto reach = [&](int i) GRAZE_LAMBDA {
    return max(load(these.along[i].values), those.along[i][lane]);
  };
  return leaf_cost<Lanes>({{reach(0) + reach(3), reach(1) + reach(4), reach(2) + reach(5)}});
}

class Reshaper {
 public:
  Reshaper(std::span<Packet> packets, std::span<LeafDraft> leaves, bool oriented)
      : packets_(packets), leaves_(leaves), oriented_(oriented), states_(leaves.size()) {}

  void run() {
    for (std::size_t i = 0; i < leaves_.size(); ++i) measure(i);
    for (sweep_ = 1; sweep_ <= sweep_count; ++sweep_) {
      for (std::size_t i = 0; i < leaves_.size(); ++i) {
        if (states_[i].changed_in == sweep_ - 1) bound(i);
      }
      for (std::size_t i = 0; i < leaves_.size(); ++i) trade_with_later_leaves(i);
      // The middle sweep changes the leaves too little to repay a fit of its own.
      if (sweep_ == 1 || sweep_ == sweep_count) fit_changed_leaves();
    }
  }

 private:
  struct State {
    Reaches without;  // In each lane, those of the leaf without that triangle.
    float cost;
    int changed_in = 0;  // The last sweep in which it traded.
  };

  void measure(std::size_t leaf) {
    const Reaches own(packets_[leaf], leaves_[leaf].size, leaves_[leaf].box);
    Vector3<float> sides{{0, 0, 0}};
    for (int i = 0; i < 6; ++i) {
      const Lanes reach = load(own.along[i].values);
      const float furthest = greatest(reach);
      const LaneMask is_furthest = are_equal(
          Reaches::lane_numbers(), static_cast<float>(first_lane(bits(Lanes(furthest) <= reach))));
      store(select(is_furthest, greatest(select(is_furthest, no_reach, reach)), furthest),
            states_[leaf].without.along[i].values);
      sides[i % 3] += furthest;
    }
    states_[leaf].cost = leaf_cost(sides);
  }

  void bound(std::size_t leaf) {
    for (int i = 0; i < 3; ++i) {
      const VectorLanes corners = column(load(packets_[leaf].corners), i);
      low_[i][leaf] = least(least_of(corners));
      high_[i][leaf] = greatest(greatest_of(corners));
    }
  }

  /// With those whose aligned bounds touch its own, if either has changed since they last met.
  void trade_with_later_leaves(std::size_t leaf) {
    int partners_left = most_partners;
    unsigned later = all_lanes << (leaf % lane_count + 1);
    for (std::size_t first = leaf - leaf % lane_count; first < leaves_.size();
         first += lane_count, later = all_lanes) {
      VectorLanes gaps;
      for (int i = 0; i < 3; ++i)
        gaps[i] =
            max(load(low_[i] + first) - high_[i][leaf], low_[i][leaf] - load(high_[i] + first));
      for (unsigned near = later & bits(greatest_of(gaps) <= 0.0F); near != 0; near &= near - 1) {
        const std::size_t other = first + first_lane(near);
        if (other >= leaves_.size() || partners_left-- == 0) return;
        if (std::max(states_[leaf].changed_in, states_[other].changed_in) < sweep_ - 1) continue;
        for (int trades = 0; trades < lane_count / 2 && trade(leaf, other);) ++trades;
      }
    }
  }

  /// Makes the best trade, unless none helps.
  bool trade(std::size_t a, std::size_t b) {
    const Reaches a_in_b(packets_[a], leaves_[a].size, leaves_[b].box);
    const Reaches b_in_a(packets_[b], leaves_[b].size, leaves_[a].box);
    Lanes best = worthwhile_share * (states_[a].cost + states_[b].cost);
    Lanes best_of_a = -1.0F;  // For each triangle of b.
    for (int lane = 0; lane < lane_count; ++lane) {
      const Lanes costs = joint_costs(b_in_a, states_[a].without, lane) +
                          joint_costs(states_[b].without, a_in_b, lane);
      best_of_a = select(costs < best, static_cast<float>(lane), best_of_a);
      best = min(best, costs);
    }
    if (bits(best_of_a > -1.0F) == 0) return false;

    const auto lane_b = static_cast<std::uint32_t>(least_lane(best));
    const auto lane_a = static_cast<std::uint32_t>(LaneValues(best_of_a)[static_cast<int>(lane_b)]);
    const bool a_gives = lane_a < leaves_[a].size;
    const bool b_gives = lane_b < leaves_[b].size;
    const Packet old_a = packets_[a];
    replace(a, lane_a, b_gives ? &packets_[b] : nullptr, lane_b);
    replace(b, lane_b, a_gives ? &old_a : nullptr, lane_a);
    return true;
  }

  /// Takes out what is in `lane`, if anything, and puts in a triangle of `source`, if there is one.
  void replace(std::size_t leaf, std::uint32_t lane, const Packet* source,
               std::uint32_t source_lane) {
    Packet& packet = packets_[leaf];
    std::uint32_t& size = leaves_[leaf].size;
    const auto copy = [&packet](const Packet& from, std::uint32_t from_lane, std::uint32_t to) {
      packet.triangle[to] = from.triangle[from_lane];
      for (int corner = 0; corner < 3; ++corner) {
        for (int i = 0; i < 3; ++i)
          packet.corners[corner][i][to] = from.corners[corner][i][from_lane];
      }
    };
    if (lane < size) copy(packet, --size, lane);
    if (source != nullptr) copy(*source, source_lane, size++);
    for (std::uint32_t unused = size; unused < lane_count; ++unused) copy(packet, size - 1, unused);
    states_[leaf].changed_in = sweep_;
    measure(leaf);
  }

  /// Each keeps its axes unless a new fit is better.
  void fit_changed_leaves() {
    std::array<FitJob, lane_count> jobs;
    std::array<std::size_t, lane_count> changed;
    for (std::size_t next_leaf = 0; next_leaf < leaves_.size();) {
      std::size_t count = 0;
      for (; next_leaf < leaves_.size() && count < lane_count; ++next_leaf) {
        if (states_[next_leaf].changed_in <= fitted_in_) continue;
        jobs[count] = {packets_.subspan(next_leaf, 1), moments_of(packets_[next_leaf]).covariance};
        changed[count++] = next_leaf;
      }
      std::array<FloatBox, lane_count> boxes;
      fit_boxes(std::span(jobs).first(count), oriented_, boxes.data());
      for (std::size_t i = 0; i < count; ++i) {
        FloatBox& box = leaves_[changed[i]].box;
        const auto [x, y, z] = boxes[i].half;
        if (leaf_cost<float>({{2 * x, 2 * y, 2 * z}}) < states_[changed[i]].cost) {
          box = boxes[i];
          measure(changed[i]);
        } else {
          BoxExtents<true> extents;
          extents.include(load(packets_[changed[i]].corners), box);
          extents.finish(box);
        }
      }
    }
    fitted_in_ = sweep_;
  }

  std::span<Packet> packets_;
  std::span<LeafDraft> leaves_;
  bool oriented_;
  int sweep_ = 0;
  int fitted_in_ = 0;  // The last sweep that ended with a fit.
  std::vector<State> states_;
  alignas(32) float low_[3][most_reshaped_leaves] = {};
  alignas(32) float high_[3][most_reshaped_leaves] = {};
};

}  // namespace

void reshape_in_lanes(std::span<Packet> packets, std::span<LeafDraft> leaves, bool oriented) {
  Reshaper(packets, leaves, oriented).run();
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(reshape_in_lanes);

void reshape_leaves(std::span<Packet> packets, std::span<LeafDraft> leaves, bool oriented) {
  HWY_DYNAMIC_DISPATCH(reshape_in_lanes)(packets, leaves, oriented);
}

}  // namespace graze::detail
#endif
