// Between surfaces that do not cross, each feature knows its side. For an overlap, the features
// that are sunk suggest a short shift that parts the shapes; the contacts there, moved back, are
// the answer. A wedge has no such shift, and keeps the sunk features themselves.

#include "query/contacts/local_overlap.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "query/contacts/way_out.hpp"
#include "query/depth/walls.hpp"

namespace graze::detail {
namespace {

// The search for an overlap widens between these shares of the smaller shape's size, or until it
// holds so many features that the depth of the whole shapes is quicker to find.
constexpr double first_reach = 0x1p-9;
constexpr double last_reach = 0x1p-3;
constexpr std::size_t most_searched_features = 1 << 12;
// A wedge that is deeper than this share may be a deep overlap that only looks like one.
constexpr double sure_wedge = 0x1p-7;
// A shift meets the latest so many features. The time to find it goes as up to their cube.
constexpr std::size_t most_bounds = 12;
constexpr int most_shortcuts = 4;
// Normals that differ by less than about this give one way out.
constexpr double same_way = 0x1p-8;

class LocalOverlap {
 public:
  LocalOverlap(Neighbourhood& near, const Lengths& lengths, Candidates& found)
      : near_(near),
        lengths_(lengths),
        found_(found),
        first_(found.size()),
        margin_(lengths.margin + lengths.noise) {}

  LocalOutcome run() {
    gather_margin();
    if (!near_.meets({})) {
      if (near_.is_enclosed({})) return LocalOutcome::unsolved;
      // A gap of mere rounding does not tell the side, so it counts as an overlap.
      add_exposed({});
      if (std::ranges::all_of(added(), [&](const Candidate& c) { return has_gap(&c); })) {
        const bool is_answered = has_lowest() || (listed_reach_ >= margin_ && near_.is_empty());
        return is_answered ? LocalOutcome::settled : LocalOutcome::unsolved;
      }
      found_.resize(first_);
    }
    // The search widens in the same steps whatever the margin, so that depths do not depend on it.
    const double least_reach = first_reach * lengths_.size + 8 * lengths_.noise;
    reach_ = least_reach;
    gather(reach_, Effort::unbounded);
    while (!resolve() && reach_ < last_reach * lengths_.size && !is_crowded_) {
      reach_ *= is_short_of_reach_ ? 2 : 4;
      if (!gather(reach_, Effort::brief)) break;
    }
    const bool is_wedge = !wedge_.empty();
    found_.insert(found_.end(), wedge_.begin(), wedge_.end());
    if (!has_lowest()) return LocalOutcome::unsolved;
    const double depth = -std::ranges::min(added(), {}, &Candidate::gap).gap;
    const bool is_sure = (near_.is_solid() || (!is_wedge && reach_ == least_reach)) &&
                         (!is_wedge || depth <= deepest_sure_wedge()) && !is_detour_ &&
                         near_.confirms_depth(depth / 2 - lengths_.grain - lengths_.noise);
    if (!is_sure) return LocalOutcome::doubtful;
    if (is_wedge) finish_wedge(near_, wedge_reach_, lengths_, found_, first_);
    return has_lowest() ? LocalOutcome::settled : LocalOutcome::unsolved;
  }

  double wedge_reach() const { return wedge_.empty() ? infinity : wedge_reach_; }

  /// A margin that holds too many pairs to list is searched by `find` as it goes.
  void gather_margin() {
    if (!gather(margin_, Effort::lengthy)) gather(lengths_.noise, Effort::unbounded);
  }

  /// Adds the features that would be within the margin, if the shift were undone.
  void add_exposed(const Point& shift) {
    near_.find(shift, {-lengths_.noise, margin_ + length(shift)}, found_);
    near_.drop_buried(shift, found_, first_);
  }

 private:
  std::span<const Candidate> added() const { return std::span(found_).subspan(first_); }
  bool has_lowest() const { return std::ranges::any_of(added(), &Candidate::is_lowest); }

  /// A wedge that presses from one side only may have a way out that is too narrow for
  /// `free_shift`.
  double deepest_sure_wedge() const {
    const auto is_sunk = [](const Candidate& c) { return c.is_lowest && c.gap < 0; };
    Point push{};
    for (const Candidate& c : wedge_) push = is_sunk(c) ? push + c.normal : push;
    const bool is_opposed = std::ranges::any_of(
        wedge_, [&](const Candidate& c) { return is_sunk(c) && dot(c.normal, push) <= 0; });
    return (is_opposed ? sure_wedge : first_reach) * lengths_.size;
  }

  bool gather(double reach, Effort effort) {
    if (reach <= listed_reach_) return true;
    const bool is_listed = near_.gather(reach, effort);
    listed_reach_ = is_listed ? reach : -1;
    return is_listed;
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
    double first_untested = 0;  // The length of the first shift since the last test.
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
      // A shift that only grows a little, the same way, need not be tested in between.
      const bool is_same_way = least < 1.75 * first_untested && along > 0.9 * length(shift);
      if (!is_same_way && is_free()) return shift;
      if (bounds.size() == most_bounds) bounds.pop_back();
      bounds.insert(bounds.begin(), {feature->normal, least});
      const auto wider = depth::shortest_move(bounds, lengths_.noise);
      if (wider && length(*wider) <= reach) {
        shift = *wider;
        if (is_tested) first_untested = length(shift);
        is_tested = false;
      } else {
        bounds.erase(bounds.begin());
        is_short_of_reach_ |= wider && length(*wider) <= 2 * reach;
      }
    }
    return is_free() ? std::optional(shift) : std::nullopt;
  }

  /// A feature that is no way out may have barred another that is, and is far shorter.
  Point shortcut(Point shift, std::span<const Candidate* const> sunk) {
    int tried = 0;
    for (std::size_t i = sunk.size(); i-- > 0 && tried < most_shortcuts;) {
      const double clear = clear_of(*sunk[i]), way = length(shift);
      if (1.5 * clear > way || dot(sunk[i]->normal, shift) > 0.9 * way) continue;
      ++tried;
      if (frees(clear * sunk[i]->normal)) shift = clear * sunk[i]->normal;
    }
    return shift;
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

  bool resolve() {
    const Candidates features = features_within(reach_);
    const std::vector<const Candidate*> lowest = lowest_in_order(features);
    const std::span sunk(lowest.begin(), std::ranges::find_if(lowest, [&](const Candidate* c) {
                           return has_gap(c);
                         }));

    is_short_of_reach_ = false;
    is_crowded_ = lowest.size() > most_searched_features;
    if (const std::optional<Point> shift = free_shift(lowest, reach_))
      return add_after(shortcut(*shift, sunk));
    // A surface with two sides can seem wedged within the very shape that it crosses.
    const bool is_sure = near_.is_solid() && !is_short_of_reach_;
    if (!wedge_.empty()) return is_sure;
    if (sunk.empty() || (!near_.is_solid() && sunk.back()->gap >= -lengths_.noise) ||
        !each_meeting_has_a_way_out(sunk))
      return false;
    wedge_ = features;
    wedge_reach_ = reach_;
    std::erase_if(wedge_, [&](const Candidate& c) { return c.gap > margin_; });
    return is_sure;
  }

  bool add_after(const Point& shift) {
    add_exposed(shift);
    move_back(shift, lengths_, found_, first_);
    if (has_lowest()) {
      wedge_.clear();
      is_detour_ = is_detour(shift);
      return true;
    }
    found_.resize(first_);
    return false;
  }

  /// Whether the contacts that a shift led to call for a much shorter one. They then belong to a
  /// pose some way aside.
  bool is_detour(const Point& shift) const {
    const double needless =
        length(shift) / 2 - level_rise * lengths_.size - lengths_.grain - 4 * lengths_.noise;
    if (needless <= -least_gap_of_lowest(added())) return false;
    std::vector<depth::Wall> bounds;
    for (const Candidate& c : added()) {
      if (c.is_lowest) bounds.push_back({c.normal, -c.gap});
    }
    std::ranges::sort(bounds, {}, [](const depth::Wall& wall) { return -wall.offset; });
    bounds.resize(std::min(bounds.size(), most_bounds));
    const std::optional<Point> needed = depth::shortest_move(bounds, lengths_.noise);
    return needed && length(*needed) < needless;
  }

  bool each_meeting_has_a_way_out(std::span<const Candidate* const> sunk) const {
    std::vector<Point> ways;
    std::set<Point> cells;
    for (std::size_t i = sunk.size(); i-- > 0;) {
      const Point& normal = sunk[i]->normal;
      const Point cell = normal / same_way;
      if (cells.insert({std::round(cell.x), std::round(cell.y), std::round(cell.z)}).second)
        ways.push_back(2 * clear_of(*sunk[i]) * normal);
    }
    return near_.is_each_parted(ways);
  }

  Neighbourhood& near_;
  const Lengths& lengths_;
  Candidates& found_;
  std::size_t first_;
  Candidates wedge_;
  double wedge_reach_ = 0;
  double margin_;
  double listed_reach_ = -1;
  double reach_ = 0;  // Of the search for sunk features.
  bool is_crowded_ = false;
  bool is_detour_ = false;
  bool is_short_of_reach_ = false;  // The way out of a corner is longer than any of its depths.
};

}  // namespace

LocalResult add_local_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found) {
  const std::size_t first = found.size();
  LocalOverlap overlap(near, lengths, found);
  const LocalOutcome outcome = overlap.run();
  if (outcome == LocalOutcome::unsolved) found.resize(first);
  return {outcome, overlap.wedge_reach()};
}

void finish_wedge(Neighbourhood& near, double reach, const Lengths& lengths, Candidates& found,
                  std::size_t first) {
  const double margin = lengths.margin + lengths.noise;
  if (margin > reach) {
    found.resize(first);
    near.find({}, {-reach, margin}, found);
    erase_from(found, first, [&](const Candidate& c) { return c.gap > margin; });
  }
  near.drop_buried({}, found, first);
}

void add_parted_contacts(Neighbourhood& near, const Lengths& lengths, Candidates& found) {
  LocalOverlap parted(near, lengths, found);
  parted.gather_margin();
  parted.add_exposed({});
}

}  // namespace graze::detail
