#include "query/contacts/supports.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

#include "base/public_types.hpp"
#include "geometry/triangle_intersection.hpp"
#include "query/contacts/feature_search.hpp"
#include "query/contacts/pair_contacts.hpp"

namespace graze::detail {
namespace {

// Of the level slack. A point that is lower than the others by less is not worth its rows.
constexpr double least_gain = 0.5;
// With more crossing triangles than this, the overlap is no shallow one.
constexpr std::size_t most_crossings = 1 << 14;

Point point_on_b(const Candidate& candidate) {
  return candidate.point + (candidate.gap / 2) * candidate.normal;
}

class SupportSearch final : public SupportSink {
 public:
  SupportSearch(const PlacedModel& a, const PlacedModel& b, const Lengths& lengths,
                const SupportOptions& options)
      : models_{a, b},
        surfaces_{NearSurface(a, lengths.noise), NearSurface(b, lengths.noise)},
        lengths_(lengths),
        options_(options) {
    found_.reserve(32);
    notes_.reserve(32);
  }

  void walk(const std::array<std::size_t, 2>& trees, std::span<const BoxPlaces> seeds,
            bool stays_at_seeds = false) {
    trees_ = trees;
    const auto tree_of = [&](int side) {
      return PlacedTree{models_[side].data.trees.searched()[trees[side]], models_[side].placement};
    };
    walk_supports({sieve_task({{tree_of(0), tree_of(1)}, {}, 0},
                              {&models_[0].data.feature_groups()[trees[0]],
                               &models_[1].data.feature_groups()[trees[1]]},
                              {-options_.most_depth, options_.margin}, lengths_.noise),
                   options_.end, seeds, stays_at_seeds, options_.tilt, options_.level_slack,
                   options_.tilt_slack, surely_sunk * options_.most_depth + 2 * lengths_.noise},
                  *this);
  }

  bool take_features(std::span<FeaturePair> features, const BoxPlaces& leaves) override {
    for (NearSurface& surface : surfaces_) surface.clear(lane_count, false);
    const auto first = static_cast<std::uint32_t>(found_.size());
    FeatureSearch search(surfaces_, {},
                         {-options_.most_depth - lengths_.noise, lengths_.margin, surely_sunk},
                         lengths_.noise, found_);
    search.test_sifted(features);
    notes_.resize(found_.size(), {trees_, leaves, 0});
    bool is_changed = false;
    for (const bool is_lowest : {true, false}) {
      for (std::uint32_t i = first; i < found_.size(); ++i) {
        if (found_[i].is_lowest == is_lowest) is_changed |= offer(i);
      }
    }
    return is_changed;
  }

  bool take(const LeafHits& hits) override {
    for (PairBits left = hits.crossing | hits.unsure; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      auto& triangles = crossings_.emplace_back();
      triangles[hits.row_side] = hits.row_triangles[bit / lane_count];
      triangles[1 - hits.row_side] = hits.lane_triangles[bit % lane_count];
    }
    return crossings_.size() > most_crossings;
  }

  /// Whether each two triangles that cross are parted by the way out of some patch.
  bool explains_crossings() const {
    if (crossings_.size() > most_crossings) return false;
    std::size_t last = 0;
    return std::ranges::all_of(crossings_, [&](const std::array<std::uint32_t, 2>& pair) {
      const Triangle a = models_[0].mesh().triangle(pair[0]);
      const Triangle b = models_[1].mesh().triangle(pair[1]);
      for (std::size_t tried = 0; tried < patches.size(); ++tried) {
        const SupportBounds& patch = patches[last];
        const double way = 2 * (options_.tilt_slack - patch.least_gap);
        const Point shift = way * patch.normal;
        if (way > 0 && !triangles_meet(a, {b[0] + shift, b[1] + shift, b[2] + shift})) return true;
        last = (last + 1) % patches.size();
      }
      return !triangles_meet(a, b);
    });
  }

  /// A patch that was found early may be needless beside a later one. So is a seam between flush
  /// faces, and a longer way out of an overlap.
  void drop_needless_patches() {
    if (patches.size() < 2) return;
    for (const std::uint32_t patch : patches_in_order([](double gap) { return -std::abs(gap); })) {
      members_[patch].is_dropped = true;
      members_[patch].is_dropped = std::ranges::all_of(
          members_[patch].points(), [&](auto i) { return is_kept_apart(found_[i], true); });
    }
  }

  /// Keeps of each patch the points that touch first somewhere on the path, under some tilt.
  void choose_points() {
    for (std::size_t place = 0; place < patches.size(); ++place) {
      Members& members = members_[place];
      members.chosen[members.chosen_count++] = members.deepest;
      for (std::size_t stage = 0; stage < stages; ++stage) {
        for (std::size_t tilt = 0; tilt < SupportBounds::count; ++tilt) {
          const std::uint32_t champion = members.champions[stage][tilt];
          const auto is_as_low = [&](std::uint32_t i) {
            return i == champion ||
                   gap_at(stage, found_[i].gap, notes_[i].end_gap) -
                           patches[place].drops_at(point_on_b(found_[i]))[tilt] <=
                       patches[place].least_tilted[stage][tilt] + least_gain * options_.level_slack;
          };
          if (std::ranges::none_of(members.points(), is_as_low))
            members.chosen[members.chosen_count++] = champion;
        }
      }
    }
  }

  /// The deepest patch comes first.
  std::vector<Contact> contacts() const {
    std::vector<Contact> contacts;
    contacts.reserve(4 * patches.size());
    std::uint32_t count = 0;
    for (const std::uint32_t place : patches_in_order([](double gap) { return gap; })) {
      if (members_[place].is_dropped) continue;
      for (const std::uint32_t i : members_[place].points()) {
        const Candidate& kept = found_[i];
        contacts.push_back({to_vec3(kept.point), to_vec3(kept.normal), -kept.gap, count,
                            joint_name(kept.features[0], kept.features[1])});
      }
      ++count;
    }
    return contacts;
  }

  void write_to(SupportHints& hints) const {
    hints.leaves.clear();
    hints.normals.clear();
    if (patches.empty()) return;
    hints.trees = notes_[members_[0].start].trees;
    const auto add = [&](std::uint32_t i) {
      if (notes_[i].trees != hints.trees) return false;
      if (std::ranges::find(hints.leaves, notes_[i].places) != hints.leaves.end()) return true;
      if (hints.leaves.size() == most_hints) return false;
      hints.leaves.push_back(notes_[i].places);
      return true;
    };
    bool is_whole = true;
    for (std::size_t i = 0; i < patches.size(); ++i) {
      if (members_[i].is_dropped) continue;
      is_whole &= add(members_[i].start) && std::ranges::all_of(members_[i].points(), add);
      hints.normals.push_back(models_[0].placement.unrotated(patches[i].normal));
    }
    if (!is_whole) hints.normals.clear();
  }

  /// Where shells are flush, the lowest point would stop at the edge of one.
  void write_footholds(std::vector<Foothold>& footholds) const {
    if (meets_two_shells(0) || meets_two_shells(1)) return;
    for (const Members& members : members_) {
      if (members.is_dropped) continue;
      for (const std::uint32_t i : members.points()) {
        const Candidate& kept = found_[i];
        if (i != members.deepest && !kept.is_lowest) continue;
        const PointPair pair{{MeshPoint::amid(models_[0].data, kept.triangles[0], kept.corners[0]),
                              MeshPoint::amid(models_[1].data, kept.triangles[1], kept.corners[1])},
                             models_[0].placement.unrotated(kept.normal)};
        footholds.push_back({pair, pair});
      }
      if (footholds.size() > SupportHints::most_footholds) return footholds.clear();
    }
  }

  std::size_t feature_count() const { return found_.size(); }

  bool has_patch(const Point& normal_in_a) const {
    const Point normal = models_[0].placement.rotated(normal_in_a);
    return std::ranges::any_of(patches, [&](const SupportBounds& patch) {
      return dot(patch.normal, normal) > same_patch;
    });
  }

 private:
  static constexpr std::size_t most_hints = 16;
  static constexpr std::size_t stages = 3;

  /// Places in `found_`.
  struct Members {
    std::span<const std::uint32_t> points() const { return std::span(chosen).first(chosen_count); }

    std::uint32_t start;  // Its normal is the patch's: the deepest that is lowest, if any is.
    std::uint32_t deepest;
    // Those that set the `least_tilted`.
    std::array<std::array<std::uint32_t, SupportBounds::count>, stages> champions{};
    std::array<std::uint32_t, 1 + stages * SupportBounds::count> chosen{};
    std::size_t chosen_count = 0;
    bool is_dropped = false;
  };

  /// Of a candidate.
  struct Note {
    std::array<std::size_t, 2> trees;
    BoxPlaces places;
    double end_gap;
  };

  static double gap_at(std::size_t stage, double gap, double end_gap) {
    return gap + static_cast<double>(stage) / (stages - 1) * (end_gap - gap);
  }

  template <class Key>
  std::vector<std::uint32_t> patches_in_order(const Key& key_of_gap) const {
    std::vector<std::uint32_t> order(patches.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(
        order, {}, [&](std::uint32_t i) { return std::pair(key_of_gap(patches[i].least_gap), i); });
    return order;
  }

  bool meets_two_shells(int side) const {
    const MeshFeatures& features = models_[side].data.features();
    const auto shell_of = [&](const Candidate& c) {
      return features.facets[c.triangles[side]].shell;
    };
    return features.has_several_shells && std::ranges::any_of(found_, [&](const Candidate& c) {
             return shell_of(c) != shell_of(found_.front());
           });
  }

  /// Where the path takes a point of `b`.
  Point at_end(const Point& point) const {
    return options_.end.to_world(models_[1].placement.to_local(point));
  }

  double end_gap_of(const Candidate& candidate) const {
    return candidate.gap +
           dot(candidate.normal, at_end(point_on_b(candidate)) - point_on_b(candidate));
  }

  /// Whether gaps at a point, at each end of the path, are too wide to matter beside a patch.
  bool is_beyond(const SupportBounds& patch, const Point& point, double gap, double end_gap) const {
    const auto drops = patch.drops_at(point);
    const auto bound = [&](const auto& least) {
      double most = -infinity;
      for (std::size_t i = 0; i < drops.size(); ++i) most = std::max(most, least[i] + drops[i]);
      return std::min(most - options_.tilt_slack, options_.margin);
    };
    return gap >= level_bound(patch) && gap >= bound(patch.least_tilted.front()) &&
           end_gap >= bound(patch.least_tilted.back());
  }

  double level_bound(const SupportBounds& patch) const {
    return std::min(patch.least_gap - options_.level_slack, options_.margin);
  }

  /// Between the whole of a candidate's triangles, with `b` at a placement.
  double gap_along(const Point& normal, const Candidate& candidate, const Placement& of_b) const {
    const auto heights = [&](int side, const Placement& at) {
      const Matrix corners = models_[side].data.mesh.triangle(candidate.triangles[side]);
      const double start = dot(normal, at.translation - candidate.point);
      return times(corners, at.unrotated(normal)) + Point{start, start, start};
    };
    return -greatest_coordinate(-heights(1, of_b)) -
           greatest_coordinate(heights(0, models_[0].placement));
  }

  /// The same for all the triangles around a candidate's corner or edge.
  double gap_around(const Point& normal, const Candidate& candidate, const Placement& of_b) const {
    const auto reach = [&](int side, const Placement& at, const Point& towards) {
      const ModelData& model = models_[side].data;
      const Point local = at.unrotated(towards);
      double most = -infinity;
      const auto add = [&](const auto& vertices) {
        for (const std::uint32_t v : vertices)
          most = std::max(most, dot(local, model.mesh.vertices[v]));
      };
      add(model.features().facets[candidate.triangles[side]].vertices);
      const MeshPoint own =
          MeshPoint::amid(model, candidate.triangles[side], candidate.corners[side]);
      if (own.count == 1) add(model.features().neighbours(own.vertices[0]));
      if (own.count == 2) {
        if (const auto apexes = model.features().apexes(own.vertices[0], own.vertices[1]))
          add(*apexes);
      }
      return most + dot(towards, at.translation - candidate.point);
    };
    return -reach(1, of_b, -normal) - reach(0, models_[0].placement, normal);
  }

  /// A point that stands for its patch must be so with all its triangles. One of those alone may be
  /// the back of a box, flush with the edge of the tile that bears it.
  bool is_kept_apart(const Candidate& candidate, bool is_whole) const {
    const auto gap_at_pose = [&](const Point& normal, const Placement& of_b) {
      return is_whole ? gap_around(normal, candidate, of_b) : gap_along(normal, candidate, of_b);
    };
    for (std::size_t i = 0; i < patches.size(); ++i) {
      const Point& normal = patches[i].normal;
      // Such triangles are never further apart than two of their points.
      if (members_[i].is_dropped || candidate.gap * dot(normal, candidate.normal) +
                                            slack_beside(candidate.gap) + lengths_.noise <
                                        level_bound(patches[i]))
        continue;
      if (is_beyond(patches[i], point_on_b(candidate), gap_at_pose(normal, models_[1].placement),
                    gap_at_pose(normal, options_.end)))
        return true;
    }
    return false;
  }

  bool is_needless(const Candidate& candidate, double end_gap) const {
    return std::ranges::any_of(patches, [&](const SupportBounds& patch) {
      const double angle = length(candidate.normal - patch.normal) - patch_angle;
      const double slid = slope_by_margin * options_.margin * angle;
      return is_beyond(patch, point_on_b(candidate), candidate.gap - slid, end_gap - slid);
    });
  }

  /// Two directions across a normal. A wheel stands on the lowest point of each rim, and only a
  /// tilt along its axle finds those. It would brake on any that lay ahead.
  std::array<Point, 2> axle_and_track(const Point& normal) const {
    const Point track = cross(normal, options_.spin);
    if (!(length(track) > flat_angle * length(options_.spin))) return tangents(normal);
    return {cross(normalised(track), normal), normalised(track)};
  }

  /// Returns whether it changed a patch.
  bool offer(std::uint32_t index) {
    const Candidate& candidate = found_[index];
    const double end_gap = notes_[index].end_gap = end_gap_of(candidate);
    if (std::min(candidate.gap, end_gap) > options_.margin) return false;
    double best = candidate.is_lowest ? same_patch : near_patch;
    std::size_t joined = patches.size();
    for (std::size_t i = 0; i < patches.size(); ++i) {
      const double cosine = dot(patches[i].normal, candidate.normal);
      if (cosine > best) joined = i;
      best = std::max(best, cosine);
    }
    if (joined < patches.size()) return join(joined, index);
    // On a fine surface the lowest point may be thousands of leaves away, and nothing is ruled out
    // until there is a patch. So a point on the slope to it starts one too.
    if (is_needless(candidate, end_gap) ||
        (!candidate.is_lowest && is_kept_apart(candidate, false)))
      return false;

    const auto [u, v] = axle_and_track(candidate.normal);
    patches.push_back({point_on_b(candidate),
                       candidate.normal,
                       {options_.tilt * u, (options_.tilt / 2) * (u + std::numbers::sqrt3 * v)},
                       candidate.gap,
                       {}});
    members_.push_back({index, index});
    for (std::size_t stage = 0; stage < stages; ++stage) {
      patches.back().least_tilted[stage].fill(gap_at(stage, candidate.gap, end_gap));
      members_.back().champions[stage].fill(index);
    }
    return true;
  }

  bool join(std::size_t place, std::uint32_t index) {
    const Candidate& candidate = found_[index];
    SupportBounds& patch = patches[place];
    Members& members = members_[place];
    const Candidate& start = found_[members.start];
    if ((candidate.is_lowest || !start.is_lowest) && candidate.gap < start.gap - lengths_.noise) {
      members.start = index;
      patch.normal = candidate.normal;
      patch.is_changed = true;
    }
    const auto compete = [&](double gap, double& least, std::uint32_t& champion) {
      if (gap >= least - lengths_.noise) return;
      least = gap;
      champion = index;
      patch.is_changed = true;
    };
    compete(candidate.gap, patch.least_gap, members.deepest);
    const auto drops = patch.drops_at(point_on_b(candidate));
    // A slope's plane goes on beyond its triangle, and there it closes on nothing.
    double& end_gap = notes_[index].end_gap;
    end_gap = std::max(end_gap, gap_along(patch.normal, candidate, options_.end));
    for (std::size_t stage = 0; stage < stages; ++stage) {
      for (std::size_t i = 0; i < drops.size(); ++i) {
        compete(gap_at(stage, candidate.gap, end_gap) - drops[i], patch.least_tilted[stage][i],
                members.champions[stage][i]);
      }
    }
    return patch.is_changed;
  }

  std::array<PlacedModel, 2> models_;
  std::array<NearSurface, 2> surfaces_;
  const Lengths& lengths_;
  const SupportOptions& options_;
  std::array<std::size_t, 2> trees_{};
  Candidates found_;
  std::vector<Note> notes_;       // Of each that was found.
  std::vector<Members> members_;  // Of each patch.
  std::vector<std::array<std::uint32_t, 2>> crossings_;
};

}  // namespace

std::optional<std::vector<Contact>> find_supports(const Operand& a, const Operand& b,
                                                  const SupportOptions& options,
                                                  SupportHints& hints) {
  const Lengths lengths = lengths_of(a, b, options.margin + options.travel);
  const PlacedModel first{*a.shape.model(), a.placement};
  const PlacedModel second{*b.shape.model(), b.placement};
  SupportSearch search(first, second, lengths, options);
  search.walk(hints.trees, hints.leaves);
  for (std::size_t i = 0; i < first.data.trees.searched().size(); ++i) {
    for (std::size_t j = 0; j < second.data.trees.searched().size(); ++j) {
      if (hints.trees != std::array{i, j}) search.walk({i, j}, {});
    }
  }
  hints.features = search.feature_count();
  hints.steps = search.steps;
  hints.footholds.clear();
  if (!search.explains_crossings()) return std::nullopt;
  search.choose_points();
  search.drop_needless_patches();
  search.write_to(hints);
  search.write_footholds(hints.footholds);
  return search.contacts();
}

std::optional<std::vector<Contact>> follow_supports(const Operand& a, const Operand& b,
                                                    const SupportOptions& options,
                                                    const SupportHints& hints) {
  if (hints.normals.empty()) return std::nullopt;
  const Lengths lengths = lengths_of(a, b, options.margin + options.travel);
  SupportSearch search({*a.shape.model(), a.placement}, {*b.shape.model(), b.placement}, lengths,
                       options);
  search.walk(hints.trees, hints.leaves, true);
  const auto is_lost = [&](const Point& normal) { return !search.has_patch(normal); };
  if (std::ranges::any_of(hints.normals, is_lost) || !search.explains_crossings())
    return std::nullopt;
  search.choose_points();
  search.drop_needless_patches();
  return search.contacts();
}

}  // namespace graze::detail
