// Between surfaces that do not cross, each feature knows its side. For an overlap, the features
// that are sunk suggest a short shift that parts the shapes; the contacts there, moved back, are
// the answer. A wedge has no such shift, and keeps the sunk features themselves.

#include "query/contacts/local_overlap.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "query/depth/walls.hpp"

namespace graze::detail {
namespace {

// The search for an overlap widens between these shares of the smaller shape's size, or until it
// holds so many pairs that the depth of the whole shapes is quicker to find.
constexpr double first_reach = 0x1p-9;
constexpr double last_reach = 0x1p-3;
constexpr std::size_t most_searched_pairs = 1 << 14;
// A wedge that is deeper than this share may be a deep overlap that only looks like one.
constexpr double sure_wedge = 0x1p-7;
// A shift meets the latest so many features. The time to find it goes as up to their cube.
constexpr std::size_t most_bounds = 12;

void move_back(const Point& shift, double margin, Candidates& found, std::size_t first) {
  for (std::size_t i = first; i < found.size(); ++i) {
    found[i].gap -= dot(found[i].normal, shift);
    found[i].point = found[i].point - 0.5 * shift;
  }
  found.erase(std::remove_if(found.begin() + static_cast<std::ptrdiff_t>(first), found.end(),
                             [&](const Candidate& c) { return c.gap > margin; }),
              found.end());
}

class LocalOverlap {
 public:
  LocalOverlap(Neighbourhood& near, const Lengths& lengths, Candidates& found)
      : near_(near), lengths_(lengths), found_(found), margin_(lengths.margin + lengths.noise) {}

  LocalOutcome run(std::size_t most_pairs) {
    const std::size_t first = found_.size();
    gather(margin_, most_pairs);
    if (pair_count_ > most_pairs) return LocalOutcome::too_many_pairs;
    if (!near_.meets({})) {
      if (near_.is_enclosed({})) return LocalOutcome::unsolved;
      // A gap of mere rounding does not tell the side, so it counts as an overlap.
      near_.find({}, {-lengths_.noise, margin_}, found_);
      const auto added = std::span(found_).subspan(first);
      if (std::ranges::all_of(added, [&](const Candidate& c) { return has_gap(&c); })) {
        const bool is_answered =
            pair_count_ == 0 || std::ranges::any_of(added, &Candidate::is_lowest);
        return is_answered ? LocalOutcome::settled : LocalOutcome::unsolved;
      }
      found_.resize(first);
    }
    const double least_reach = first_reach * lengths_.size + 8 * lengths_.noise;
    if (reach_ < least_reach) gather(least_reach);
    // Most overlaps are far shallower than a wide margin, and few features are that near.
    if (reach_ > 2 * least_reach && resolve_within(least_reach)) return LocalOutcome::settled;
    while (!resolve()) {
      if (reach_ >= last_reach * lengths_.size || pair_count_ > most_searched_pairs) break;
      gather((is_short_of_reach_ ? 2 : 4) * reach_);
    }
    found_.insert(found_.end(), wedge_.begin(), wedge_.end());
    if (found_.size() == first) return LocalOutcome::unsolved;
    const auto is_deep = [&](const Candidate& c) { return -c.gap > sure_wedge * lengths_.size; };
    const bool is_doubtful = !near_.is_solid() || std::ranges::any_of(wedge_, is_deep);
    return is_doubtful ? LocalOutcome::doubtful : LocalOutcome::settled;
  }

 private:
  void gather(double reach, std::size_t most = any_number) {
    reach_ = reach;
    pair_count_ = near_.gather(reach, most);
  }

  bool frees(const Point& shift) { return !near_.meets(shift) && !near_.is_enclosed(shift); }

  double clear_of(const Candidate& sunk) const {
    return std::max(-sunk.gap, 0.0) * (1 + overshoot) + 0x1p-30 * lengths_.size +
           4 * lengths_.noise;
  }

  bool has_gap(const Candidate* feature) const { return feature->gap > lengths_.noise; }

  /// Clears the features one by one, passing over those that conflict, until the shapes are free.
  std::optional<Point> free_shift(std::span<const Candidate* const> features, double reach) {
    Point shift{};
    bool is_tested = true;
    const auto is_free = [&] {
      if (std::exchange(is_tested, true)) return false;
      if (frees(shift)) return true;
      // The bumps of a face that counts as flat are no features, but must be cleared as well.
      const double way = length(shift);
      const double further = std::min(way + 2 * lengths_.grain, reach);
      if (further < (1 + overshoot) * way || !frees((further / way) * shift)) return false;
      shift = (further / way) * shift;
      return true;
    };
    std::vector<depth::Wall> bounds;
    for (const Candidate* feature : features) {
      const double least = has_gap(feature) ? -0.5 * feature->gap : clear_of(*feature);
      const double along = dot(feature->normal, shift);
      if (along >= least) continue;
      const bool is_same_way = along > 0.5 * least && along > 0.9 * length(shift);
      if (!is_same_way && is_free()) return shift;
      if (bounds.size() == most_bounds) bounds.pop_back();
      bounds.insert(bounds.begin(), {feature->normal, least});
      const auto wider = depth::shortest_move(bounds, lengths_.noise);
      if (wider && length(*wider) <= reach) {
        shift = *wider;
        is_tested = false;
      } else {
        bounds.erase(bounds.begin());
        is_short_of_reach_ |= wider && length(*wider) <= 2 * reach;
      }
    }
    return is_free() ? std::optional(shift) : std::nullopt;
  }

  Candidates features_within(double reach) {
    Candidates features;
    features.reserve(32);
    near_.find({}, {-reach, reach}, features);
    return features;
  }

  std::vector<const Candidate*> lowest_in_order(const Candidates& features) const {
    std::vector<const Candidate*> lowest;
    for (const Candidate& feature : features) {
      if (feature.is_lowest) lowest.push_back(&feature);
    }
    // From the shallowest up, since a deeper feature may be only another way out of one overlap.
    // Features with a gap come last, for a shift that runs into them.
    std::ranges::sort(lowest, {}, [&](const Candidate* c) {
      return std::tuple(has_gap(c), std::abs(c->gap), c);
    });
    return lowest;
  }

  bool resolve_within(double reach) {
    const Candidates features = features_within(reach);
    const std::optional<Point> shift = free_shift(lowest_in_order(features), reach);
    return shift && add_after(*shift);
  }

  bool resolve() {
    const Candidates features = features_within(reach_);
    const std::vector<const Candidate*> lowest = lowest_in_order(features);
    const std::span sunk(lowest.begin(), std::ranges::find_if(lowest, [&](const Candidate* c) {
                           return has_gap(c);
                         }));

    is_short_of_reach_ = false;
    if (const std::optional<Point> shift = free_shift(lowest, reach_)) return add_after(*shift);
    // A surface with two sides can seem wedged within the very shape that it crosses.
    const bool is_sure = near_.is_solid() && !is_short_of_reach_;
    if (!wedge_.empty()) return is_sure;
    if (sunk.empty() || (!near_.is_solid() && sunk.back()->gap >= -lengths_.noise) ||
        !each_meeting_has_a_way_out(sunk))
      return false;
    std::ranges::copy_if(features, std::back_inserter(wedge_),
                         [&](const Candidate& c) { return c.gap <= margin_; });
    return is_sure;
  }

  bool add_after(const Point& shift) {
    const std::size_t first = found_.size();
    near_.find(shift, {-lengths_.noise, margin_ + length(shift)}, found_);
    move_back(shift, margin_, found_, first);
    if (std::ranges::any_of(std::span(found_).subspan(first), &Candidate::is_lowest)) {
      wedge_.clear();
      return true;
    }
    found_.resize(first);
    return false;
  }

  bool each_meeting_has_a_way_out(std::span<const Candidate* const> sunk) const {
    std::vector<Point> ways;
    for (std::size_t i = sunk.size(); i-- > 0;) {
      const Point& normal = sunk[i]->normal;
      if (std::ranges::none_of(ways, [&](const Point& way) {
            return dot(way, normal) > (1 - flat_angle) * length(way);
          }))
        ways.push_back(2 * clear_of(*sunk[i]) * normal);
    }
    return near_.is_each_parted(ways);
  }

  Neighbourhood& near_;
  const Lengths& lengths_;
  Candidates& found_;
  Candidates wedge_;
  double margin_;
  double reach_ = 0;
  bool is_short_of_reach_ = false;  // The way out of a corner is longer than any of its depths.
  std::size_t pair_count_ = 0;
};

}  // namespace

LocalOutcome add_local_contacts(Neighbourhood& near, const Lengths& lengths, std::size_t most_pairs,
                                Candidates& found) {
  const std::size_t first = found.size();
  const LocalOutcome outcome = LocalOverlap(near, lengths, found).run(most_pairs);
  if (outcome == LocalOutcome::unsolved) found.resize(first);
  return outcome;
}

void add_contacts_after(const Point& escape, Neighbourhood& near, const Lengths& lengths,
                        Candidates& found) {
  const double reach =
      lengths.margin + 4 * lengths.noise + std::min(length(escape), 4 * first_reach * lengths.size);
  const std::size_t first = found.size();
  near.gather(reach, any_number);
  near.find({}, {-lengths.noise, reach}, found);
  move_back(escape, lengths.margin + lengths.noise, found, first);
}

}  // namespace graze::detail
